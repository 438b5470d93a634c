//! All that is known of one routine.

use std::ops::Range;

use super::flaw::Flaw;
use super::routine::Routine;
use super::states::States;
use super::symbols::Symbols;
use super::types::{ClassId, Frame, Type};
use super::units::Position;
use super::variables::{Variable, Variables};
use crate::class::{Flow, Opcode};

pub(crate) struct Facts<'r> {
    pub routine: &'r Routine,
    pub states: States,
    pub variables: Variables,
    /// The offset of each instruction, and then the size.
    pub offsets: Vec<u32>,
    pub(super) points: Vec<Point>,
    /// For each row of the exception table, whether it could catch a `StackOverflowError`.
    pub(super) catches_errors: Vec<bool>,
}

/// What the search for regions asks of each instruction.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// The first and the last instruction that can jump or throw to it. Without any, both are its own position.
    pub first_source: u32,
    pub last_source: u32,
    pub is_handler: bool,
    pub is_join: bool,
    pub can_move: bool,
    /// Whether it can move, only follows the one before it, only leads to the next, and starts no `try`.
    pub is_straight: bool,
    /// The slots of the stack that it leaves untouched.
    pub floor: u32,
}

impl Point {
    fn bind(&mut self) {
        self.can_move = false;
        self.is_straight = false;
    }
}

impl<'r> Facts<'r> {
    /// `offsets` are those of the instructions, and then the size.
    pub(crate) fn new(
        routine: &'r Routine,
        offsets: Vec<u32>,
        symbols: &mut Symbols<'_>,
    ) -> Result<Self, Flaw> {
        let states = States::new(routine, symbols)?;
        let catches_errors =
            |class: ClassId| class == ClassId::THROWABLE || symbols.name(class).ends_with(b"Error");
        let points = points(routine, &states);
        let stops: Vec<_> = (0..points.len())
            .filter(|&position| !points[position].is_straight)
            .collect();
        Ok(Self {
            routine,
            variables: Variables::new(routine, &stops)?,
            offsets,
            points,
            catches_errors: routine
                .catches
                .iter()
                .map(|catch| catches_errors(catch.class))
                .collect(),
            states,
        })
    }

    pub(crate) fn size(&self) -> u32 {
        self.offsets[self.routine.ops.len()]
    }

    pub(crate) fn bytes(&self, range: Range<Position>) -> u32 {
        self.offsets[range.end] - self.offsets[range.start]
    }

    /// Whether a jump or an exception can land there.
    pub(crate) fn is_join(&self, position: Position) -> bool {
        self.points.get(position).is_none_or(|point| point.is_join)
    }

    /// The first and the last instruction that can jump or throw to `position`. It counts as one of them itself.
    pub(crate) fn sources(&self, position: Position) -> (Position, Position) {
        let point = &self.points[position];
        (
            point.first_source as Position,
            point.last_source as Position,
        )
    }

    pub(crate) fn last_source(&self, position: Position) -> Position {
        self.sources(position).1
    }

    pub(crate) fn is_handler(&self, position: Position) -> bool {
        self.points[position].is_handler
    }

    pub(crate) fn can_move(&self, position: Position) -> bool {
        self.points
            .get(position)
            .is_some_and(|point| point.can_move)
    }

    /// The type of the value that `variable` has before `position`, if that may be read.
    pub(crate) fn live_type(&self, variable: Variable, position: Position) -> Option<Type> {
        if !self.variables.is_live(variable, position) {
            return None;
        }
        // Liveness cannot tell the calls of a subroutine apart, but valid code never reads a slot of another kind.
        let (kind, slot) = self.variables.list[variable];
        if !self.states.has_types() {
            return Some(kind.widest());
        }
        let value = self.states.local(position, slot);
        if value != Type::Top && value.kind() == kind {
            Some(value)
        } else {
            None
        }
    }

    /// Whether `this` is at hand and, as far as there are types to tell, initialised.
    pub(crate) fn has_this(&self, position: Position) -> bool {
        self.routine.has_fixed_this
            && (!self.states.has_types()
                || self.states.local(position, 0) == Type::Object(ClassId::OWN))
    }

    /// The types before `position`, without the locals that are never read again.
    pub(crate) fn live_frame(&self, position: Position) -> Frame {
        let mut frame = Frame {
            locals: Vec::new(),
            stack: self.states.stack(position).to_vec(),
        };
        for (slot, &value) in (0..).zip(self.states.locals(position)) {
            if value == Type::UninitializedThis || (slot == 0 && self.routine.has_fixed_this) {
                frame.set_local(slot, value);
            }
        }
        for variable in self.variables.live_at(position) {
            if let Some(value) = self.live_type(variable, position) {
                let (_, slot) = self.variables.list[variable];
                frame.set_local(slot, value);
            }
        }
        frame
    }
}

fn points(routine: &Routine, states: &States) -> Vec<Point> {
    let mut points = Vec::with_capacity(routine.ops.len());
    let (mut jumps, mut monitors) = (Vec::with_capacity(routine.ops.len() / 4), Vec::new());
    for (position, op) in routine.ops.iter().enumerate() {
        let floor = states
            .depth(position)
            .saturating_sub(states.taken[position].into());
        let is_bound = match op.flow {
            Flow::Subroutine | Flow::SubroutineReturn => true,
            // All returns of a region share one way out, so they must leave the same stack.
            Flow::Return => floor > 0,
            _ => false,
        };
        if !op.goes_on() {
            jumps.push(position);
        } else if matches!(
            op.action.opcode(),
            Some(Opcode::MONITORENTER | Opcode::MONITOREXIT)
        ) {
            monitors.push(position);
        }
        let can_move = !op.is_pinned && !is_bound;
        points.push(Point {
            first_source: position as u32,
            last_source: position as u32,
            is_handler: false,
            is_join: false,
            can_move,
            is_straight: can_move && op.goes_on(),
            floor: floor as u32,
        });
    }
    let mut add_source = |target: Position, first: Position, last: Position| {
        let point = &mut points[target];
        point.first_source = point.first_source.min(first as u32);
        point.last_source = point.last_source.max(last as u32);
        point.is_join = true;
        point.is_straight = false;
    };
    for position in jumps {
        for target in routine.ops[position].action.targets() {
            add_source(target, position, position);
        }
    }
    for catch in &routine.catches {
        add_source(catch.handler, catch.covered.start, catch.covered.end - 1);
    }
    for catch in &routine.catches {
        points[catch.handler].is_handler = true;
        points[catch.covered.start].is_straight = false;
    }
    bind_monitors(routine, &monitors, &mut points);
    points
}

/// HotSpot compiles a method only if it can follow each locked object from `monitorenter` to `monitorexit`. So those
/// stay, with the instructions that copy the object between the stack and its local.
fn bind_monitors(routine: &Routine, monitors: &[Position], points: &mut [Point]) {
    const LONGEST_COPYING: usize = 4;
    for &position in monitors {
        points[position].bind();
        for before in (position.saturating_sub(LONGEST_COPYING)..position).rev() {
            let action = &routine.ops[before].action;
            if action.local().is_none() && action.opcode() != Some(Opcode::DUP) {
                break;
            }
            points[before].bind();
        }
    }
}
