//! The questions that jarscan answers, one to a file. None of them knows a format.

mod context;
pub mod freq_inline;
mod inputs;
pub mod jars;
mod method_row;
pub mod sizes;

pub use context::{Context, Error};
pub use inputs::{Filters, Inputs};
pub use method_row::MethodRow;

use crate::report::Report;

/// A command: its options, and how to get from them to a report.
pub trait Command {
    /// Does the work. What could not be read is left in `context`, and is no error.
    fn run(&self, context: &mut Context) -> Result<Report, Error>;
}

/// Merges two lists of rows that have no order yet, without copying the longer one.
fn append<T>(into: &mut Vec<T>, mut from: Vec<T>) {
    if from.len() > into.len() {
        std::mem::swap(into, &mut from);
    }
    into.append(&mut from);
}
