//! What it costs to replace a range of code with a call.

use std::collections::BTreeSet;
use std::ops::Range;

use super::body::Body;
use crate::class::{Error, Flow, Opcode};

const CALL_BYTES: u32 = 3;

/// The bytes to load or store a local variable.
fn access_bytes(slot: u16) -> u32 {
    match slot {
        0..=3 => 1,
        4..=255 => 2,
        _ => 4,
    }
}

/// The bytes of the call that would replace `range`, or `None` if source code could not do that: if
/// the range has a second way in or out, or hands on more than one value.
///
/// With `switch`, the range is the last cases of that switch, whose key the new method needs too.
pub(super) fn call_bytes(
    body: &Body<'_>,
    range: &Range<usize>,
    switch: Option<Range<usize>>,
) -> Result<Option<u32>, Error> {
    body.spend(range.len() + body.graph.catches.len())?;
    let Some(exit) = (!range.is_empty())
        .then(|| only_exit(body, range, switch.as_ref().map(|switch| switch.end - 1)))
        .flatten()
    else {
        return Ok(None);
    };
    let (mut arguments, mut written) = (BTreeSet::new(), BTreeSet::new());
    for instruction in switch
        .into_iter()
        .flatten()
        .chain(range.clone())
        .map(|at| &body.instructions[at])
    {
        let is_bound_to_method = match instruction.opcode {
            Opcode::MONITORENTER
            | Opcode::MONITOREXIT
            | Opcode::JSR
            | Opcode::JSR_W
            | Opcode::RET => true,
            Opcode::PUTFIELD | Opcode::PUTSTATIC => body.is_initializer,
            _ => false,
        };
        if is_bound_to_method {
            return Ok(None);
        }
        if let Some(local) = body.code.local(instruction) {
            arguments
                .extend((local.reads() && !written.contains(&local.slot)).then_some(local.slot));
            written.extend(local.writes().then_some(local.slot));
        }
    }

    let is_live = |slot: u16, at: usize| body.liveness().is_live(slot, at);
    let enclosing = body
        .graph
        .catches
        .iter()
        .filter(|catch| catch.covered.contains(&range.start) && !range.contains(&catch.target));
    body.spend(written.len() * body.graph.catches.len())?;
    if written
        .iter()
        .any(|&slot| enclosing.clone().any(|catch| is_live(slot, catch.target)))
    {
        return Ok(None);
    }
    let after_call = match exit {
        // `return` or `throw` goes before the call.
        Exit::Leaves => 1,
        Exit::To(next) => {
            let on_stack = body.depth(next) - body.depth(range.start);
            let mut results = written.iter().filter(|&&slot| is_live(slot, next));
            match (results.next(), results.next(), on_stack) {
                (None, _, 0..=2) => 0,
                (Some(&result), None, 0) => {
                    arguments.extend(is_live(result, range.start).then_some(result));
                    access_bytes(result)
                }
                _ => return Ok(None),
            }
        }
    };
    let jump_on = if body.opcode(range.end - 1).flow() == Flow::Goto && exit != Exit::To(range.end)
    {
        body.bytes(range.end - 1..range.end)
    } else {
        0
    };
    Ok(Some(
        arguments.into_iter().map(access_bytes).sum::<u32>() + CALL_BYTES + after_call + jump_on,
    ))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// Every path returns or throws.
    Leaves,
    /// Every path that does not throw goes on at this position.
    To(usize),
}

/// With `also_from`, that instruction is the only way in, to any part of the range.
fn only_exit(body: &Body<'_>, range: &Range<usize>, also_from: Option<usize>) -> Option<Exit> {
    let graph = &body.graph;
    let blocks = graph.blocks_in(range);
    let is_inside =
        |block| blocks.contains(&block) || also_from.is_some_and(|at| graph.block(at) == block);
    if blocks
        .clone()
        .skip(usize::from(also_from.is_none()))
        .any(|block| {
            graph
                .incoming(block)
                .iter()
                .any(|edge| !is_inside(edge.from))
        })
    {
        return None;
    }
    let mut exits = blocks.clone().flat_map(|block| {
        let end = graph.span(block).end;
        let is_cut = end > range.end;
        let returns = !is_cut && body.opcode(end - 1).flow() == Flow::Return;
        let targets = graph
            .successors(block)
            .map(|to| graph.span(to).start)
            .filter(move |to| !is_cut && !range.contains(to));
        targets
            .chain(is_cut.then_some(range.end))
            .map(Exit::To)
            .chain(returns.then_some(Exit::Leaves))
    });
    // The compiler sends a jump to a `goto` straight on to its target.
    let resolved = |exit| match exit {
        Exit::To(at) if body.opcode(at).flow() == Flow::Goto => {
            Exit::To(body.target(at).unwrap_or(at))
        }
        other => other,
    };
    let first = exits.next().unwrap_or(Exit::Leaves);
    exits
        .all(|exit| resolved(exit) == resolved(first))
        .then_some(first)
}
