//! Works out the frames of a method from before Java 6, which declares none.
//!
//! Types flow along every jump and are merged where they meet, until nothing changes. Two different classes merge
//! into an object of no known class. After a subroutine, the locals that it cannot have written keep the types that
//! they had at the call.

use std::collections::BTreeSet;

use super::flaw::{Flaw, within_limit};
use super::machine::Machine;
use super::op::Action;
use super::routine::Routine;
use super::symbols::Symbols;
use super::types::{ClassId, Frame, Type};
use super::units::Position;
use crate::class::Opcode;

pub(super) fn frames(
    routine: &Routine,
    symbols: &mut Symbols<'_>,
) -> Result<Vec<(Position, Frame)>, Flaw> {
    let is_join = routine.joins();
    let mut inference = Inference {
        routine,
        frames: vec![None; routine.ops.len()],
        waiting: BTreeSet::new(),
        calls: subroutine_calls(routine)?,
        steps: 0,
    };
    let mut machine = Machine::new(routine, symbols);
    inference.merge(0, &routine.entry.locals, &[])?;
    while let Some(start) = inference.waiting.pop_first() {
        inference.run_block(&mut machine, start, &is_join)?;
    }
    let mut frames = Vec::new();
    for (position, frame) in inference
        .frames
        .into_iter()
        .enumerate()
        .filter(|&(position, _)| is_join[position])
    {
        // Only the code behind a subroutine that never returns has none.
        frames.push((
            position,
            frame.ok_or(Flaw::Unverifiable(routine.ops[position].origin))?,
        ));
    }
    Ok(frames)
}

struct Inference<'r> {
    routine: &'r Routine,
    frames: Vec<Option<Frame>>,
    waiting: BTreeSet<Position>,
    calls: Vec<SubroutineCall>,
    steps: usize,
}

struct SubroutineCall {
    position: Position,
    written_slots: BTreeSet<u16>,
    /// The `ret` instructions that come back to it.
    returns: BTreeSet<Position>,
    locals_at_call: Option<Vec<Type>>,
    frame_at_return: Option<Frame>,
}

impl Inference<'_> {
    fn run_block(
        &mut self,
        machine: &mut Machine<'_, '_>,
        start: Position,
        is_join: &[bool],
    ) -> Result<(), Flaw> {
        let routine = self.routine;
        let Some(frame) = &self.frames[start] else {
            return Ok(());
        };
        machine.enter(frame);
        for (position, op) in routine.ops.iter().enumerate().skip(start) {
            let has_new_locals = std::mem::take(&mut machine.has_new_locals) || position == start;
            self.steps += 1 + routine.catches.len() / 8;
            for catch in routine
                .catches
                .iter()
                .filter(|catch| catch.covered.contains(&position))
            {
                if has_new_locals || position == catch.covered.start {
                    self.merge(
                        catch.handler,
                        &machine.frame.locals,
                        &[Type::Object(catch.class)],
                    )?;
                }
            }
            machine.step(op)?;
            let Frame { locals, stack } = &machine.frame;
            for target in op.action.targets() {
                self.merge(target, locals, stack)?;
            }
            if matches!(op.action, Action::Jump(Opcode::JSR, _) | Action::Ret(_)) {
                return self.pass_subroutine(position, &machine.frame);
            }
            if !op.action.falls_through() {
                break;
            }
            if is_join[position + 1] {
                return self.merge(position + 1, locals, stack);
            }
        }
        Ok(())
    }

    /// Notes the types at a `jsr` or a `ret`, and passes them on once both sides of a call are known.
    fn pass_subroutine(&mut self, position: Position, frame: &Frame) -> Result<(), Flaw> {
        for number in 0..self.calls.len() {
            let call = &mut self.calls[number];
            if call.position == position {
                call.locals_at_call = Some(frame.locals.clone());
            } else if call.returns.contains(&position) {
                call.frame_at_return = Some(frame.clone());
            } else {
                continue;
            }
            let (Some(locals), Some(returned)) = (&call.locals_at_call, &call.frame_at_return)
            else {
                continue;
            };
            let mut after = Frame {
                locals: locals.clone(),
                stack: returned.stack.clone(),
            };
            for &slot in &call.written_slots {
                after.set_local(slot, returned.local(slot));
            }
            let next = call.position + 1;
            self.merge(next, &after.locals, &after.stack)?;
        }
        Ok(())
    }

    fn merge(&mut self, position: Position, locals: &[Type], stack: &[Type]) -> Result<(), Flaw> {
        self.steps += locals.len() + stack.len();
        within_limit(self.steps)?;
        let Some(known) = &mut self.frames[position] else {
            self.frames[position] = Some(Frame {
                locals: locals.to_vec(),
                stack: stack.to_vec(),
            });
            self.waiting.insert(position);
            return Ok(());
        };
        if known.stack.len() != stack.len() {
            return Err(Flaw::Unverifiable(self.routine.ops[position].origin));
        }
        let mut has_changed = known.locals.len() > locals.len();
        known.locals.truncate(locals.len());
        for (own, &other) in known
            .locals
            .iter_mut()
            .zip(locals)
            .chain(known.stack.iter_mut().zip(stack))
        {
            let common = common_type(*own, other);
            has_changed |= std::mem::replace(own, common) != common;
        }
        if has_changed {
            self.waiting.insert(position);
        }
        Ok(())
    }
}

