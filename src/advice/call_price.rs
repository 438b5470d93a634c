//! What it costs to replace a range of code with a call.
//!
//! The caller loads each variable that the range reads before writing it, calls, and then stores,
//! returns or throws the result. Source code can do that only if the range has one way in and one
//! way out, and hands on at most one value.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::class::{Error, Flow, Opcode};
use crate::flow::body::Body;
use crate::flow::exits::{Exit, only_exit};
use crate::flow::switches::Switch;
use crate::flow::units::Position;

const CALL_BYTES: u32 = 3;

/// The bytes to load or store a local variable.
fn access_bytes(slot: u16) -> u32 {
    match slot {
        0..=3 => 1,
        4..=255 => 2,
        _ => 4,
    }
}

/// The slots of the variables that some code uses.
#[derive(Default)]
struct Variables {
    arguments: BTreeSet<u16>,
    written: BTreeSet<u16>,
}

/// The bytes of the call that would replace `range`, or `None` if source code could not do that.
///
/// With `switch`, the range is the last cases of that switch, whose key the new method needs too.
pub(super) fn call_bytes(
    body: &Body<'_>,
    range: &Range<Position>,
    switch: Option<&Switch>,
) -> Result<Option<u32>, Error> {
    body.spend(range.len() + body.graph.catches.len())?;
    let Some(exit) = only_exit(body, range, switch.map(|switch| switch.at)) else {
        return Ok(None);
    };
    let key = switch.map_or(0..0, |switch| switch.start..switch.at + 1);
    let Some(mut variables) = variables_of(body, key.chain(range.clone())) else {
        return Ok(None);
    };
    body.spend(variables.written.len() * body.graph.catches.len())?;
    if handler_reads(body, range, &variables.written) {
        return Ok(None);
    }
    let Some(for_result) = result_bytes(body, range, exit, &mut variables) else {
        return Ok(None);
    };
    let for_arguments: u32 = variables.arguments.into_iter().map(access_bytes).sum();
    let last = range.end - 1;
    let keeps_goto = body.flow(last) == Flow::Goto && exit != Exit::To(range.end);
    let for_goto = if keeps_goto {
        body.bytes(last..range.end)
    } else {
        0
    };
    Ok(Some(for_arguments + CALL_BYTES + for_result + for_goto))
}

/// `None` if one of the instructions cannot leave its method.
fn variables_of(body: &Body<'_>, positions: impl Iterator<Item = Position>) -> Option<Variables> {
    let mut variables = Variables::default();
    for at in positions {
        let instruction = &body.instructions[at];
        if is_bound_to_method(body, instruction.opcode) {
            return None;
        }
        let Some(local) = body.code.local(instruction) else {
            continue;
        };
        if local.reads() && !variables.written.contains(&local.slot) {
            variables.arguments.insert(local.slot);
        }
        if local.writes() {
            variables.written.insert(local.slot);
        }
    }
    Some(variables)
}

fn is_bound_to_method(body: &Body<'_>, opcode: Opcode) -> bool {
    match opcode {
        Opcode::MONITORENTER | Opcode::MONITOREXIT => true,
        Opcode::JSR | Opcode::JSR_W | Opcode::RET => true,
        Opcode::PUTFIELD | Opcode::PUTSTATIC => body.is_initializer,
        _ => false,
    }
}

/// Whether a handler around the range reads one of these slots. A method that throws returns nothing.
fn handler_reads(body: &Body<'_>, range: &Range<Position>, slots: &BTreeSet<u16>) -> bool {
    slots.iter().any(|&slot| {
        body.graph.catches.iter().any(|catch| {
            let is_around = catch.covered.contains(&range.start) && !range.contains(&catch.target);
            is_around && body.liveness().is_live(slot, catch.target)
        })
    })
}

/// The bytes that take up the result, or `None` if there are several results.
/// A result that some path leaves unchanged is added to the arguments.
fn result_bytes(
    body: &Body<'_>,
    range: &Range<Position>,
    exit: Exit,
    variables: &mut Variables,
) -> Option<u32> {
    let Exit::To(next) = exit else {
        // A `return` or a `throw`.
        return Some(1);
    };
    let left_on_stack = body.depth(next) - body.depth(range.start);
    let mut results = variables
        .written
        .iter()
        .filter(|&&slot| body.liveness().is_live(slot, next));
    match (results.next(), results.next()) {
        // A `long` or a `double` takes two slots.
        (None, _) if (0..=2).contains(&left_on_stack) => Some(0),
        (Some(&result), None) if left_on_stack == 0 => {
            if body.liveness().is_live(result, range.start) {
                variables.arguments.insert(result);
            }
            Some(access_bytes(result))
        }
        _ => None,
    }
}
