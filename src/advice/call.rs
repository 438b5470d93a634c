//! The call that source code would put in the place of a region.
//!
//! Source code has no carriers and no numbers for exits. So all ways out must lead to one place, with at most one
//! value. The one exception is code that goes on or else returns a constant, which `if (helper()) return` replaces.

use super::subject::Subject;
use crate::class::{Flow, Opcode};
use crate::flow::{Destination, Exit, Growth, Position, Region, Value, access_length};

const CALL_BYTES: u32 = 3;
const JUMP_BYTES: u32 = 3;

/// Nobody writes more.
const MOST_PARAMETERS: usize = 16;

/// How the method carries on after the call.
#[derive(Debug, Clone, Copy)]
pub(super) enum Ending {
    /// With the next statement, and maybe a result.
    GoesOn(Option<Value>),
    /// `return helper();`
    Returns,
    /// `if (helper()) return …;`
    MayReturn,
    /// `throw helper();`
    Throws,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Call {
    pub ending: Ending,
    pub parameters: usize,
    pub bytes: u32,
}

impl Call {
    /// `None` if source code cannot do without the region.
    pub(super) fn of(region: &Region, subject: &Subject<'_>) -> Option<Self> {
        if region.inputs.len() > MOST_PARAMETERS
            || region.inputs.iter().any(|input| input.variable.is_none())
        {
            return None;
        }
        let (ending, ending_bytes) = ending(region, subject)?;
        let receiver = u32::from(subject.facts.routine.has_fixed_this);
        let arguments: u32 = region
            .inputs
            .iter()
            .map(|input| access_bytes(input, subject))
            .sum();
        Some(Self {
            ending,
            parameters: region.inputs.len(),
            bytes: receiver + arguments + CALL_BYTES + ending_bytes,
        })
    }
}

/// Whether all jumps out of a run lead to one place, with at most one variable. Most runs fail this, and it takes much
/// less time than to describe them.
pub(super) fn could_be_called(growth: &Growth<'_, '_>, subject: &Subject<'_>) -> bool {
    if !growth.is_closed() {
        return false;
    }
    let mut targets = growth.targets().map(|target| subject.past_gotos(target));
    let Some(first) = targets.next() else {
        return true;
    };
    targets.all(|target| are_alike(first, target, subject))
        && growth.handed_on(first).nth(1).is_none()
}

pub(super) fn are_alike(target: Position, other: Position, subject: &Subject<'_>) -> bool {
    let is_return = |target| subject.flow(target) == Flow::Return;
    target == other || (is_return(target) && is_return(other))
}

/// Several throws may have no type in common that the method may throw, and `throw e` in a catch block may throw less
/// than the type of `e`.
fn can_return_its_exception(region: &Region, subject: &Subject<'_>) -> bool {
    let mut throws = region
        .range
        .clone()
        .filter(|&position| subject.flow(position) == Flow::Throw);
    match (throws.next(), throws.next()) {
        (Some(only), None) => {
            only > region.range.start && subject.action(only - 1).local().is_none()
        }
        _ => false,
    }
}

/// Whether the two slots that a region leaves on the stack are one long or double.
fn leaves_wide_value(region: &Region, subject: &Subject<'_>) -> bool {
    let last = subject.action(region.range.end - 1);
    let shuffles = last
        .opcode()
        .is_some_and(|opcode| (Opcode::POP..=Opcode::SWAP).contains(&opcode));
    last.slots(subject.symbols).1 == 2 && !shuffles
}

/// The bytes to load or store a value; none for one that stays on the stack.
fn access_bytes(value: &Value, subject: &Subject<'_>) -> u32 {
    value.variable.map_or(0, |variable| {
        access_length(subject.facts.variables.list[variable].1)
    })
}

/// The ending, and its bytes.
fn ending(region: &Region, subject: &Subject<'_>) -> Option<(Ending, u32)> {
    let mut onward: Option<(&Exit, Position)> = None;
    let (mut returns, mut constants) = (0, 0);
    let mut reaches_next = false;
    for exit in &region.exits {
        match exit.destination {
            Destination::Handler(_) => return None,
            Destination::Return => returns += 1,
            Destination::ReturnConstant(_) => constants += 1,
            Destination::Jump(target) => {
                reaches_next |= target == region.range.end;
                let target = subject.past_gotos(target);
                if onward.is_some_and(|(_, known)| !are_alike(known, target, subject)) {
                    return None;
                }
                onward = Some((exit, target));
            }
        }
    }
    let Some((exit, target)) = onward else {
        return if returns + constants > 0 {
            Some((Ending::Returns, 1))
        } else if can_return_its_exception(region, subject) {
            Some((Ending::Throws, 1))
        } else {
            None
        };
    };

    let jump_bytes = if reaches_next { 0 } else { JUMP_BYTES };
    if region.floor == 0 && subject.flow(target) == Flow::Return {
        let is_plain_end =
            returns + constants == 0 && subject.action(target).opcode() == Some(Opcode::RETURN);
        let ending = if is_plain_end {
            Ending::GoesOn(None)
        } else {
            Ending::Returns
        };
        return Some((ending, jump_bytes));
    }
    let is_void = subject.facts.routine.result.is_none();
    match (region.outputs_of(exit), returns, constants) {
        ([], 0, 0) => Some((Ending::GoesOn(None), jump_bytes)),
        ([value, second], 0, 0)
            if second.variable.is_none() && leaves_wide_value(region, subject) =>
        {
            Some((Ending::GoesOn(Some(*value)), jump_bytes))
        }
        ([result], 0, 0) => Some((
            Ending::GoesOn(Some(*result)),
            access_bytes(result, subject) + jump_bytes,
        )),
        ([], 1, 0) if is_void => Some((Ending::MayReturn, JUMP_BYTES + 1)),
        ([], 0, 1) => Some((Ending::MayReturn, JUMP_BYTES + 2)),
        _ => None,
    }
}
