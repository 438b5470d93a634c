//! The questions that jarscan answers, one to a file. None of them knows a format.

mod allocations;
mod calls;
mod check;
mod code_cache;
mod columns;
mod compilations;
mod context;
mod counter;
mod diff;
mod explain;
pub mod freq_inline;
mod hot;
mod inputs;
mod jars;
#[doc(hidden)]
pub mod jitwatch;
mod join;
mod log_checks;
mod logs;
mod map;
mod next_opcode;
mod opcodes;
mod record;
#[doc(hidden)]
pub mod search;
mod sequences;
mod sizes;
mod why;

pub use crate::scan::row::MethodRow;
use crate::scan::{Keep, Plain};
pub use context::{Context, Error, Messages, Request};
pub use inputs::{Filters, Inputs};
pub use logs::Logs;

use crate::report::Report;

/// A command: its options, and how to get from them to a report.
pub trait Command {
    /// The report's tables with no rows, so that a mistyped table or column shows before any work is done.
    fn empty_report(&self) -> Report {
        Report::default() // TEMPORARY: each command gives its own.
    }

    /// Does the work. What could not be read is left in `context`, and is no error.
    fn run(&self, context: &mut Context) -> Result<Report, Error>;
}

macro_rules! subcommands {
    ($($name:ident: $module:ident,)*) => {
        /// Every command but the main scan. Its help is the comment on its `Options`.
        #[derive(Debug, Clone, clap::Subcommand)]
        #[allow(missing_docs)]
        pub enum Subcommand { $($name($module::Options)),* }

        impl Command for Subcommand {
            fn empty_report(&self) -> Report {
                match self { $(Self::$name(options) => options.empty_report()),* }
            }

            fn run(&self, context: &mut Context) -> Result<Report, Error> {
                match self { $(Self::$name(options) => options.run(context)),* }
            }
        }
    };
}

subcommands! {
    Record: record,
    Hot: hot,
    Explain: explain,
    Diff: diff,
    Check: check,
    Compilations: compilations,
    CodeCache: code_cache,
    Sizes: sizes,
    Opcodes: opcodes,
    Calls: calls,
    Allocations: allocations,
    Sequences: sequences,
    NextOpcode: next_opcode,
    Search: search,
    Map: map,
}

impl Subcommand {
    /// A command from its name and its own flags, as on the command line.
    ///
    /// ```
    /// use jarscan::ops::{Context, Subcommand};
    ///
    /// let command = Subcommand::parse(["explain", "Pricing.total", "sample-jars/app.jar"])?;
    /// let report = Context::default().run(&command)?;
    /// assert_eq!(report.tables[0].name(), "summary");
    /// # Ok::<(), jarscan::ops::Error>(())
    /// ```
    pub fn parse(
        words: impl IntoIterator<Item: Into<std::ffi::OsString> + Clone>,
    ) -> Result<Self, Error> {
        let definition =
            <Self as clap::Subcommand>::augment_subcommands(clap::Command::new("jarscan"));
        let matches = definition
            .no_binary_name(true)
            .try_get_matches_from(words)
            .map_err(Error::new)?;
        clap::FromArgMatches::from_arg_matches(&matches).map_err(Error::new)
    }
}

/// The candidate that starts with `mistyped`, or is a slip or two away from it.
#[doc(hidden)]
pub fn likely_meant(mistyped: &str, candidates: impl Iterator<Item = String>) -> Option<String> {
    let bare = |word: &str| word.replace(['_', '-'], "");
    let typed = bare(mistyped);
    let scored = candidates.filter_map(|candidate| {
        let (slips, is_start) = (
            strsim::osa_distance(&typed, &bare(&candidate)),
            typed.len() > 2 && bare(&candidate).starts_with(&typed),
        );
        (is_start || slips <= (typed.len() / 3).min(2))
            .then_some(((slips > 0, !is_start, slips), candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}
