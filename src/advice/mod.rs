//! Why a method is as big as it is, and which parts could move to methods of their own.
//!
//! Each detector marks the instructions of one [`Purpose`], and offers pieces of code that might
//! move. A piece gets the price of the call that would replace it, the fewest moves that are enough
//! are chosen, and a [`Plan`] puts them into words.

mod analysis;
mod asserts;
mod call_price;
mod findings;
mod handlers;
mod inlined;
mod largest_parts;
mod logging;
mod moves;
mod plan;
mod purpose;
mod switches;
mod throws;

pub use analysis::Analysis;
pub use plan::{Plan, Suggestion};
pub use purpose::{Breakdown, Purpose};
