//! The largest parts of a method, for when no move of cold code is enough.
//!
//! The method is cut between statements, into parts of at least a sixth of its size. At first it is
//! cut only where no jump passes over, which keeps loops and branches whole. While one part holds
//! most of the method, the cutting is tried again deeper inside them.

use std::cmp::Reverse;
use std::ops::Range;

use crate::flow::body::Body;
use crate::flow::units::Position;

/// How many jumps may pass over a cut, in each try but the last.
const NESTINGS: [i32; 5] = [0, 1, 2, 4, 8];

/// A place between two statements.
struct Boundary {
    at: Position,
    /// How many jumps pass over it.
    nesting: i32,
}

/// The whole method in parts, the largest first.
pub(super) fn largest_parts(body: &Body<'_>) -> Vec<Range<Position>> {
    let boundaries = boundaries(body);
    for nesting in NESTINGS {
        let parts = cut(body, &boundaries, nesting);
        if body.bytes(parts[0].clone()) <= body.code.size() / 2 {
            return parts;
        }
    }
    cut(body, &boundaries, i32::MAX)
}

fn boundaries(body: &Body<'_>) -> Vec<Boundary> {
    let graph = &body.graph;
    let mut changes = vec![0; body.len() + 1];
    for edge in graph.blocks().flat_map(|block| graph.outgoing(block)) {
        let from = graph.span(edge.from).end;
        let to = graph.span(edge.to).start;
        let crossed = if from <= to { from..to } else { to + 1..from };
        changes[crossed.start] += 1;
        changes[crossed.end] -= 1;
    }
    let mut boundaries = Vec::new();
    let mut nesting = 0;
    for (at, change) in changes[..body.len()].iter().enumerate() {
        nesting += change;
        if at > 0 && starts_statement(body, at) {
            boundaries.push(Boundary { at, nesting });
        }
    }
    boundaries
}

fn starts_statement(body: &Body<'_>, at: Position) -> bool {
    match body.lines[at].number {
        Some(line) => Some(line) != body.lines[at - 1].number,
        None => body.depth(at) == 0,
    }
}

fn cut(body: &Body<'_>, boundaries: &[Boundary], deepest: i32) -> Vec<Range<Position>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for boundary in boundaries {
        if boundary.nesting <= deepest && body.bytes(start..boundary.at) >= body.code.size() / 6 {
            parts.push(start..boundary.at);
            start = boundary.at;
        }
    }
    parts.push(start..body.len());
    parts.sort_by_key(|part| Reverse(body.bytes(part.clone())));
    parts
}
