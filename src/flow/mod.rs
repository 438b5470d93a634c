//! How control and values move through one method. It finds facts, and neither judges nor words them.
//!
//! [`body::Body`] is the way in. [`units`] names the three ways to point at a place in a method.

pub(crate) mod body;
pub(crate) mod exits;
pub(crate) mod graph;
pub(crate) mod lines;
pub(crate) mod liveness;
mod stack;
pub(crate) mod switches;
#[cfg(test)]
mod tests;
pub(crate) mod units;

mod facts;
mod flaw;
mod frequency;
mod infer;
mod lift;
mod machine;
mod op;
mod region;
mod routine;
mod states;
mod symbols;
mod types;
mod variables;
mod verify;

pub(crate) use facts::Facts;
pub(crate) use flaw::Flaw;
pub(crate) use frequency::{estimate, loop_depths};
pub(crate) use lift::{Lifted, drop_unreachable, lift};
pub(crate) use machine::return_opcode;
pub(crate) use op::{Action, Op, Position, Switch, access_length};
pub(crate) use region::{Destination, Exit, Growth, Region, Value, returned_constant};
pub(crate) use routine::{Catch, Routine};
pub(crate) use symbols::{Effect, Symbols};
pub(crate) use types::{ClassId, Frame, Kind, Type, push_slots, values};
pub(crate) use verify::{KnownSubtypes, verify};
