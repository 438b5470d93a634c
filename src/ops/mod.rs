//! The questions that jarscan answers, one to a file. None of them knows a format.

pub mod allocations;
pub mod calls;
pub mod check;
pub mod code_cache;
pub mod compilations;
mod context;
pub mod counter;
pub mod diff;
pub mod explain;
pub mod freq_inline;
pub mod hot;
mod inputs;
pub mod jars;
pub mod jitwatch;
mod join;
mod logs;
pub mod map;
mod method_row;
pub mod next_opcode;
pub mod opcodes;
mod query;
pub mod record;
pub mod search;
pub mod sequences;
pub mod sizes;
mod why;

pub use context::{Context, Error};
pub use inputs::{Filters, Inputs};
pub use logs::Logs;
pub use method_row::{Keep, MethodRow, Plain};
pub use query::Query;

use crate::report::Report;

/// A command: its options, and how to get from them to a report.
pub trait Command {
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

/// Merges two lists of rows that have no order yet, without copying the longer one.
fn append<T>(into: &mut Vec<T>, mut from: Vec<T>) {
    if from.len() > into.len() {
        std::mem::swap(into, &mut from);
    }
    into.append(&mut from);
}

/// The candidate that starts with `mistyped`, or is a slip or two away from it.
pub fn likely_meant(mistyped: &str, candidates: impl Iterator<Item = String>) -> Option<String> {
    let bare = |word: &str| word.replace(['_', '-'], "");
    let typed = bare(mistyped);
    let scored = candidates.filter_map(|candidate| {
        let (slips, is_start) =
            (strsim::osa_distance(&typed, &bare(&candidate)), typed.len() > 2 && bare(&candidate).starts_with(&typed));
        (is_start || slips <= (typed.len() / 3).min(2)).then_some(((slips > 0, !is_start, slips), candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}
