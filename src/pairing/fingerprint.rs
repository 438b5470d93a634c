//! Recognises a method's code after a recompile has renamed it.
//!
//! Baseline files store these values, so what goes into them must never change.

use super::numbering::{is_numbered, unnumbered};
use crate::class::{Error, Opcode, Tag};
use crate::scan::{Class, Method};

/// Takes the fingerprints of one class's methods after another's.
#[derive(Default)]
pub(crate) struct Fingerprints {
    is_class_numbered: bool,
    scratch: Vec<u8>,
}

impl Fingerprints {
    pub fn start(&mut self, class: &Class<'_>) {
        self.is_class_numbered = is_numbered(class.file.name().0);
    }

    /// Only a method whose name a recompile can change has one.
    pub fn of(&mut self, method: &Method<'_>) -> Result<Option<u32>, Error> {
        (self.is_class_numbered || is_numbered(method.member.name().0))
            .then(|| checksum(method, ClassNames::Included, &mut self.scratch))
            .transpose()
    }

    /// A checksum that stays the same when this class or any other is renamed.
    pub fn shape(&mut self, method: &Method<'_>) -> Result<u32, Error> {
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
    for instruction in method.instructions()? {
        scratch.push(
            if instruction.opcode == Opcode::LDC_W {
                Opcode::LDC
            } else {
                instruction.opcode
            }
            .byte(),
        );
        if let Some(index) = code.constant(instruction) {
            let is_literal = (Opcode::LDC..=Opcode::LDC2_W).contains(&instruction.opcode);
            let pool = method.class.file.pool();
            // The descriptor would double the time, and hardly ever tells two lambdas apart.
            let [mut first, mut name, _descriptor] = pool.value(index)?;
            if class_names == ClassNames::LeftOut
                && !matches!(
                    pool.tag(index)?,
                    Tag::String | Tag::Integer | Tag::Float | Tag::Long | Tag::Double
                )
            {
                first = &[];
                name = without_class_name(name);
            }
            for part in [first, name].into_iter().filter(|part| !part.is_empty()) {
                scratch.extend_from_slice(&if is_literal {
                    part.into()
                } else {
                    unnumbered(part)
                });
            }
        }
        scratch.extend(code.local(instruction).map(|local| local.slot as u8));
        scratch.extend(
            code.number(instruction)
                .into_iter()
                .flat_map(i32::to_le_bytes),
        );
    }
    Ok(crc32fast::hash(scratch))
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
