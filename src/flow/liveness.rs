//! Which local variables may still be read.
//!
//! Each block is summed up as the slots that it reads before writing them, and those that it leaves
//! alone. What is live at the entry of a block is then passed back along its incoming edges until
//! nothing grows. A last walk through each block gives the answer for each instruction.

use super::graph::Graph;
use super::units::{BlockId, Position};
use crate::class::{Code, Instruction};

/// A set of slots. All from the last on share a bit, and so count as live if any is read.
type Slots = u128;
const LAST: u16 = Slots::BITS as u16 - 1;

fn bit(slot: u16) -> Slots {
    1 << slot.min(LAST)
}

pub(crate) struct Liveness {
    /// The slots that are live before each instruction.
    before: Vec<Slots>,
}

impl Liveness {
    pub(super) fn new(code: &Code<'_>, instructions: &[Instruction], graph: &Graph) -> Self {
        let step_back = |live: Slots, at: Position| match code.local(&instructions[at]) {
            Some(local) if local.reads() => live | bit(local.slot),
            Some(local) if local.slot < LAST => live & !bit(local.slot),
            _ => live,
        };
        let walk_back =
            |block: BlockId, at_end: Slots| graph.span(block).rev().fold(at_end, step_back);
        let mut at_entry: Vec<Slots> = graph.blocks().map(|block| walk_back(block, 0)).collect();
        let let_through: Vec<Slots> = graph
            .blocks()
            .map(|block| walk_back(block, Slots::MAX))
            .collect();

        let mut waiting: Vec<BlockId> = graph.blocks().collect();
        while let Some(block) = waiting.pop() {
            for edge in graph.incoming(block) {
                // An exception may come before the block has written anything.
                let passed = if edge.is_exceptional {
                    at_entry[block]
                } else {
                    at_entry[block] & let_through[edge.from]
                };
                let grown = at_entry[edge.from] | passed;
                if grown != at_entry[edge.from] {
                    at_entry[edge.from] = grown;
                    waiting.push(edge.from);
                }
            }
        }

        let mut before = vec![0; instructions.len()];
        for block in graph.blocks() {
            let mut live = 0;
            for edge in graph.outgoing(block) {
                live |= at_entry[edge.to];
            }
            for at in graph.span(block).rev() {
                live = step_back(live, at);
                before[at] = live;
            }
        }
        Self { before }
    }

    pub(crate) fn is_live(&self, slot: u16, before: Position) -> bool {
        self.before
            .get(before)
            .is_some_and(|live| live & bit(slot) != 0)
    }
}
