//! The most allocated types.

use super::counter::{self, Reference, ReferenceCounter};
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
        let rows = context.scan(&self.inputs, &AllocationCount)?.ranked();
        let total = counter::total(&rows);
        let table = Table::of("allocations", rows)
            .text("opcode", |row| row.0.opcode().mnemonic().into())
            .path("type", |row| allocated_type(&row.0).into())
            .integer("count", |row| row.1);
        Ok(Report::new("The most allocated types", [table.build()]).count(total, "allocations"))
    }
}

/// The type of the new object, as Java source spells it. Two of the instructions name only its elements.
fn allocated_type(allocation: &Reference) -> String {
    let names_element = matches!(allocation.opcode(), Opcode::NEWARRAY | Opcode::ANEWARRAY);
    descriptor::class_name(allocation.class()) + if names_element { "[]" } else { "" }
}

/// Counts allocating instructions by type.
#[derive(Debug, Clone, Copy)]
pub struct AllocationCount;

impl Operation for AllocationCount {
    type Tally = ReferenceCounter;

    #[inline]
    fn visit_method(
        &self,
        names: &mut ReferenceCounter,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        for instruction in method.instructions()? {
            let operand = match instruction.opcode {
                Opcode::NEWARRAY => Utf8(method.code.array_type(instruction)?.as_bytes()),
                Opcode::NEW | Opcode::ANEWARRAY | Opcode::MULTIANEWARRAY => method
                    .class
                    .file
                    .pool()
                    .class(method.code.constant(instruction).unwrap_or(0))?,
                _ => continue,
            };
            names.add(instruction.opcode, operand, &[], 1);
        }
        Ok(())
    }

    fn merge(&self, into: &mut ReferenceCounter, from: ReferenceCounter) {
        into.merge(from);
    }
}
