//! Catch blocks, and the copies of finally blocks that the compiler puts on each normal path.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::body::Body;
use super::{Findings, Piece, Purpose};
use crate::class::{Error, Opcode};

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let graph = &body.graph;
    if graph.catches.is_empty() {
        return Ok(());
    }
    let is_normal = graph.reach([0], |block| graph.successors(block));
    let is_reached = graph.reach([0], |block| {
        graph.outgoing(block).iter().map(|edge| edge.to)
    });
    let mut finally_ends = BTreeMap::<usize, BTreeSet<usize>>::new();
    for catch in graph.catches.iter().filter(|catch| catch.catches_all) {
        finally_ends
            .entry(catch.target)
            .or_default()
            .insert(catch.covered.end);
    }

    for run in graph.runs(|block| is_reached[block] && !is_normal[block]) {
        findings.mark(run.clone(), Purpose::Handler);
        // A catch block starts by storing the exception. Clean-up that the compiler wrote cannot move.
        let is_catch = body.depth(run.start) == 1 && !finally_ends.contains_key(&run.start);
        if is_catch
            && !run.clone().any(|at| {
                body.call(at)
                    .is_some_and(|call| call.name == "addSuppressed")
            })
        {
            findings.offer(
                Purpose::Handler,
                "catch block",
                body.without_goto(run.start + 1..run.end),
            );
        }
    }

    for (target, ends) in finally_ends {
        let Some(original) = finally_body(body, target)? else {
            continue;
        };
        let mut ranges = vec![original.clone()];
        for start in ends
            .into_iter()
            .filter(|start| !(target..original.end).contains(start))
        {
            let same = original
                .clone()
                .zip(start..body.len())
                .take_while(|&(a, b)| shape(body, a) == shape(body, b))
                .count();
            body.spend(same)?;
            if same == original.len() {
                findings.mark(start..start + same, Purpose::Handler);
                ranges.push(start..start + same);
            }
        }
        findings.pieces.push(Piece {
            purpose: Purpose::Handler,
            name: "finally block",
            ranges,
        });
    }
    Ok(())
}

/// What stands between the handler's `astore n` and its `aload n`, `athrow`.
fn finally_body(body: &Body<'_>, handler: usize) -> Result<Option<Range<usize>>, Error> {
    let slot = |at: usize| {
        body.code
            .local(&body.instructions[at])
            .map(|local| local.slot)
    };
    let Some(stored) = slot(handler) else {
        return Ok(None);
    };
    let rethrow = (handler + 1..body.len())
        .find(|&at| body.opcode(at + 1) == Opcode::ATHROW && slot(at) == Some(stored));
    body.spend(rethrow.unwrap_or(body.len()) - handler)?;
    Ok(rethrow
        .map(|end| handler + 1..end)
        .filter(|range| !range.is_empty()))
}

/// What is the same in every copy. Slots and jump distances are not.
fn shape(body: &Body<'_>, at: usize) -> (Opcode, Option<u16>) {
    let instruction = &body.instructions[at];
    (
        body.code
            .local(instruction)
            .map_or(instruction.opcode, |local| local.general),
        body.code.constant(instruction),
    )
}
