//! Catch blocks, and the copies of finally blocks that the compiler puts on each normal path.
//!
//! A handler is the code that only an exception leads to. A finally block is a handler that catches
//! everything, and its copies start where the ranges that it covers end.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::findings::{Findings, Piece};
use super::purpose::Purpose;
use crate::class::{Error, Opcode};
use crate::flow::body::Body;
use crate::flow::graph::ENTRY;
use crate::flow::units::Position;

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let graph = &body.graph;
    if graph.catches.is_empty() {
        return Ok(());
    }
    let mut ends_by_finally = BTreeMap::<Position, BTreeSet<Position>>::new();
    for catch in graph.catches.iter().filter(|catch| catch.catches_all) {
        ends_by_finally
            .entry(catch.target)
            .or_default()
            .insert(catch.covered.end);
    }

    let is_normal = graph.reach([ENTRY], |block| graph.successors(block));
    let is_reached = graph.reach([ENTRY], |block| {
        graph.outgoing(block).iter().map(|edge| edge.to)
    });
    for run in graph.runs(|block| is_reached[block] && !is_normal[block]) {
        findings.mark(run.clone(), Purpose::Handler);
        // A catch block starts by storing the exception.
        let is_entered = graph
            .incoming(graph.block(run.start))
            .iter()
            .any(|edge| edge.is_exceptional);
        let is_catch = is_entered && !ends_by_finally.contains_key(&run.start);
        if is_catch {
            let movable = body.without_goto(run.start + 1..run.end);
            findings.offer(Purpose::Handler, "catch block", movable);
        }
    }

    for (handler, ends) in ends_by_finally {
        find_copies(body, findings, handler, ends)?;
    }
    Ok(())
}

fn find_copies(
    body: &Body<'_>,
    findings: &mut Findings,
    handler: Position,
    possible_starts: BTreeSet<Position>,
) -> Result<(), Error> {
    let Some(original) = finally_body(body, handler)? else {
        return Ok(());
    };
    let mut ranges = vec![original.clone()];
    for start in possible_starts {
        // A handler may cover its own start.
        if (handler..original.end).contains(&start) {
            continue;
        }
        let pairs = original.clone().zip(start..body.len());
        let same = pairs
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
    Ok(())
}

/// What stands between the handler's `astore n` and its `aload n`, `athrow`.
fn finally_body(body: &Body<'_>, handler: Position) -> Result<Option<Range<Position>>, Error> {
    let slot = |at: Position| Some(body.code.local(&body.instructions[at])?.slot);
    let Some(stored) = slot(handler) else {
        return Ok(None);
    };
    let start = handler + 1;
    let rethrow = (start..body.len())
        .find(|&at| body.opcode(at + 1) == Opcode::ATHROW && slot(at) == Some(stored));
    body.spend(rethrow.unwrap_or(body.len()) - handler)?;
    match rethrow {
        Some(end) if end > start => Ok(Some(start..end)),
        _ => Ok(None),
    }
}

/// What is the same in every copy. Slots and jump distances are not.
fn shape(body: &Body<'_>, at: Position) -> (Opcode, Option<u16>) {
    let instruction = &body.instructions[at];
    let opcode = match body.code.local(instruction) {
        Some(local) => local.general,
        None => instruction.opcode,
    };
    (opcode, body.code.constant(instruction))
}
