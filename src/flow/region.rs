//! Regions: the runs of instructions that could be a method of their own, with all that crosses their borders.
//!
//! A region is entered only at its first instruction, and may have many exits. It takes the part of the stack that
//! it touches and the variables that it uses while they are live. At each exit it hands on the stack, and the
//! variables that it writes and that are live there.

use std::ops::Range;

use super::facts::Facts;
use super::types::Type;
use super::units::Position;
use super::variables::Variable;
use crate::class::{Flow, Opcode};

#[derive(Debug, Clone, Default)]
pub(crate) struct Region {
    pub range: Range<Position>,
    /// The slots of the stack that stay where they are.
    pub floor: usize,
    /// Those from the stack come first, the deepest first. `this` is not among them.
    pub inputs: Vec<Value>,
    /// The way on to the next instruction, if there is one, comes last.
    pub exits: Vec<Exit>,
    /// The values of all exits.
    pub outputs: Vec<Value>,
    /// The variables that it reads or writes.
    pub variables: Vec<Variable>,
    /// The rows of the exception table that the region has to apply itself, in order.
    pub own_catches: Vec<usize>,
    /// How often it is entered for each call of the original method.
    pub entries: f32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Value {
    /// `None` for one on the stack.
    pub variable: Option<Variable>,
    pub value_type: Type,
}

#[derive(Debug, Clone)]
pub(crate) struct Exit {
    pub destination: Destination,
    /// Its values among the outputs. Those of the stack come first, the deepest first.
    pub outputs: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    Jump(Position),
    /// With the exception on the stack.
    Handler(Position),
    /// The routine returns the value on the stack, if any.
    Return,
    /// The routine returns what this instruction pushes.
    ReturnConstant(Opcode),
}

impl Region {
    pub(crate) fn outputs_of(&self, exit: &Exit) -> &[Value] {
        &self.outputs[exit.outputs.clone()]
    }

    pub(crate) fn exit_to(&self, destination: Destination) -> Option<usize> {
        self.exits
            .iter()
            .position(|exit| exit.destination == destination)
    }
}

/// The constant that is returned at `position + 1`, if only this instruction leads there.
pub(crate) fn returned_constant(facts: &Facts<'_>, position: Position) -> Option<Opcode> {
    let ops = &facts.routine.ops;
    let opcode = ops[position]
        .action
        .opcode()
        .filter(|opcode| (Opcode::ACONST_NULL..=Opcode::DCONST_1).contains(opcode))?;
    let is_returned =
        ops.get(position + 1)?.action.flow() == Flow::Return && !facts.is_join(position + 1);
    if is_returned { Some(opcode) } else { None }
}
