//! Which local variables may still be read.

use super::graph::Graph;
use crate::class::{Code, Instruction};

/// A set of slots. All from the last on share a bit, and so count as live if any is read.
type Slots = u128;
const LAST: u16 = Slots::BITS as u16 - 1;

fn bit(slot: u16) -> Slots {
    1 << slot.min(LAST)
}

pub(super) struct Liveness {
    /// The slots that are live before each instruction.
    before: Vec<Slots>,
}

impl Liveness {
    pub fn new(code: &Code<'_>, instructions: &[Instruction], graph: &Graph) -> Self {
        let step_back = |live: Slots, at: usize| match code.local(&instructions[at]) {
            Some(local) if local.reads() => live | bit(local.slot),
            Some(local) if local.slot < LAST => live & !bit(local.slot),
            _ => live,
        };
        // What each block reads before it writes, and what it lets through.
        let effects: Vec<_> = graph
            .blocks()
            .map(|block| {
                [0, Slots::MAX].map(|after| graph.span(block).rev().fold(after, step_back))
            })
            .collect();

        let mut at_entry: Vec<Slots> = effects.iter().map(|[read, _]| *read).collect();
        let mut waiting: Vec<usize> = graph.blocks().collect();
        while let Some(block) = waiting.pop() {
            for edge in graph.incoming(block) {
                let passed = if edge.is_exceptional {
                    Slots::MAX
                } else {
                    effects[edge.from][1]
                };
                let grown = at_entry[edge.from] | at_entry[block] & passed;
                if std::mem::replace(&mut at_entry[edge.from], grown) != grown {
                    waiting.push(edge.from);
                }
            }
        }

        let mut before = vec![0; instructions.len()];
        for block in graph.blocks() {
            let mut live = graph
                .outgoing(block)
                .iter()
                .fold(0, |live, edge| live | at_entry[edge.to]);
            for at in graph.span(block).rev() {
                live = step_back(live, at);
                before[at] = live;
            }
        }
        Self { before }
    }

    pub fn is_live(&self, slot: u16, before: usize) -> bool {
        self.before
            .get(before)
            .is_some_and(|live| live & bit(slot) != 0)
    }
}
