//! The questions that jarscan answers, one to a file. None of them knows a format.

pub mod allocations;
pub mod calls;
mod context;
pub mod counter;
pub mod freq_inline;
mod inputs;
pub mod jars;
pub mod jitwatch;
pub mod map;
mod method_row;
pub mod next_opcode;
pub mod opcodes;
pub mod search;
pub mod sequences;
pub mod sizes;

pub use context::{Context, Error};
pub use inputs::{Filters, Inputs};
pub use method_row::{FromMethod, MethodRow};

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

/// The candidates, those most like `mistyped` first.
fn nearest(mistyped: &str, candidates: impl Iterator<Item = String>) -> Vec<String> {
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by_cached_key(|candidate| (strsim::osa_distance(mistyped, candidate), candidate.clone()));
    candidates
}
