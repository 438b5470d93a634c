//! How many methods there are of each size.

use super::charts::size_histogram;
use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Report, Table};
use crate::scan::Initializers;
use crate::tally::sizes::{SizeClass, SizeCount};

/// Count methods by size
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// Also count static initializers
    #[arg(long)]
    pub include_clinit: bool,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(&[])
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let initializers = Initializers::included_if(self.include_clinit);
        let sizes = context.scan(&self.inputs, &SizeCount { initializers })?;
        Ok(report(&sizes.classes()))
    }
}

struct Row {
    size: u32,
    methods: u64,
    /// The methods of this size or less.
    cumulative: u64,
}

fn report(sizes: &[SizeClass]) -> Report {
    let mut rows = Vec::new();
    let mut total = 0;
    for &SizeClass { size, methods } in sizes {
        total += methods;
        rows.push(Row {
            size,
            methods,
            cumulative: total,
        });
    }
    let table = Table::of("sizes", rows)
        .integer("size", |row| row.size)
        .integer("count", |row| row.methods)
        .bars()
        .percent("percent", total, |row| row.methods)
        .percent("cumulative_percent", total, |row| row.cumulative);
    let mut report = Report::new("Methods by size", [table.build()]).count(total, "methods");
    report.charts.push(size_histogram(sizes, "sizes"));
    report
}
