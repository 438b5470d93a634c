//! The basic blocks of a routine, and the ways between them.

use std::ops::Range;

use super::op::Action;
use super::routine::Routine;
use super::units::{BlockId, Position};

pub(super) struct Blocks {
    pub ranges: Vec<Range<Position>>,
    /// The block of each instruction.
    pub block_of: Vec<BlockId>,
    /// Where the ways lead, block after block. A branch has its jump first.
    pub targets: Vec<BlockId>,
    /// Where the ways of each block start among the targets, and then their number.
    first_ways: Vec<usize>,
}

impl Blocks {
    pub(super) fn new(routine: &Routine) -> Self {
        let is_join = routine.joins();
        let mut ranges = Vec::with_capacity(routine.ops.len() / 4);
        let mut block_of = Vec::with_capacity(routine.ops.len());
        let mut start = 0;
        for (position, op) in routine.ops.iter().enumerate() {
            block_of.push(ranges.len());
            if !op.goes_on() || is_join[position + 1] {
                ranges.push(start..position + 1);
                start = position + 1;
            }
        }

        let mut targets = Vec::with_capacity(2 * ranges.len());
        let mut first_ways = Vec::with_capacity(ranges.len() + 1);
        for (block, range) in ranges.iter().enumerate() {
            first_ways.push(targets.len());
            let action = &routine.ops[range.end - 1].action;
            let jumps = action.targets().map(|target| block_of[target]);
            if matches!(action, Action::Switch(_)) {
                let mut cases: Vec<BlockId> = jumps.collect();
                cases.sort_unstable();
                cases.dedup();
                targets.extend(cases);
            } else {
                targets.extend(jumps);
            }
            if action.falls_through() {
                targets.push(block + 1);
            }
        }
        first_ways.push(targets.len());
        Self {
            ranges,
            block_of,
            targets,
            first_ways,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ranges.len()
    }

    /// The positions in `targets` of the ways out of `block`.
    pub(super) fn ways(&self, block: BlockId) -> Range<usize> {
        self.first_ways[block]..self.first_ways[block + 1]
    }

    pub(super) fn last(&self, block: BlockId) -> Position {
        self.ranges[block].end - 1
    }
}
