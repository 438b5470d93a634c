//! Recognises a method's code after a recompile has renamed it.
//!
//! Baseline files store these values, so what goes into them must never change.

use super::numbering::{is_numbered, unnumbered};
use crate::class::{Error, Opcode, Pool, Tag};
use crate::scan::{Class, Method};

/// Takes the fingerprints of one class's methods after another's.
#[derive(Default)]
pub(crate) struct Fingerprints {
    is_class_numbered: bool,
    scratch: Vec<u8>,
}

impl Fingerprints {
    pub(crate) fn start(&mut self, class: &Class<'_>) {
        self.is_class_numbered = is_numbered(class.file.name().0);
    }

    /// Only a method whose name a recompile can change has one.
    pub(crate) fn of(&mut self, method: &Method<'_>) -> Result<Option<u32>, Error> {
        if !self.is_class_numbered && !is_numbered(method.member.name().0) {
            return Ok(None);
        }
        let fingerprint = checksum(method, ClassNames::Included, &mut self.scratch)?;
        Ok(Some(fingerprint))
    }

    /// A checksum that stays the same when this class or any other is renamed.
    pub(crate) fn shape(&mut self, method: &Method<'_>) -> Result<u32, Error> {
        checksum(method, ClassNames::LeftOut, &mut self.scratch)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ClassNames {
    Included,
    LeftOut,
}

/// Compilers put class names into the names of some members: javac and Eclipse for a switch on an enum,
/// and Scala for a private member that another class uses, as in `com$acme$Parser$$next`.
pub(super) fn without_class_name(member: &[u8]) -> &[u8] {
    for prefix in [&b"$SwitchMap$"[..], b"$SWITCH_TABLE$"] {
        if member.starts_with(prefix) {
            return prefix;
        }
    }
    memchr::memmem::rfind(member, b"$$").map_or(member, |at| &member[at..])
}

/// Covers the instructions and their operands, but not what a recompile changes: pool indexes, jump
/// distances, and the numbers in names.
fn checksum(
    method: &Method<'_>,
    class_names: ClassNames,
    scratch: &mut Vec<u8>,
) -> Result<u32, Error> {
    scratch.clear();
    let code = &method.code;
    let pool = method.class.file.pool();
    for instruction in method.instructions()? {
        // Which of the two a compiler picks depends on the pool index.
        let opcode = if instruction.opcode == Opcode::LDC_W {
            Opcode::LDC
        } else {
            instruction.opcode
        };
        scratch.push(opcode.byte());
        if let Some(index) = code.constant(instruction) {
            let is_literal = (Opcode::LDC..=Opcode::LDC2_W).contains(&opcode);
            for part in constant_parts(pool, index, class_names)? {
                if is_literal || part.is_empty() {
                    scratch.extend_from_slice(part);
                } else {
                    scratch.extend_from_slice(&unnumbered(part));
                }
            }
        }
        if let Some(local) = code.local(instruction) {
            scratch.push(local.slot as u8);
        }
        if let Some(number) = code.number(instruction) {
            scratch.extend_from_slice(&number.to_le_bytes());
        }
    }
    Ok(crc32fast::hash(scratch))
}

/// A constant's value or class, and its member's name. Either may be empty.
#[inline]
fn constant_parts<'a>(
    pool: &Pool<'a>,
    index: u16,
    class_names: ClassNames,
) -> Result<[&'a [u8]; 2], Error> {
    // The descriptor would double the time, and hardly ever tells two lambdas apart.
    let [value_or_class, name, _descriptor] = pool.value(index)?;
    if class_names == ClassNames::Included {
        return Ok([value_or_class, name]);
    }
    match pool.tag(index)? {
        Tag::String | Tag::Integer | Tag::Float | Tag::Long | Tag::Double => {
            Ok([value_or_class, name])
        }
        _ => Ok([&[], without_class_name(name)]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moved_class_leaves_no_trace_in_the_names_of_members() {
        let are_alike =
            |a: &str, b: &str| without_class_name(a.as_bytes()) == without_class_name(b.as_bytes());
        assert!(are_alike("$SwitchMap$a$Color", "$SwitchMap$b$Color"));
        assert!(are_alike("$SWITCH_TABLE$a$Color", "$SWITCH_TABLE$b$Color"));
        assert!(are_alike("a$Parser$$next", "b$Reader$$next"));
        assert!(!are_alike("a$Parser$$next", "a$Parser$$peek"));
    }
}
