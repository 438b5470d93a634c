//! Runs of instructions by frequency.
//!
//! A run starts at every instruction and follows its [chain](Chains). Its opcodes are the key of a hash table. The
//! key has a fixed width, so that it needs no allocation: one word for the usual lengths, which is faster, and four
//! words for the others.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::counter::{Counted, Counter};
use crate::class::{self, Chains, Instruction, Opcode};
use crate::scan::{Method, Operation};

/// The longest run that can be counted. Long before it, nearly every run is unique.
const MAX_LENGTH: usize = 32;

/// The longest run that fits in one word.
const SHORT_LENGTH: usize = 8;

/// A byte that is no opcode.
const PADDING: u8 = u8::MAX;

/// Runs of this length cannot be counted.
#[derive(Debug, thiserror::Error)]
#[error("--length must be within the limit of 1 to {MAX_LENGTH} instructions")]
pub(crate) struct BadLength;

/// Reads a number for [`RunCount::new`], which checks its range.
pub(crate) fn parse_length(text: &str) -> Result<usize, BadLength> {
    text.parse().map_err(|_| BadLength)
}

/// Opcodes in order, padded to `WIDTH`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run<const WIDTH: usize = MAX_LENGTH> {
    bytes: [u8; WIDTH],
}

impl<const WIDTH: usize> Run<WIDTH> {
    /// The first `length` instructions of the chain, if it has that many.
    #[inline]
    fn of<'a>(mut chain: impl Iterator<Item = &'a Instruction>, length: usize) -> Option<Self> {
        let mut bytes = [PADDING; WIDTH];
        for byte in bytes.iter_mut().take(length) {
            *byte = chain.next()?.opcode.byte();
        }
        Some(Self { bytes })
    }

    fn widened(self) -> Run {
        let mut bytes = [PADDING; MAX_LENGTH];
        bytes[..WIDTH].copy_from_slice(&self.bytes);
        Run { bytes }
    }
}

impl<const WIDTH: usize> Hash for Run<WIDTH> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (words, _) = self.bytes.as_chunks();
        for &word in words {
            hasher.write_u64(u64::from_le_bytes(word));
        }
    }
}

impl fmt::Display for Run {
    /// The mnemonics with commas between them, as `jarscan search` takes them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let opcodes = self.bytes.into_iter().map_while(Opcode::from_byte);
        let mnemonics: Vec<_> = opcodes.map(Opcode::mnemonic).collect();
        f.write_str(&mnemonics.join(","))
    }
}

/// Counts the runs of one length.
pub(crate) struct RunCount {
    length: usize,
}

impl RunCount {
    pub(crate) fn new(length: usize) -> Result<Self, BadLength> {
        if !(1..=MAX_LENGTH).contains(&length) {
            return Err(BadLength);
        }
        Ok(Self { length })
    }

    #[inline]
    fn count<const WIDTH: usize>(
        &self,
        chains: &Chains,
        instructions: &[Instruction],
        counter: &mut Counter<Run<WIDTH>>,
    ) {
        for start in 0..instructions.len() {
            if let Some(run) = Run::of(chains.from(instructions, start), self.length) {
                counter.add(run, 1);
            }
        }
    }
}

/// The runs seen so far. One scan fills only one of the counters.
#[derive(Default)]
pub(crate) struct Runs {
    chains: Chains,
    short: Counter<Run<SHORT_LENGTH>>,
    long: Counter<Run>,
}

impl Runs {
    /// Each run with its count, most frequent first, then by opcode.
    pub(crate) fn ranked(self) -> Vec<Counted<Run>> {
        let mut rows = self.long.ranked();
        let short = self.short.ranked().into_iter();
        rows.extend(short.map(|row| row.map(Run::widened)));
        rows
    }
}

impl Operation for RunCount {
    type Tally = Runs;

    #[inline]
    fn visit_method(&self, runs: &mut Runs, method: &Method<'_>) -> Result<(), class::Error> {
        let instructions = method.instructions()?;
        runs.chains.link(&method.code, instructions)?;
        if self.length <= SHORT_LENGTH {
            self.count(&runs.chains, instructions, &mut runs.short);
        } else {
            self.count(&runs.chains, instructions, &mut runs.long);
        }
        Ok(())
    }

    fn merge(&self, into: &mut Runs, from: Runs) {
        into.short.merge(from.short);
        into.long.merge(from.long);
    }
}
