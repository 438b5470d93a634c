//! Why one method is too big, and how to shrink it.

mod digest;
mod find;
mod snippet;
mod sources;
mod tables;

use std::path::PathBuf;
use std::sync::Arc;

use self::sources::Sources;
use crate::hotspot::FREQ_INLINE_SIZE;
use crate::ops::command::Command;
use crate::ops::context::Context;
use crate::ops::error::Error;
use crate::ops::inputs::Inputs;
use crate::ops::logs;
use crate::report::Report;
use crate::scan::Query;
use crate::tally::big_methods::largest_first;
use crate::tally::explain::explained::Explained;

/// Say why a method is too big, and what to move out of it
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "Tables: summary, breakdown, suggestions, lines, instructions.\n\n\
    Examples:\n  jarscan explain PoolChunk.allocate lib/"
)]
pub struct Options {
    /// Class.method, or a line that names it from a profiler, a log, a stack trace or a report
    pub method: Query,

    /// The size to get within [default: 325, or 8000 for a method over that]
    #[arg(long, value_name = "N")]
    pub freq_inline: Option<u32>,

    /// Say what is cold by the branch counts of a LogCompilation file, or a folder; can be repeated
    #[arg(long, value_name = "FILE")]
    pub jit: Vec<PathBuf>,

    /// Look for the source in this folder, jar or zip too; can be repeated
    #[arg(long, value_name = "PATH")]
    pub source_root: Vec<PathBuf>,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(Vec::new(), self.freq_inline, Sources::default())
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let sources = Sources::new(context, &self.source_root)?;
        let profile = logs::read_branch_profile(context, &self.jit)?;
        let found = find::closest(
            context,
            &self.inputs,
            &self.method,
            self.freq_inline,
            &profile,
        )?;
        if !self.jit.is_empty() && !found.iter().any(|explained| explained.has_profile) {
            let warning = "the logs have no branch counts for this method, so its shape says what is cold. \
                They need a method that has branches, that C2 compiled, and that is of the same build";
            context.messages.warnings.push(warning.to_owned());
        }
        Ok(report(found, self.freq_inline, sources))
    }
}

fn report(mut methods: Vec<Explained>, asked: Option<u32>, mut sources: Sources) -> Report {
    let limit = asked.unwrap_or(FREQ_INLINE_SIZE);
    methods.sort_unstable_by(|a, b| largest_first(&a.method, &b.method));
    let methods: Vec<_> = methods.into_iter().map(Arc::new).collect();
    let tables = [
        tables::summary(&methods, limit),
        tables::breakdown(&methods),
        tables::suggestions(&methods),
        tables::lines(&methods),
        tables::instructions(&methods),
    ];
    let mut report =
        Report::new("Why the method is this big", tables).count(methods.len() as u64, "methods");
    // The breakdown and the suggestions.
    report.companions = 2;
    for explained in &methods {
        if !report.digest.is_empty() {
            report.digest.push(String::new().into());
        }
        let source = sources.look_up(explained);
        report
            .digest
            .extend(digest::lines(explained, limit, &source));
    }
    if let Some(remark) = sources.closing_remark() {
        report.digest.extend([String::new().into(), remark.into()]);
    }
    report
}
