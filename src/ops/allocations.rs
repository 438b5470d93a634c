//! The most allocated types.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Report, Table};
use crate::tally::allocations::{AllocationCount, allocated_type};
use crate::tally::counter::{self, Counted};
use crate::tally::reference::Reference;

/// Count the places that allocate each type, by instruction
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
        Ok(report(
            context.scan(&self.inputs, &AllocationCount)?.ranked(),
        ))
    }
}

fn report(allocations: Vec<Counted<Reference>>) -> Report {
    let total = counter::total(&allocations);
    let table = Table::of("allocations", allocations)
        .text("opcode", |row| row.item.opcode().mnemonic().into())
        .path("type", |row| allocated_type(&row.item).into())
        .integer("count", |row| row.count);
    Report::new("The most allocated types", [table.build()]).count(total, "allocations")
}
