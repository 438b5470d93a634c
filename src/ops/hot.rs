//! Which big methods mattered in a real run.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use super::listing::{self, Listing};
use super::logs::Logs;
use crate::report::Report;

/// Show which big methods a real run paid for, from the JVM's own logs
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "Give the jars too, to get source lines and advice. Tables: hot, callers, reasons, samples.\n\n\
    Examples:\n  jarscan hot --jit jit.xml lib/"
)]
pub struct Options {
    /// The JVM's files.
    #[command(flatten)]
    pub logs: Logs,

    /// What to list.
    #[command(flatten)]
    pub listing: Listing,

    /// The jars.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        listing::empty_report()
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        self.listing.reserve_output(context)?;
        let named = self.inputs.optional_paths(context)?;
        let logged = self.listing.read(context, &self.logs)?;
        let jars = logged.jars(named);
        self.listing
            .report(context, &logged, &jars, &self.inputs.filters)
    }
}
