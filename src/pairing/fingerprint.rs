//! Recognises a method's code after a recompile has renamed it.
//!
//! Baseline files store these values, so what goes into them must never change.

use super::numbering::{is_numbered, unnumbered};
use crate::class::{Error, Opcode};
use crate::scan::Method;

/// A checksum of the instructions and their operands, for a method whose name a recompile can change.
///
/// It leaves out what also changes then: pool indexes, jump distances, and the numbers in names.
pub(crate) fn fingerprint(method: &Method<'_>, scratch: &mut Vec<u8>) -> Result<Option<u32>, Error> {
    if !is_numbered(method.member.name().0) && !is_numbered(method.class.file.name().0) {
        return Ok(None);
    }
    scratch.clear();
    let code = &method.code;
    for instruction in method.instructions()? {
        scratch.push(if instruction.opcode == Opcode::LDC_W { Opcode::LDC } else { instruction.opcode }.byte());
        if let Some(index) = code.constant(instruction) {
            let is_literal = (Opcode::LDC..=Opcode::LDC2_W).contains(&instruction.opcode);
            // The descriptor would double the time, and hardly ever tells two lambdas apart.
            for part in method.class.file.pool().value(index)?.into_iter().take(2).filter(|part| !part.is_empty()) {
                scratch.extend_from_slice(&if is_literal { part.into() } else { unnumbered(part) });
            }
        }
        scratch.extend(code.local(instruction).map(|local| local.slot as u8));
        scratch.extend(code.number(instruction).into_iter().flat_map(i32::to_le_bytes));
    }
    Ok(Some(crc32fast::hash(scratch)))
}
