//! The heaviest parts of a method, for when no move of cold code is enough.

use std::cmp::Reverse;
use std::ops::Range;

use super::body::Body;

/// The method in stretches of whole statements, heaviest first. A loop or a branch is cut open
/// only if it holds most of the method.
pub(super) fn stretches(body: &Body<'_>) -> Vec<Range<usize>> {
    let graph = &body.graph;
    let mut jumps_over = vec![0i32; body.len() + 1];
    for edge in graph.blocks().flat_map(|block| graph.outgoing(block)) {
        let (from, to) = (graph.span(edge.from).end, graph.span(edge.to).start);
        if from != to {
            let crossed = if from < to { from..to } else { to + 1..from };
            jumps_over[crossed.start] += 1;
            jumps_over[crossed.end] -= 1;
        }
    }
    (0..body.len()).for_each(|at| jumps_over[at + 1] += jumps_over[at]);

    let is_boundary = |&at: &usize| match body.lines[at].number {
        Some(line) => Some(line) != body.lines[at - 1].number,
        None => body.depth(at) == 0,
    };
    let boundaries: Vec<usize> = (1..body.len()).filter(is_boundary).collect();
    let size = body.code.size();
    let cut = |nesting: i32| {
        let mut stretches = Vec::new();
        let mut start = 0;
        for end in boundaries
            .iter()
            .copied()
            .filter(|&at| jumps_over[at] <= nesting)
        {
            if body.bytes(start..end) >= size / 6 {
                stretches.push(std::mem::replace(&mut start, end)..end);
            }
        }
        stretches.push(start..body.len());
        stretches.sort_by_key(|stretch| Reverse(body.bytes(stretch.clone())));
        stretches
    };
    let is_fine_enough =
        |stretches: &Vec<Range<usize>>| body.bytes(stretches[0].clone()) <= size / 2;
    [0, 1, 2, 4, 8]
        .into_iter()
        .map(cut)
        .find(is_fine_enough)
        .unwrap_or_else(|| cut(i32::MAX))
}
