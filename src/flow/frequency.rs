//! Estimates how often each instruction runs for one call of its method.
//!
//! Each way out of a block gets a share: a measured one where a profile has it, and else one from the code's shape.
//! A way that leaves a loop or returns early is taken less often than the other, and one that leads straight to a throw
//! hardly ever. One call's worth is then let flow through the blocks until the loops are full. A block whose count
//! follows from the profile keeps that.

use super::blocks::Blocks;
use super::measured::{self, Rate};
use super::routine::Routine;
use crate::class::Flow;
use crate::hotspot::BranchCounts;

const LEAVES_LOOP: f32 = 1.0 / 8.0;
const RETURNS: f32 = 0.3;
const THROWS: f32 = 0.001;
const MOST_TURNS: f32 = 64.0;
const MOST_RUNS: f32 = 1e9;
/// A smaller change is not worth another pass. Loops with several ways in may never get there.
const SETTLED: f32 = 0.02;
const MOST_PASSES: usize = 24;

/// Sets `runs`, `entries` and `is_measured` of every instruction.
pub(crate) fn estimate(routine: &mut Routine, counts: Option<&BranchCounts>) {
    let blocks = Blocks::new(routine);
    let depths = loop_depths(routine);
    let shares = shares(routine, &blocks, &depths, counts);
    let rates = match counts {
        Some(counts) => measured::rates(routine, &blocks, counts),
        None => vec![None; blocks.len()],
    };

    let mut runs = vec![0.0f32; blocks.len()];
    let (mut entries, mut repeats) = (runs.clone(), runs.clone());
    let mut is_settled = false;
    // A handler learns of its range in the pass after the one that fills that.
    let is_one_way = routine.catches.is_empty() && depths.iter().all(|&depth| depth == 0);
    for _ in 0..if is_one_way { 1 } else { MOST_PASSES } {
        if std::mem::replace(&mut is_settled, true) {
            break;
        }
        entries.fill(0.0);
        entries[0] = 1.0;
        for catch in &routine.catches {
            entries[blocks.block_of[catch.handler]] +=
                THROWS * runs[blocks.block_of[catch.covered.start]];
        }
        for block in 0..blocks.len() {
            let estimated = with_repeats(
                entries[block],
                std::mem::take(&mut repeats[block]),
                runs[block],
            );
            let new_runs = rates[block].map_or(estimated, |rate| rate.runs);
            is_settled &= (new_runs - runs[block]).abs() <= SETTLED * new_runs;
            runs[block] = new_runs;
            for way in blocks.ways(block) {
                let target = blocks.targets[way];
                let arrivals = if target > block {
                    &mut entries
                } else {
                    &mut repeats
                };
                arrivals[target] += runs[block] * shares[way];
            }
        }
    }

    for (block, range) in blocks.ranges.iter().enumerate() {
        for op in &mut routine.ops[range.clone()] {
            op.runs = runs[block];
            op.entries = runs[block];
            op.is_measured = rates[block].is_some();
        }
        let measured = rates[block].and_then(|Rate { entries, .. }| entries);
        routine.ops[range.start].entries = measured.unwrap_or(entries[block]).min(runs[block]);
    }
}

/// The runs of a block. `repeats` is what came back to it from `last_runs` in the pass before, so their ratio is the
/// chance of another turn.
fn with_repeats(entries: f32, repeats: f32, last_runs: f32) -> f32 {
    if repeats == 0.0 || last_runs == 0.0 {
        return entries + repeats;
    }
    let turns = 1.0 / (1.0 - repeats / last_runs).max(1.0 / MOST_TURNS);
    (entries * turns).max(entries + repeats).min(MOST_RUNS)
}

/// For each way, the share of its block's runs that take it.
fn shares(
    routine: &Routine,
    blocks: &Blocks,
    depths: &[u16],
    counts: Option<&BranchCounts>,
) -> Vec<f32> {
    let mut shares = vec![1.0; blocks.targets.len()];
    for block in 0..blocks.len() {
        let ways = blocks.ways(block);
        if ways.len() < 2 {
            continue;
        }
        let is_branch = routine.ops[blocks.last(block)].flow == Flow::Branch;
        let weights = &mut shares[ways.clone()];
        if let Some(counts) =
            counts.and_then(|counts| measured::branch_of(routine, blocks, block, counts))
        {
            weights.copy_from_slice(&counts.map(|count| count as f32));
        } else {
            for (weight, &target) in weights.iter_mut().zip(&blocks.targets[ways]) {
                if routine.ops[blocks.last(target)].flow == Flow::Throw {
                    *weight = THROWS;
                } else if depths[blocks.ranges[target].start] < depths[blocks.last(block)] {
                    *weight = LEAVES_LOOP;
                } else if is_branch
                    && routine.ops[blocks.last(target)].flow == Flow::Return
                    && target == block + 1
                {
                    *weight = RETURNS;
                }
            }
        }
        let total: f32 = weights.iter().sum();
        for weight in weights {
            *weight /= total;
        }
    }
    shares
}

/// For each position, how many loops it is in. A loop runs from a position to the last jump back to it.
pub(crate) fn loop_depths(routine: &Routine) -> Vec<u16> {
    let mut loop_ends = vec![0; routine.ops.len()];
    for (position, op) in routine.controls() {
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
