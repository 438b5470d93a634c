//! What an upgrade changed.

use std::path::PathBuf;

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::filters::Filters;
use crate::hotspot::FREQ_INLINE_SIZE;
use crate::pairing::{Change, ChangedMethod, Inventory, Side, Threshold, compare_builds};
use crate::report::{Priority, Report, Role, Table};
use crate::scan::{self, Initializers};

/// Show which methods crossed a limit between two builds
#[derive(Debug, Clone, clap::Args)]
#[command(after_long_help = "Examples:\n  jarscan diff old.jar new.jar")]
pub struct Options {
    /// The older jar or folder
    pub old: PathBuf,

    /// The newer jar or folder
    pub new: PathBuf,

    /// The largest size that is within the limit
    #[arg(long, value_name = "N", default_value_t = FREQ_INLINE_SIZE)]
    pub freq_inline: u32,

    /// Show every change of size, also within the limit
    #[arg(long)]
    pub all: bool,

    /// Also compare static initializers
    #[arg(long)]
    pub include_clinit: bool,

    /// What to leave out.
    #[command(flatten)]
    pub filters: Filters,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(Vec::new(), self.freq_inline)
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let threshold = Threshold {
            limit: self.freq_inline,
            shows_all: self.all,
        };
        let initializers = Initializers::included_if(self.include_clinit);
        let mut classes = Vec::new();
        for (side, path) in [(Side::Old, &self.old), (Side::New, &self.new)] {
            let inventory = Inventory {
                side,
                threshold,
                initializers,
            };
            let found =
                context.scan_paths(std::slice::from_ref(path), &self.filters, &inventory)?;
            if found.classes.is_empty() {
                return Err(Error::at(path, "there is no class here to compare"));
            }
            scan::append(&mut classes, found.classes);
        }
        Ok(report(compare_builds(classes, threshold), self.freq_inline))
    }
}

fn report(changes: Vec<ChangedMethod>, limit: u32) -> Report {
    let mut headline = Vec::new();
    for change in Change::ALL {
        let count = changes.iter().filter(|row| row.change == change).count();
        headline.push((count as u64, change.label().to_owned()));
    }
    let table = Table::of("changes", changes)
        .text("change", |row| row.change.label().into())
        .role(Role::Change)
        .method_name(|row| &row.method)
        .integer("old_size", |row| row.old_size)
        .integer("new_size", |row| row.new_size)
        .integer("delta", ChangedMethod::delta)
        .text("verdict", move |row| {
            let verdict = row.new_size.map(|_| row.method.verdict(limit).label());
            verdict.into()
        })
        .role(Role::Verdict)
        .priority(Priority::High)
        .method_details(|row| &row.method)
        .text("old_method", |row| row.old_method.as_ref().into())
        .priority(Priority::Lowest)
        .build();
    Report {
        headline,
        ..Report::new("Changes in method size", [table])
    }
}
