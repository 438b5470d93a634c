//! Blocks that can only end in a throw.

use std::ops::Range;

use super::body::Body;
use super::{Findings, Purpose};
use crate::class::{Error, Flow, Opcode};

/// A longer loop that never returns is the method's real work, as in an event loop.
const MESSAGE_LOOP_BYTES: u32 = 200;

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let graph = &body.graph;
    let last = |block| body.opcode(graph.span(block).end - 1);
    let throwers: Vec<usize> = graph
        .blocks()
        .filter(|&block| last(block) == Opcode::ATHROW)
        .collect();
    if throwers.is_empty() {
        return Ok(());
    }
    let mut open_exits: Vec<usize> = graph
        .blocks()
        .map(|block| graph.successors(block).count())
        .collect();
    let mut must_throw = graph.reach(throwers.iter().copied(), |block| {
        let closed = graph.predecessors(block).filter(|&from| {
            open_exits[from] -= 1;
            open_exits[from] == 0
        });
        closed.collect::<Vec<_>>().into_iter()
    });

    // That misses a loop that builds the message.
    let returners = graph
        .blocks()
        .filter(|&block| matches!(last(block).flow(), Flow::Return | Flow::SubroutineReturn));
    let may_return = graph.reach(returners, |block| graph.predecessors(block));
    let may_throw = graph.reach(throwers, |block| graph.predecessors(block));
    for run in graph.runs(|block| may_throw[block] && !may_return[block] && !must_throw[block]) {
        let builds_text = |at| {
            body.call(at)
                .is_some_and(|call| call.class.0.starts_with(b"java/lang/StringBu"))
        };
        if body.bytes(run.clone()) <= MESSAGE_LOOP_BYTES && run.clone().any(builds_text) {
            must_throw[graph.blocks_in(&run)].fill(true);
        }
    }

    for run in graph.runs(|block| must_throw[block]) {
        findings.mark(run.clone(), Purpose::ThrowPath);
        // A handler's first instruction stays, and handlers that only pass the exception on gain nothing.
        if graph.predecessors(graph.block(run.start)).next().is_some()
            && findings.purposes[run.end - 1] != Purpose::Assert
            && !is_generated(body, &run)
        {
            findings.offer(Purpose::ThrowPath, "throw", run);
        }
    }
    Ok(())
}

/// A throw that is not in the source: the default of an exhaustive switch, or of a coroutine's states.
pub(super) fn is_generated(body: &Body<'_>, run: &Range<usize>) -> bool {
    const THROWN: [&str; 4] = [
        "java/lang/IncompatibleClassChangeError",
        "java/lang/MatchException",
        "kotlin/NoWhenBranchMatchedException",
        "scala/MatchError",
    ];
    let is_thrown = run
        .end
        .checked_sub(2)
        .and_then(|at| body.call(at))
        .is_some_and(|new| THROWN.iter().any(|name| new.class == *name));
    let mut sources = body
        .graph
        .predecessors(body.graph.block(run.start))
        .map(|block| body.graph.span(block).end - 1);
    is_thrown || sources.any(|jump| super::switches::is_on_coroutine_state(body, jump))
}
