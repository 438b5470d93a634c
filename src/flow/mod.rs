//! How control and values move through one method. It finds facts, and neither judges nor words them.
//!
//! There are two ways in. A [`body::Body`] is the code as it stands, with its lines and switches, and needs no more than
//! valid jumps. [`lift`] makes a [`Routine`] of verifiable code, whose [`Facts`] have types and liveness, and in which
//! a [`Growth`] finds the regions that can move. [`units`] names the three ways to point at a place in a method.

mod blocks;
pub(crate) mod body;
mod facts;
mod flaw;
mod frequency;
pub(crate) mod graph;
mod growth;
mod infer;
mod lift;
pub(crate) mod lines;
mod machine;
mod measured;
mod op;
mod pins;
mod region;
mod routine;
pub(crate) mod selection;
mod stack;
mod states;
pub(crate) mod switches;
mod symbols;
#[cfg(test)]
mod tests;
mod types;
pub(crate) mod units;
mod variables;
mod verify;

pub(crate) use facts::Facts;
pub(crate) use flaw::Flaw;
pub(crate) use frequency::{estimate, loop_depths};
pub(crate) use growth::Growth;
pub(crate) use lift::{Lifted, drop_unreachable, lift};
pub(crate) use machine::return_opcode;
pub(crate) use op::{Action, Op, Switch, access_length};
pub(crate) use pins::pin;
pub(crate) use region::{Destination, Exit, Region, Value, returned_constant};
pub(crate) use routine::{Catch, Routine};
pub(crate) use states::States;
pub(crate) use symbols::{Effect, Symbols};
pub(crate) use types::{ClassId, Frame, Kind, Type, push_slots, values};
pub(crate) use units::Position;
pub(crate) use verify::{KnownSubtypes, verify};
