//! Works out from a profile's branch counts how often blocks ran.
//!
//! HotSpot logs counts for conditional branches only. The rest follows from what goes into a block having to come out
//! of it: a block's count gives its last unknown way, and all its ways in, or out, give its count. What cannot be had
//! so, as behind a handler, stays unknown.

use super::blocks::Blocks;
use super::routine::Routine;
use super::units::BlockId;
use crate::class::Flow;
use crate::hotspot::BranchCounts;

/// Each sweep carries counts along all forward ways, or all backward ones.
const SWEEPS: usize = 8;

/// For each call of the method.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub runs: f32,
    /// The runs that do not come by a jump backwards, if those are known.
    pub entries: Option<f32>,
}

/// How often the branch that ends `block` was taken and not taken, if it ran.
pub(super) fn branch_of(
    routine: &Routine,
    blocks: &Blocks,
    block: BlockId,
    counts: &BranchCounts,
) -> Option<[u64; 2]> {
    let op = &routine.ops[blocks.last(block)];
    let counts = *counts.get(&op.origin)?;
    if op.action.flow() == Flow::Branch && counts != [0, 0] {
        Some(counts)
    } else {
        None
    }
}

/// The rate of each block.
pub(super) fn rates(
    routine: &Routine,
    blocks: &Blocks,
    counts: &BranchCounts,
) -> Vec<Option<Rate>> {
    let mut solver = Solver::new(routine, blocks, counts);
    let may_have_run = solver.may_have_run(routine);
    for block in (0..blocks.len()).filter(|&block| !may_have_run[block]) {
        solver.runs[block] = Some(0.0);
        solver.ways[blocks.ways(block)].fill(Some(0.0));
    }
    for _ in 0..SWEEPS {
        for block in (0..blocks.len()).chain((0..blocks.len()).rev()) {
            solver.settle(block);
        }
    }

    let calls = solver.ways[solver.entry].filter(|&calls| calls > 0.0);
    let mut rates = Vec::with_capacity(blocks.len());
    for (block, may_have_run) in may_have_run.into_iter().enumerate() {
        rates.push(match (solver.runs[block], calls) {
            _ if !may_have_run => Some(Rate {
                runs: 0.0,
                entries: Some(0.0),
            }),
            (Some(runs), Some(calls)) if runs > 0.0 => Some(Rate {
                runs: (runs / calls) as f32,
                entries: solver
                    .entries(block)
                    .map(|entries| (entries / calls) as f32),
            }),
            _ => None,
        });
    }
    rates
}

struct Solver<'s> {
    blocks: &'s Blocks,
    /// The count of each block.
    runs: Vec<Option<f64>>,
    /// The count of each way of the blocks, then of the method's entry, then of the ways into handlers.
    ways: Vec<Option<f64>>,
    entry: usize,
    /// The ways into each block.
    incoming: Vec<Vec<usize>>,
}

impl<'s> Solver<'s> {
    fn new(routine: &Routine, blocks: &'s Blocks, counts: &BranchCounts) -> Self {
        let handlers = routine
            .catches
            .iter()
            .map(|catch| blocks.block_of[catch.handler]);
        let targets = blocks.targets.iter().copied().chain([0]).chain(handlers);
        let mut incoming = vec![Vec::new(); blocks.len()];
        let mut ways = Vec::new();
        for target in targets {
            incoming[target].push(ways.len());
            ways.push(None);
        }
        let mut runs = vec![None; blocks.len()];
        for (block, runs) in runs.iter_mut().enumerate() {
            if let Some(counts) = branch_of(routine, blocks, block, counts) {
                ways[blocks.ways(block)].copy_from_slice(&counts.map(|count| Some(count as f64)));
                *runs = Some(counts[0] as f64 + counts[1] as f64);
            }
        }
        Self {
            blocks,
            runs,
            ways,
            entry: blocks.targets.len(),
            incoming,
        }
    }

    /// For each block, whether it can be reached without a way that was counted as never taken.
    fn may_have_run(&self, routine: &Routine) -> Vec<bool> {
        let blocks = self.blocks;
        let mut handlers = vec![Vec::new(); blocks.len()];
        for catch in &routine.catches {
            let covered =
                blocks.block_of[catch.covered.start]..=blocks.block_of[catch.covered.end - 1];
            for block in covered {
                handlers[block].push(blocks.block_of[catch.handler]);
            }
        }
        let mut is_reached = vec![false; blocks.len()];
        let mut waiting: Vec<BlockId> = (0..blocks.len())
            .filter(|&block| block == 0 || self.runs[block].is_some())
            .collect();
        while let Some(block) = waiting.pop() {
            if std::mem::replace(&mut is_reached[block], true) {
                continue;
            }
            let ways = blocks
                .ways(block)
                .filter(|&way| self.ways[way] != Some(0.0));
            waiting.extend(ways.map(|way| blocks.targets[way]));
            waiting.extend(&handlers[block]);
        }
        is_reached
    }

    fn settle(&mut self, block: BlockId) {
        let (incoming, outgoing) = (
            self.incoming[block].iter().copied(),
            self.blocks.ways(block),
        );
        let runs = self.runs[block]
            .or_else(|| total(&self.ways, incoming.clone()))
            .or_else(|| total(&self.ways, outgoing.clone()).filter(|_| !outgoing.is_empty()));
        self.runs[block] = runs;
        if let Some(runs) = runs {
            fill_last(&mut self.ways, outgoing, runs);
            fill_last(&mut self.ways, incoming, runs);
        }
    }

    fn entries(&self, block: BlockId) -> Option<f64> {
        let backward = self.blocks.ways(block).start..self.entry;
        let ways = self.incoming[block].iter().copied();
        total(&self.ways, ways.filter(|way| !backward.contains(way)))
    }
}

fn total(counts: &[Option<f64>], ways: impl Iterator<Item = usize>) -> Option<f64> {
    ways.map(|way| counts[way]).sum()
}

/// Gives the only unknown way what the others leave of `runs`. Counts are read at different times, so a rest that is
/// not above zero says nothing.
fn fill_last(counts: &mut [Option<f64>], ways: impl Iterator<Item = usize> + Clone, runs: f64) {
    let mut unknown = ways.clone().filter(|&way| counts[way].is_none());
    let (Some(only), None) = (unknown.next(), unknown.next()) else {
        return;
    };
    let rest = runs - ways.filter_map(|way| counts[way]).sum::<f64>();
    if rest > 0.0 {
        counts[only] = Some(rest);
    }
}
