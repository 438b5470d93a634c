//! Whether a range of code has one way in and one way out, as the body of a method has.
//!
//! No edge may come in from outside but at the start, and all that leave must go to the same place.
//! A throw is no way out, since it would pass through a call unchanged.

use std::ops::Range;

use super::body::Body;
use super::units::{BlockId, Position};
use crate::class::Flow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Every path returns or throws.
    Leaves,
    /// Every path that does not throw goes on here.
    To(Position),
}

/// `None` if the range is empty, or has a second way in or out.
///
/// With `switch`, that instruction is the only way in, and may lead to any part of the range.
pub(crate) fn only_exit(
    body: &Body<'_>,
    range: &Range<Position>,
    switch: Option<Position>,
) -> Option<Exit> {
    if range.is_empty() || has_side_entry(body, range, switch) {
        return None;
    }
    let graph = &body.graph;
    let mut first = None;
    let mut agrees =
        |exit: Exit| past_goto(body, *first.get_or_insert(exit)) == past_goto(body, exit);
    for block in graph.blocks_in(range) {
        let is_cut = graph.span(block).end > range.end;
        let has_same_exit = if is_cut {
            agrees(Exit::To(range.end))
        } else if body.flow(graph.last(block)) == Flow::Return {
            agrees(Exit::Leaves)
        } else {
            let mut targets = graph.successors(block).map(|to| graph.span(to).start);
            targets.all(|target| range.contains(&target) || agrees(Exit::To(target)))
        };
        if !has_same_exit {
            return None;
        }
    }
    Some(first.unwrap_or(Exit::Leaves))
}

fn has_side_entry(body: &Body<'_>, range: &Range<Position>, switch: Option<Position>) -> bool {
    let graph = &body.graph;
    let blocks = graph.blocks_in(range);
    let switch_block = switch.map(|at| graph.block(at));
    let is_outside = |block: BlockId| !blocks.contains(&block) && Some(block) != switch_block;
    let first_closed = if switch.is_some() {
        blocks.start
    } else {
        blocks.start + 1
    };
    (first_closed..blocks.end).any(|block| {
        graph
            .incoming(block)
            .iter()
            .any(|edge| is_outside(edge.from))
    })
}

/// The compiler sends a jump to a `goto` straight on to its target.
fn past_goto(body: &Body<'_>, exit: Exit) -> Exit {
    match exit {
        Exit::To(at) if body.flow(at) == Flow::Goto => Exit::To(body.target(at).unwrap_or(at)),
        other => other,
    }
}
