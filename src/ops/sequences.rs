//! The most common runs of instructions.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Report, Table};
use crate::tally::counter::{self, Counted};
use crate::tally::sequences::{Run, RunCount, parse_length};

/// Count the runs of N instructions
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// How many instructions make a run, up to 32
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = parse_length)]
    pub length: usize,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(self.length, Vec::new())
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let run_count = RunCount::new(self.length).map_err(Error::new)?;
        let runs = context.scan(&self.inputs, &run_count)?;
        Ok(report(self.length, runs.ranked()))
    }
}

fn report(length: usize, runs: Vec<Counted<Run>>) -> Report {
    let total = counter::total(&runs);
    let distinct = runs.len() as u64;
    let table = Table::of("sequences", runs)
        .text("sequence", |row| row.item.to_string().into())
        .integer("count", |row| row.count)
        .percent("percent", total, |row| row.count);
    let title = format!("The most common runs of {length} instructions");
    Report::new(title, [table.build()])
        .count(total, "runs")
        .count(distinct, "distinct")
}
