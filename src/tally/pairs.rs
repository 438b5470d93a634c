//! What follows each instruction.

use std::cmp::Reverse;

use super::counter::add_each;
use crate::class::{self, Chains, Opcode};
use crate::scan::{Method, Operation};

/// Two instructions that follow one another.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    pub first: Opcode,
    pub next: Opcode,
    pub count: u64,
    /// How often anything follows `first`.
    pub after_first: u64,
}

/// Counts chains of two instructions.
pub(crate) struct PairCount;

/// A count for each pair of opcodes.
pub(crate) struct Pairs {
    chains: Chains,
    /// By the first opcode, then by the next.
    counts: Vec<[u64; Opcode::COUNT]>,
}

impl Default for Pairs {
    fn default() -> Self {
        Self {
            chains: Chains::default(),
            counts: vec![[0; Opcode::COUNT]; Opcode::COUNT],
        }
    }
}

impl Pairs {
    /// The pairs that occur: by the first's mnemonic, then most frequent first, then by the next's mnemonic.
    pub(crate) fn ranked(&self) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (first, counts) in Opcode::all().zip(&self.counts) {
            let after_first = counts.iter().sum();
            for (next, &count) in Opcode::all().zip(counts) {
                if count > 0 {
                    pairs.push(Pair {
                        first,
                        next,
                        count,
                        after_first,
                    });
                }
            }
        }
        pairs.sort_by_key(|pair| {
            (
                pair.first.mnemonic(),
                Reverse(pair.count),
                pair.next.mnemonic(),
            )
        });
        pairs
    }
}

impl Operation for PairCount {
    type Tally = Pairs;

    #[inline]
    fn visit_method(&self, pairs: &mut Pairs, method: &Method<'_>) -> Result<(), class::Error> {
        let Pairs { chains, counts } = pairs;
        let instructions = method.instructions()?;
        chains.link(&method.code, instructions)?;
        for start in 0..instructions.len() {
            let mut chain = chains
                .from(instructions, start)
                .map(|instruction| usize::from(instruction.opcode.byte()));
            if let (Some(first), Some(next)) = (chain.next(), chain.next()) {
                counts[first][next] += 1;
            }
        }
        Ok(())
    }

    fn merge(&self, into: &mut Pairs, from: Pairs) {
        add_each(into.counts.as_flattened_mut(), from.counts.as_flattened());
    }
}
