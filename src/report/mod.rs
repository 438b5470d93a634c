//! Results as named tables of typed columns. Operations build them, and formats write them.

mod cell;
mod chart;
mod column;
mod document;
mod names;
mod table;
pub mod text;

pub use cell::Cell;
pub use chart::{Bin, Chart, Histogram, Treemap};
pub use column::{Column, Kind, Priority, Role};
pub use document::{DigestLine, Report, Term};
pub use names::UnknownName;
pub use table::{Table, TableBuilder};
