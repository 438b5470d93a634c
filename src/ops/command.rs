//! What a command is, and how it is run.

use super::context::Context;
use super::error::Error;
use crate::report::Report;

/// A command: its options, and how to get from them to a report.
pub trait Command {
    /// The report's tables with no rows, so that a mistyped table or column shows before any work is done.
    fn empty_report(&self) -> Report;

    /// Does the work. What could not be read is left in `context`, and is no error.
    fn run(&self, context: &mut Context) -> Result<Report, Error>;
}

impl Context {
    /// Runs `command`, adds the `problems` table, and narrows the report to what was asked for.
    pub fn run(&mut self, command: &dyn Command) -> Result<Report, Error> {
        if self.request.has_names() {
            self.check_names(command)?;
        }
        let report = command.run(self)?;
        self.finish(report)
    }

    /// A mistyped table or column should not show only after a long scan.
    fn check_names(&self, command: &dyn Command) -> Result<(), Error> {
        self.finish(command.empty_report())?;
        Ok(())
    }

    fn finish(&self, report: Report) -> Result<Report, Error> {
        let mut report = self.messages.add_to(report);
        self.request.narrow(&mut report).map_err(Error::new)?;
        Ok(report)
    }
}
