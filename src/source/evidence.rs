//! What a method's bytecode says about the text of its lines.

use std::collections::{BTreeMap, BTreeSet};

use crate::class::{self, Code, Instruction, LocalName, Opcode, Pool, Tag};

/// Members that compilers use where the source does not name them.
const IMPLIED: &str = "append toString valueOf iterator hasNext next close addSuppressed hashCode equals ordinal \
    getClass requireNonNull desiredAssertionStatus TYPE clone booleanValue byteValue charValue shortValue intValue \
    longValue floatValue doubleValue StringBuilder StringBuffer AssertionError MatchException \
    IncompatibleClassChangeError";

/// The lines that have code, each with the words to expect on it.
#[derive(Default)]
pub(crate) struct Evidence {
    pub(super) lines: BTreeMap<usize, BTreeSet<Clue>>,
}

/// A word or an operator that may stand on a line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Clue {
    pub word: String,
    /// Whether Java source cannot give this code without the word.
    pub is_firm: bool,
}

impl Evidence {
    /// `code` has each instruction with its line, and whether it was inlined from elsewhere.
    pub(crate) fn gather<'a>(
        pool: &Pool<'_>,
        body: &Code<'_>,
        code: impl Iterator<Item = (&'a Instruction, u16, bool)>,
    ) -> Self {
        let mut locals = body.local_names();
        locals.sort_by_key(|local| (local.slot, local.start));
        let mut evidence = Self::default();
        for (instruction, line, is_inlined) in code {
            let clues = evidence.lines.entry(line.into()).or_default();
            if is_inlined {
                continue;
            }
            // A damaged constant is only one clue less.
            if let Some(index) = body.constant(instruction) {
                clues.extend(constant(pool, index, instruction.opcode).unwrap_or_default());
            }
            if let Some(local) = variable(&locals, body, instruction)
                && let Ok(name) = pool.utf8(local.name)
                && name.0 != b"this"
            {
                clues.insert(Clue::weak(&name.decode()));
            }
            clues.extend(operator(instruction.opcode).map(Clue::weak));
            if matches!(instruction.opcode, Opcode::BIPUSH | Opcode::SIPUSH)
                && let Some(number) = body.number(instruction)
            {
                clues.insert(Clue::weak(&number.unsigned_abs().to_string()));
            }
        }
        evidence
    }

    pub(super) fn has_code(&self, line: usize) -> bool {
        self.lines.contains_key(&line)
    }
}

impl Clue {
    fn weak(word: &str) -> Self {
        Self {
            word: word.to_owned(),
            is_firm: false,
        }
    }

    fn name(name: &str) -> Self {
        let is_implied = name.contains(['$', '<']) || IMPLIED.split(' ').any(|word| word == name);
        Self {
            word: name.to_owned(),
            is_firm: !is_implied,
        }
    }
}

/// The names and numbers in a text.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

fn constant(pool: &Pool<'_>, index: u16, opcode: Opcode) -> Result<Option<Clue>, class::Error> {
    Ok(match pool.tag(index)? {
        Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref => {
            Some(Clue::name(&pool.member(index)?.name.decode()))
        }
        Tag::Class if matches!(opcode, Opcode::NEW | Opcode::INSTANCEOF) => {
            let class = pool.class(index)?.decode();
            // Local and anonymous classes are numbered.
            let name = class.rsplit(['/', '$']).next();
            name.filter(|name| name.starts_with(char::is_alphabetic))
                .map(Clue::name)
        }
        // The source may have the name of a constant in its place.
        Tag::String => {
            let text = String::from_utf8_lossy(pool.value(index)?[0]);
            words(&text).max_by_key(|word| word.len()).map(Clue::weak)
        }
        _ => None,
    })
}

/// The variable that an instruction reads or writes. `locals` are sorted by slot and start.
fn variable(locals: &[LocalName], body: &Code<'_>, instruction: &Instruction) -> Option<LocalName> {
    let slot = body.local(instruction)?.slot;
    // A variable's range starts after its first store.
    let next = instruction
        .offset
        .saturating_add(instruction.opcode.length().into());
    let after = locals.partition_point(|local| (local.slot, local.start) <= (slot, next));
    let local = *locals.get(after.checked_sub(1)?)?;
    let is_live = local.slot == slot && next - local.start <= local.length;
    is_live.then_some(local)
}

/// The keyword, or the first character of the operator, that an opcode usually comes from.
fn operator(opcode: Opcode) -> Option<&'static str> {
    // The first letter of a mnemonic is the type.
    Some(match opcode.mnemonic().get(1..)? {
        "add" => "+",
        "sub" | "neg" => "-",
        "mul" => "*",
        "div" => "/",
        "rem" => "%",
        "shl" => "<",
        "shr" | "ushr" => ">",
        "and" => "&",
        "or" => "|",
        "xor" => "^",
        "aload" | "astore" => "[",
        "return" => "return",
        "throw" => "throw",
        _ => return None,
    })
}
