//! The types of the stack and the locals before each instruction, from one pass that trusts the frames.

use std::ops::Range;

use super::flaw::{Flaw, within_limit};
use super::machine::Machine;
use super::routine::Routine;
use super::symbols::Symbols;
use super::types::Type;
use super::units::Position;
use crate::class::Flow;

pub(crate) struct States {
    /// All lists of types, one after another. Neighbours share their locals while no type changes.
    cells: Vec<Type>,
    locals: Vec<Range<u32>>,
    stacks: Vec<Range<u32>>,
    /// The slots that each instruction takes from the stack.
    pub(super) taken: Vec<u16>,
}

impl States {
    pub(crate) fn new(routine: &Routine, symbols: &mut Symbols<'_>) -> Result<Self, Flaw> {
        if !symbols.has_types {
            return Self::of_depths(routine, symbols);
        }
        let count = routine.ops.len();
        let mut states = Self {
            cells: Vec::with_capacity(4 * count),
            locals: Vec::with_capacity(count),
            stacks: Vec::with_capacity(count),
            taken: routine
                .ops
                .iter()
                .map(|op| op.action.slots(symbols).0)
                .collect(),
        };
        let mut machine = Machine::new(routine, symbols);
        let mut frames = routine.frames.iter().peekable();
        let mut locals = 0..0;
        for (position, op) in routine.ops.iter().enumerate() {
            if let Some((_, frame)) = frames.next_if(|(framed, _)| *framed == position) {
                machine.enter(frame);
            }
            if std::mem::take(&mut machine.has_new_locals) {
                locals = states.keep(&machine.frame.locals);
            }
            states.locals.push(locals.clone());
            let stack = states.keep(&machine.frame.stack);
            states.stacks.push(stack);
            within_limit(states.cells.len())?;
            machine.step(op)?;
        }
        Ok(states)
    }

    /// Without frames, each instruction has the depth of whichever path finds it first.
    fn of_depths(routine: &Routine, symbols: &Symbols<'_>) -> Result<Self, Flaw> {
        const UNSEEN: Range<u32> = 1..1;
        let mut stacks = vec![UNSEEN; routine.ops.len()];
        let mut waiting: Vec<_> = routine
            .catches
            .iter()
            .map(|catch| (catch.handler, 1))
            .collect();
        waiting.push((0, 0));
        let mut taken = vec![0; routine.ops.len()];
        let mut deepest = 0;
        while let Some((start, mut depth)) = waiting.pop() {
            for (position, op) in (start..).zip(&routine.ops[start..]) {
                if stacks[position] != UNSEEN {
                    break;
                }
                stacks[position] = 0..depth;
                deepest = deepest.max(depth);
                let (takes, given) = op.action.slots(symbols);
                taken[position] = takes;
                depth = depth
                    .checked_sub(takes.into())
                    .ok_or(Flaw::Unverifiable(op.origin))?
                    + u32::from(given);
                if op.goes_on() {
                    continue;
                }
                let address = u32::from(op.flow == Flow::Subroutine);
                waiting.extend(op.action.targets().map(|target| (target, depth + address)));
                if !op.action.falls_through() {
                    break;
                }
            }
        }
        Ok(Self {
            cells: vec![Type::Int; deepest as usize + 1],
            locals: Vec::new(),
            stacks,
            taken,
        })
    }

    /// Whether the locals have types.
    pub(super) fn has_types(&self) -> bool {
        !self.locals.is_empty()
    }

    fn keep(&mut self, types: &[Type]) -> Range<u32> {
        let start = self.cells.len() as u32;
        self.cells.extend_from_slice(types);
        start..self.cells.len() as u32
    }

    fn list(&self, range: &Range<u32>) -> &[Type] {
        &self.cells[range.start as usize..range.end as usize]
    }

    pub(crate) fn locals(&self, position: Position) -> &[Type] {
        self.list(&self.locals[position])
    }

    pub(crate) fn local(&self, position: Position, slot: u16) -> Type {
        self.locals(position)
            .get(usize::from(slot))
            .copied()
            .unwrap_or_default()
    }

    pub(crate) fn stack(&self, position: Position) -> &[Type] {
        self.list(&self.stacks[position])
    }

    /// Slots on the stack; none past the last instruction.
    pub(crate) fn depth(&self, position: Position) -> usize {
        self.stacks
            .get(position)
            .map_or(0, |stack| (stack.end - stack.start) as usize)
    }
}
