//! What follows each instruction.

use std::cmp::Reverse;

use super::{Command, Context, Error, Inputs};
use crate::class::{self, Chains, Opcode};
use crate::report::{Report, Table};
use crate::scan::{Method, Operation};

/// Count what follows each instruction
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let rows = context.scan(&self.inputs, &PairCount)?.ranked();
        let total = rows.iter().map(|pair| pair.count).sum();
        let table = Table::of("next_opcode", rows)
            .text("opcode", |pair| pair.first.mnemonic().into())
            .text("next", |pair| pair.next.mnemonic().into())
            .integer("count", |pair| pair.count)
            .ratio_percent("percent", |pair| Some((pair.count, pair.after_first)));
        Ok(Report::new("What follows each instruction", [table.build()]).count(total, "pairs"))
    }
}

/// Two instructions that follow one another.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    /// The first.
    pub first: Opcode,
    /// The one after it.
    pub next: Opcode,
    /// How often.
    pub count: u64,
    /// How often anything follows `first`.
    pub after_first: u64,
}

/// Counts chains of two instructions.
#[derive(Debug, Clone, Copy)]
pub struct PairCount;

/// A count for each pair of opcodes.
#[derive(Debug)]
pub struct Pairs {
    chains: Chains,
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
    pub fn ranked(&self) -> Vec<Pair> {
        let pairs = Opcode::all().zip(&self.counts).flat_map(|(first, counts)| {
            let after_first = counts.iter().sum();
            Opcode::all().zip(counts).map(move |(next, &count)| Pair {
                first,
                next,
                count,
                after_first,
            })
        });
        let mut pairs: Vec<_> = pairs.filter(|pair| pair.count > 0).collect();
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
    fn visit_method(
        &self,
        Pairs { chains, counts }: &mut Pairs,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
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
        let totals = into.counts.as_flattened_mut().iter_mut();
        totals
            .zip(from.counts.as_flattened())
            .for_each(|(total, count)| *total += count);
    }
}
