//! How often each instruction occurs.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::class::Opcode;
use crate::report::{Report, Table};
use crate::tally::counter::{self, Counted};
use crate::tally::opcodes::OpcodeCount;

/// Count how often each instruction occurs
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(Vec::new())
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        Ok(report(context.scan(&self.inputs, &OpcodeCount)?.ranked()))
    }
}

fn report(opcodes: Vec<Counted<Opcode>>) -> Report {
    let total = counter::total(&opcodes);
    let table = Table::of("opcodes", opcodes)
        .text("opcode", |row| row.item.mnemonic().into())
        .integer("count", |row| row.count)
        .percent("percent", total, |row| row.count);
    Report::new("Instructions by frequency", [table.build()]).count(total, "instructions")
}
