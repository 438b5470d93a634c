//! What was asked.

use std::path::PathBuf;
use std::sync::Arc;

use crate::input::Progress;
use crate::record::Interrupt;
use crate::report::{Chart, Report, UnknownName};

/// What a command is asked for besides its own options.
#[derive(Debug, Default)]
pub struct Request {
    /// The only table to report.
    pub table: Option<String>,
    /// The columns to keep in the first table; all, if empty.
    pub columns: Vec<String>,
    /// How many rows to keep in the first table.
    pub top: Option<usize>,
    /// The real paths of the files that will be written. They are refused as inputs.
    pub outputs: Vec<PathBuf>,
    /// Whether the report goes to stdout for a program to read, so that nothing else may.
    pub report_needs_stdout: bool,
    /// Whether the format has no use for a digest, which then need not be complete.
    pub ignores_digest: bool,
    /// Ctrl-C, for a recording.
    pub interrupt: Interrupt,
    /// Counters for another thread to watch.
    pub progress: Arc<Progress>,
}

impl Request {
    /// Whether a table or columns are asked for by name.
    pub(super) fn has_names(&self) -> bool {
        self.table.is_some() || !self.columns.is_empty()
    }

    /// Whether the digest takes the place of the tables.
    pub(super) fn shows_digest(&self) -> bool {
        !self.ignores_digest && !self.is_narrowed()
    }

    fn is_narrowed(&self) -> bool {
        self.has_names() || self.top.is_some()
    }

    /// How many rows of a command's first table, `name`, will be shown. `None` is all.
    pub(super) fn rows_wanted(&self, name: &str) -> Option<usize> {
        match &self.table {
            Some(table) if table.trim() != name => Some(0),
            _ => self.top,
        }
    }

    /// Cuts the report down to the table, rows and columns that were asked for.
    pub(super) fn narrow(&self, report: &mut Report) -> Result<(), UnknownName> {
        if self.is_narrowed() {
            report.digest.clear();
        }
        if let Some(name) = &self.table {
            report.keep_table(name)?;
        }
        let Some(first) = report.tables.first_mut() else {
            return Ok(());
        };
        if let Some(top) = self.top
            && top < first.rows()
        {
            first.truncate(top);
            report.subject += &format!("; only the first {top} rows of {}", first.name());
            // A picture of the first rows would pass for one of them all.
            report
                .charts
                .retain(|chart| !matches!(chart, Chart::Treemap(_)));
        }
        if !self.columns.is_empty() {
            first.keep_columns(&self.columns)?;
        }
        Ok(())
    }
}
