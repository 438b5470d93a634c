//! Allocating instructions by type.

use super::reference::{Reference, ReferenceCounter};
use crate::class::{self, Opcode, Utf8, descriptor};
use crate::scan::{Method, Operation};

/// Counts allocating instructions by the type that they name.
pub(crate) struct AllocationCount;

impl Operation for AllocationCount {
    type Tally = ReferenceCounter;

    #[inline]
    fn visit_method(
        &self,
        allocations: &mut ReferenceCounter,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        for instruction in method.instructions()? {
            let named_type = match instruction.opcode {
                Opcode::NEWARRAY => Utf8(method.code.array_type(instruction)?.as_bytes()),
                Opcode::NEW | Opcode::ANEWARRAY | Opcode::MULTIANEWARRAY => {
                    let index = method.code.constant(instruction).unwrap_or(0);
                    method.class.file.pool().class(index)?
                }
                _ => continue,
            };
            allocations.add(instruction.opcode, named_type, &[], 1);
        }
        Ok(())
    }

    fn merge(&self, into: &mut ReferenceCounter, from: ReferenceCounter) {
        into.merge(from);
    }
}

/// The type of the new object, as Java source spells it. Two of the instructions name only its elements.
pub(crate) fn allocated_type(allocation: &Reference) -> String {
    let mut name = descriptor::class_name(allocation.class());
    if matches!(allocation.opcode(), Opcode::NEWARRAY | Opcode::ANEWARRAY) {
        name.push_str("[]");
    }
    name
}
