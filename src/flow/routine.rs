//! The body of a method, in a form that can be analysed, taken apart and put together again.

use std::ops::Range;

use super::op::Op;
use super::types::{ClassId, Frame, Type};
use super::units::Position;
use crate::class::{Flow, LocalName};

#[derive(Debug, Clone, Default)]
pub(crate) struct Routine {
    pub ops: Vec<Op>,
    /// In their order of priority.
    pub catches: Vec<Catch>,
    /// The types wherever a jump or an exception can land, in the order of the positions.
    pub frames: Vec<(Position, Frame)>,
    /// The parameters, with the receiver.
    pub entry: Frame,
    pub result: Option<Type>,
    /// Whether slot 0 holds `this` from start to end.
    pub has_fixed_this: bool,
    /// Their ranges are of origins.
    pub local_names: Vec<LocalName>,
}

/// A row of the exception table.
#[derive(Debug, Clone)]
pub(crate) struct Catch {
    pub covered: Range<Position>,
    pub handler: Position,
    /// The pool index of the class; 0 catches everything.
    pub class_index: u16,
    pub class: ClassId,
}

impl Routine {
    /// The same routine without its code.
    pub(crate) fn outline(&self) -> Self {
        Self {
            entry: self.entry.clone(),
            local_names: self.local_names.clone(),
            result: self.result,
            has_fixed_this: self.has_fixed_this,
            ..Self::default()
        }
    }

    /// The offset of each instruction, and then the size.
    pub(crate) fn offsets(&self) -> Vec<u32> {
        let mut offsets = Vec::with_capacity(self.ops.len() + 1);
        let mut offset = 0;
        for op in &self.ops {
            offsets.push(offset);
            offset += op.action.length(offset);
        }
        offsets.push(offset);
        offsets
    }

    pub(crate) fn size(&self) -> u32 {
        self.ops
            .iter()
            .fold(0, |offset, op| offset + op.action.length(offset))
    }

    /// How many slots its locals take.
    pub(crate) fn slots(&self) -> usize {
        let used = self.ops.iter().filter_map(|op| op.action.local());
        let ends = used.map(|(kind, slot)| usize::from(slot) + usize::from(kind.slots()));
        let framed = self.frames.iter().map(|(_, frame)| frame.locals.len());
        ends.chain(framed).fold(self.entry.locals.len(), usize::max)
    }

    /// The instructions that do more than lead to the next, with their positions.
    pub(super) fn controls(&self) -> impl Iterator<Item = (Position, &Op)> {
        self.ops.iter().enumerate().filter(|(_, op)| !op.goes_on())
    }

    /// For each position, whether a jump or an exception can land there, or nothing falls into it.
    pub(crate) fn joins(&self) -> Vec<bool> {
        let mut is_join = vec![false; self.ops.len() + 1];
        for (position, op) in self.controls() {
            for target in op.action.targets() {
                is_join[target] = true;
            }
            is_join[position + 1] |= op.flow != Flow::Branch;
        }
        for catch in &self.catches {
            is_join[catch.handler] = true;
        }
        is_join.pop();
        is_join
    }

    /// The positions that subroutines return to.
    pub(crate) fn return_points(&self) -> Vec<Position> {
        let calls = self
            .controls()
            .filter(|(_, op)| op.flow == Flow::Subroutine);
        calls.map(|(position, _)| position + 1).collect()
    }

    /// The total of the lengths of the exception table's ranges, which many passes take time for.
    pub(super) fn coverage(&self) -> usize {
        self.catches.iter().map(|catch| catch.covered.len()).sum()
    }
}
