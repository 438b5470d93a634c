//! The most called methods.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Report, Table};
use crate::tally::calls::{Call, CallCount};
use crate::tally::counter::{self, Counted};

/// Count the call sites of each method, by kind of call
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
        Ok(report(context.scan(&self.inputs, &CallCount)?.ranked()))
    }
}

fn report(calls: Vec<Counted<Call>>) -> Report {
    let sites = counter::total(&calls);
    let callees = calls.len() as u64;
    let table = Table::of("calls", calls)
        .text("kind", |row| row.item.opcode().mnemonic().into())
        .path("class", |row| row.item.class().into())
        .text("method", |row| row.item.method().decode().into())
        .text("descriptor", |row| row.item.descriptor().decode().into())
        .detail(1)
        .integer("count", |row| row.count)
        .path("bootstrap", |row| row.item.bootstrap().into())
        .detail(3)
        .path("target", |row| row.item.target().into())
        .detail(2);
    Report::new("The most called methods", [table.build()])
        .count(sites, "calls")
        .count(callees, "methods called")
}
