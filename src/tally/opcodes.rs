//! Instructions by opcode.

use std::cmp::Reverse;

use super::counter::{Counted, add_each};
use crate::class::{self, Opcode};
use crate::scan::{Method, Operation};

/// Counts instructions by opcode.
pub(crate) struct OpcodeCount;

/// A count for each opcode.
pub(crate) struct Opcodes {
    /// Any byte is an index, so counting needs no bounds check.
    counts: [u64; 256],
}

impl Default for Opcodes {
    fn default() -> Self {
        Self { counts: [0; 256] }
    }
}

impl Opcodes {
    /// The opcodes that occur, most frequent first, then by byte.
    pub(crate) fn ranked(&self) -> Vec<Counted<Opcode>> {
        let mut rows = Vec::new();
        for (item, count) in Opcode::all().zip(self.counts) {
            if count > 0 {
                rows.push(Counted { item, count });
            }
        }
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }
}

impl Operation for OpcodeCount {
    type Tally = Opcodes;

    #[inline]
    fn visit_method(&self, opcodes: &mut Opcodes, method: &Method<'_>) -> Result<(), class::Error> {
        for instruction in method.instructions()? {
            opcodes.counts[usize::from(instruction.opcode.byte())] += 1;
        }
        Ok(())
    }

    fn merge(&self, into: &mut Opcodes, from: Opcodes) {
        add_each(&mut into.counts, &from.counts);
    }
}
