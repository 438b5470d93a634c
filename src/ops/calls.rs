//! The most called methods.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Priority, Report, Role, Table};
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
        .role(Role::Class)
        .text("method", |row| row.item.method().decode().into())
        .role(Role::Method)
        .text("descriptor", |row| row.item.descriptor().decode().into())
        .role(Role::Descriptor)
        .priority(Priority::Highest)
        .integer("count", |row| row.count)
        .path("bootstrap", |row| row.item.bootstrap().into())
        .priority(Priority::High)
        .path("target", |row| row.item.target().into())
        .priority(Priority::VeryHigh);
    Report::new("The most called methods", [table.build()])
        .count(sites, "calls")
        .count(callees, "methods called")
}
