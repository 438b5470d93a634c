//! Estimates how often each instruction runs for one call of its method.
//!
//! Each way out of a block gets a share: a measured one where a profile has it, and else one from the code's shape.
//! A way that leaves a loop is taken less often than one that stays, and one that leads straight to a throw hardly
//! ever. One call's worth is then let flow through the blocks again and again, which fills the loops.

use std::ops::Range;

use super::op::{Action, Position};
use super::routine::Routine;
use crate::class::Flow;
use crate::hotspot::BranchCounts;

const LEAVES_LOOP: f32 = 1.0 / 8.0;
const THROWS: f32 = 0.001;
/// What never ran in a profile may still run one day.
const LEAST_SHARE: f32 = 0.0001;
/// Also the most turns that a loop is taken to make.
const PASSES: usize = 24;

struct Edge {
    from: usize,
    share: f32,
}

/// Sets `runs` and `entries` of every instruction.
pub(crate) fn estimate(routine: &mut Routine, counts: Option<&BranchCounts>) {
    let blocks = blocks(routine);
    let mut block_of = vec![0; routine.ops.len()];
    for (number, block) in blocks.iter().enumerate() {
        block_of[block.clone()].fill(number);
    }
    let depths = loop_depths(routine);
    let mut incoming: Vec<Vec<Edge>> = blocks.iter().map(|_| Vec::new()).collect();
    for (from, block) in blocks.iter().enumerate() {
        let last = block.end - 1;
        let mut ways = ways_out(routine, last, counts);
        for way in ways.iter_mut().filter(|way| !way.is_measured) {
            if routine.ops[blocks[block_of[way.to]].end - 1].action.flow() == Flow::Throw {
                way.weight *= THROWS;
            } else if depths[way.to] < depths[last] {
                way.weight *= LEAVES_LOOP;
            }
        }
        let total: f32 = ways.iter().map(|way| way.weight).sum();
        for way in ways {
            incoming[block_of[way.to]].push(Edge {
                from,
                share: way.weight / total,
            });
        }
    }
    for catch in &routine.catches {
        incoming[block_of[catch.handler]].push(Edge {
            from: block_of[catch.covered.start],
            share: THROWS,
        });
    }

    let (mut runs, mut entries) = (vec![0.0f32; blocks.len()], vec![0.0f32; blocks.len()]);
    let has_loop = depths.iter().any(|&depth| depth > 0);
    for _ in 0..if has_loop { PASSES } else { 1 } {
        for (number, edges) in incoming.iter().enumerate() {
            let (mut forwards, mut backwards) = (if number == 0 { 1.0 } else { 0.0 }, 0.0);
            for edge in edges {
                *(if edge.from < number {
                    &mut forwards
                } else {
                    &mut backwards
                }) += runs[edge.from] * edge.share;
            }
            entries[number] = forwards;
            runs[number] = forwards + backwards;
        }
    }
    for (number, block) in blocks.iter().enumerate() {
        for op in &mut routine.ops[block.clone()] {
            op.runs = runs[number];
            op.entries = runs[number];
        }
        routine.ops[block.start].entries = entries[number];
    }
}

fn blocks(routine: &Routine) -> Vec<Range<Position>> {
    let is_join = routine.joins();
    let (mut blocks, mut start) = (Vec::new(), 0);
    for (position, op) in routine.ops.iter().enumerate() {
        let goes_on = matches!(op.action.flow(), Flow::Next | Flow::Call);
        if !goes_on || is_join[position + 1] {
            blocks.push(start..position + 1);
            start = position + 1;
        }
    }
    blocks
}

/// For each position, how many loops it is in. A loop runs from a position to the last jump back to it.
pub(crate) fn loop_depths(routine: &Routine) -> Vec<u16> {
    let mut loop_ends = vec![0; routine.ops.len()];
    for (position, op) in routine.ops.iter().enumerate() {
        for target in op.action.targets().filter(|&target| target <= position) {
            loop_ends[target] = position + 1;
        }
    }
    let mut closing = vec![0; routine.ops.len() + 1];
    let (mut depths, mut depth) = (Vec::with_capacity(routine.ops.len()), 0);
    for (position, &end) in loop_ends.iter().enumerate() {
        depth -= closing[position];
        if end > 0 {
            depth += 1;
            closing[end] += 1;
        }
        depths.push(depth);
    }
    depths
}

struct Way {
    to: Position,
    weight: f32,
    is_measured: bool,
}

fn ways_out(routine: &Routine, position: Position, counts: Option<&BranchCounts>) -> Vec<Way> {
    let op = &routine.ops[position];
    let mut targets: Vec<Position> = op.action.targets().collect();
    if matches!(op.action, Action::Switch(_)) {
        targets.sort_unstable();
        targets.dedup();
    } else if op.action.falls_through() {
        targets.push(position + 1);
    }
    let measured = counts
        .and_then(|counts| counts.get(&op.origin))
        .filter(|_| op.action.flow() == Flow::Branch);
    let mut ways = Vec::with_capacity(targets.len());
    for (number, to) in targets.into_iter().enumerate() {
        ways.push(match measured {
            Some(&counts @ [taken, not_taken]) if taken > 0 || not_taken > 0 => {
                let share = counts[number] as f32 / (taken as f32 + not_taken as f32);
                Way {
                    to,
                    weight: share.max(LEAST_SHARE),
                    is_measured: true,
                }
            }
            _ => Way {
                to,
                weight: 1.0,
                is_measured: false,
            },
        });
    }
    ways
}
