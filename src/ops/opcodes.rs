//! How often each instruction occurs.

use std::cmp::Reverse;

use super::{Command, Context, Error, Inputs, counter};
use crate::class::{self, Opcode};
use crate::report::{Report, Table};
use crate::scan::{Method, Operation};

/// Count how often each instruction occurs
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let rows = context.scan(&self.inputs, &OpcodeCount)?.ranked();
        let total = counter::total(&rows);
        let table = Table::of("opcodes", rows)
            .text("opcode", |row| row.0.mnemonic().into())
            .integer("count", |row| row.1)
            .percent("percent", total, |row| row.1);
        Ok(Report::new("Instructions by frequency", [table.build()]).count(total, "instructions"))
    }
}

/// Counts instructions by opcode.
#[derive(Debug, Clone, Copy)]
pub struct OpcodeCount;

/// A count for each opcode.
#[derive(Debug)]
pub struct ByOpcode([u64; 256]);

impl Default for ByOpcode {
    fn default() -> Self {
        Self([0; 256])
    }
}

impl ByOpcode {
    /// The opcodes that occur, most frequent first, then by byte.
    pub fn ranked(&self) -> Vec<(Opcode, u64)> {
        let mut rows: Vec<_> = Opcode::all()
            .zip(self.0)
            .filter(|&(_, count)| count > 0)
            .collect();
        rows.sort_by_key(|&(_, count)| Reverse(count));
        rows
    }
}

impl Operation for OpcodeCount {
    type Tally = ByOpcode;

    #[inline]
    fn visit_method(&self, counts: &mut ByOpcode, method: &Method<'_>) -> Result<(), class::Error> {
        method
            .instructions()?
            .iter()
            .for_each(|instruction| counts.0[usize::from(instruction.opcode.byte())] += 1);
        Ok(())
    }

    fn merge(&self, into: &mut ByOpcode, from: ByOpcode) {
        into.0
            .iter_mut()
            .zip(from.0)
            .for_each(|(total, count)| *total += count);
    }
}
