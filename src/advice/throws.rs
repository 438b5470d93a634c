//! Blocks that can only end in a throw.
//!
//! They are those from which every path comes to an `athrow`. That misses a loop that builds the
//! message, so a short run of blocks also counts if it builds text, can throw and cannot return.

use std::ops::Range;

use super::findings::Findings;
use super::purpose::Purpose;
use crate::class::{Flow, Opcode};
use crate::flow::body::Body;
use crate::flow::switches::is_on_coroutine_state;
use crate::flow::units::{BlockId, Position};

/// A longer loop that never returns is the method's real work, as in an event loop.
const MESSAGE_LOOP_BYTES: u32 = 200;

/// What compilers throw in the default of an exhaustive switch.
const NO_MATCH_CLASSES: [&str; 4] = [
    "java/lang/IncompatibleClassChangeError",
    "java/lang/MatchException",
    "kotlin/NoWhenBranchMatchedException",
    "scala/MatchError",
];

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) {
    let graph = &body.graph;
    let throwers: Vec<BlockId> = graph
        .blocks()
        .filter(|&block| body.opcode(graph.last(block)) == Opcode::ATHROW)
        .collect();
    if throwers.is_empty() {
        return;
    }
    let mut must_throw = graph.must_reach(&throwers);

    let returns = |block: BlockId| {
        matches!(
            body.flow(graph.last(block)),
            Flow::Return | Flow::SubroutineReturn
        )
    };
    let returners = graph.blocks().filter(|&block| returns(block));
    let may_return = graph.reach(returners, |block| graph.predecessors(block));
    let may_throw = graph.reach(throwers, |block| graph.predecessors(block));
    for run in graph.runs(|block| may_throw[block] && !may_return[block] && !must_throw[block]) {
        if body.bytes(run.clone()) <= MESSAGE_LOOP_BYTES
            && run.clone().any(|at| builds_text(body, at))
        {
            must_throw[graph.blocks_in(&run)].fill(true);
        }
    }

    for run in graph.runs(|block| must_throw[block]) {
        findings.mark(run.clone(), Purpose::ThrowPath);
        // A handler's first instruction stays, and handlers that only pass the exception on gain nothing.
        let is_on_normal_path = graph.predecessors(graph.block(run.start)).next().is_some();
        let is_assert = findings.purposes[run.end - 1] == Purpose::Assert;
        if is_generated(body, &run) {
            findings.is_generated[run].fill(true);
        } else if is_on_normal_path && !is_assert {
            findings.offer(Purpose::ThrowPath, "throw", run);
        }
    }
}

fn builds_text(body: &Body<'_>, at: Position) -> bool {
    // `StringBuilder` or `StringBuffer`.
    body.call(at)
        .is_some_and(|call| call.class.0.starts_with(b"java/lang/StringBu"))
}

/// A throw that is not in the source: the default of an exhaustive switch, or of a coroutine's states.
fn is_generated(body: &Body<'_>, run: &Range<Position>) -> bool {
    if let Some(before_throw) = run.end.checked_sub(2)
        && let Some(constructor) = body.call(before_throw)
        && NO_MATCH_CLASSES
            .iter()
            .any(|name| constructor.class == *name)
    {
        return true;
    }
    let graph = &body.graph;
    graph
        .predecessors(graph.block(run.start))
        .any(|block| is_on_coroutine_state(body, graph.last(block)))
}
