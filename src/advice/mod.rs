//! Why a method is as big as it is, and which parts could move to methods of their own.
//!
//! Each detector marks the instructions of one [`Purpose`], and offers pieces of code that it can name. Those, the
//! ends of switches and all runs of whole statements are candidates, if they are regions that source code can call.
//! The cheapest that are enough are chosen, and a [`Plan`] puts them into words.

mod analysis;
mod asserts;
mod call;
mod candidate;
mod cases;
mod declaration;
mod findings;
mod generators;
mod handlers;
mod heat;
mod inlined;
mod largest_parts;
mod layout;
mod logging;
mod moves;
mod pieces;
mod plan;
mod purpose;
mod resources;
mod segments;
mod statements;
mod subject;
mod suggestion;
mod switches;
mod syntax;
mod throws;
mod types;
mod wording;

pub use analysis::Analysis;
pub(crate) use generators::generator;
pub use heat::Heat;
pub use purpose::{Breakdown, Purpose};
pub use suggestion::{Place, Plan, Suggestion};
