//! The most allocated types.

use super::counter::{self, NameCounter, Names};
use super::{Command, Context, Error, Inputs};
use crate::class::{self, Opcode, Utf8, descriptor};
use crate::report::{Report, Table};
use crate::scan::{Method, Operation};

/// Count the places that allocate each type, by instruction
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let rows = ranked(context.scan(&self.inputs, &AllocationCount)?);
        let total = counter::total(&rows);
        let table = Table::of("allocations", rows)
            .text("opcode", |row| row.0.opcode().mnemonic().into())
            .path("type", |row| row.0.allocated_type().into())
            .integer("count", |row| row.1);
        Ok(Report::new("The most allocated types", [table.build()]).count(total, "allocations"))
    }
}

/// An allocating instruction with its operand.
#[derive(Debug)]
pub struct Allocation(Names);

impl Allocation {
    /// The instruction.
    pub fn opcode(&self) -> Opcode {
        self.0.opcode(1)
    }

    /// The type that the instruction names. For `newarray` and `anewarray` that is the element.
    pub fn operand(&self) -> String {
        self.0.get(0).dotted()
    }

    /// The type of the new object, as Java source spells it.
    pub fn allocated_type(&self) -> String {
        let mut spelled = descriptor::class_name(self.0.get(0));
        if matches!(self.opcode(), Opcode::NEWARRAY | Opcode::ANEWARRAY) {
            spelled.push_str("[]");
        }
        spelled
    }
}

/// The allocations with their numbers of places, most frequent first.
pub fn ranked(tally: NameCounter) -> Vec<(Allocation, u64)> {
    tally.counts.ranked().into_iter().map(|(names, count)| (Allocation(names), count)).collect()
}

/// Counts allocating instructions by type.
#[derive(Debug, Clone, Copy)]
pub struct AllocationCount;

impl Operation for AllocationCount {
    type Tally = NameCounter;

    #[inline]
    fn visit_method(&self, names: &mut NameCounter, method: &Method<'_>) -> Result<(), class::Error> {
        for instruction in method.instructions()? {
            let operand = match instruction.opcode {
                Opcode::NEWARRAY => Utf8(method.code.array_type(instruction)?.as_bytes()),
                Opcode::NEW | Opcode::ANEWARRAY | Opcode::MULTIANEWARRAY => {
                    method.class.file.pool().class(method.code.constant(instruction).unwrap_or(0))?
                }
                _ => continue,
            };
            names.add(&[operand, Utf8(&[instruction.opcode.byte()])], 1);
        }
        Ok(())
    }

    fn merge(&self, into: &mut NameCounter, from: NameCounter) {
        into.counts.merge(from.counts);
    }
}