fn common_type(a: Type, b: Type) -> Type {
    const OBJECT: Type = Type::Object(ClassId::OBJECT);
    match (a, b) {
        _ if a == b => a,
        _ if !a.is_initialized_reference() || !b.is_initialized_reference() => Type::Top,
        (Type::Null, other) | (other, Type::Null) => other,
        (OBJECT, _) | (_, OBJECT) => OBJECT,
        _ => Type::SomeObject,
    }
}

fn subroutine_calls(routine: &Routine) -> Result<Vec<SubroutineCall>, Flaw> {
    let return_points = routine.return_points();
    within_limit(return_points.len() * routine.ops.len() * (1 + routine.catches.len() / 64))?;
    let mut calls = Vec::new();
    for position in return_points.into_iter().map(|next| next - 1) {
        let start = routine.ops[position].action.targets().next().unwrap_or(0);
        let mut call = SubroutineCall {
            position,
            written_slots: BTreeSet::new(),
            returns: BTreeSet::new(),
            locals_at_call: None,
            frame_at_return: None,
        };
        // A subroutine starts by storing its return address, and its own `ret` names that slot.
        let address = routine.ops[start].action.local();
        for position in subroutine_body(routine, start) {
            let action = &routine.ops[position].action;
            match action.local() {
                Some((_, slot)) if action.writes_local() => {
                    call.written_slots.insert(slot);
                }
                local if matches!(action, Action::Ret(_)) && local == address => {
                    call.returns.insert(position);
                }
                _ => {}
            }
        }
        calls.push(call);
    }
    Ok(calls)
}

/// The positions that lie on a way from `start` to a `ret`, with the subroutines that it calls.
fn subroutine_body(routine: &Routine, start: Position) -> BTreeSet<Position> {
    let mut predecessors = std::collections::BTreeMap::<Position, Vec<Position>>::new();
    let mut waiting = vec![start];
    predecessors.insert(start, Vec::new());
    while let Some(position) = waiting.pop() {
        let action = &routine.ops[position].action;
        // A handler whose range starts before the subroutine belongs to a statement around it.
        let own_catches = routine
            .catches
            .iter()
            .filter(|catch| catch.covered.start >= start && catch.covered.contains(&position));
        let next = if action.falls_through() {
            Some(position + 1)
        } else {
            None
        };
        for successor in action
            .targets()
            .chain(next)
            .chain(own_catches.map(|catch| catch.handler))
        {
            if !predecessors.contains_key(&successor) {
                waiting.push(successor);
            }
            predecessors.entry(successor).or_default().push(position);
        }
    }
    let mut body = BTreeSet::new();
    waiting.extend(
        predecessors
            .keys()
            .filter(|&&position| matches!(routine.ops[position].action, Action::Ret(_))),
    );
    while let Some(position) = waiting.pop() {
        if body.insert(position) {
            waiting.extend(&predecessors[&position]);
        }
    }
    body
}
