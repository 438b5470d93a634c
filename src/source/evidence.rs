//! What a method's bytecode says about the text of its lines.

use std::collections::{BTreeMap, BTreeSet};

use crate::class::{self, Code, Instruction, LocalName, Opcode, Tag, Utf8};
use crate::scan::Method;

/// Members that compilers use where the source does not name them.
const IMPLIED: &str = "append toString valueOf iterator hasNext next close addSuppressed hashCode equals ordinal \
    getClass requireNonNull desiredAssertionStatus TYPE clone booleanValue byteValue charValue shortValue intValue \
    longValue floatValue doubleValue StringBuilder StringBuffer AssertionError MatchException \
    IncompatibleClassChangeError";

/// The classes that Kotlin and Scala call behind the scenes.
const RUNTIMES: [&str; 7] = [
    "kotlin/jvm/internal/",
    "scala/runtime/",
    "scala/Function",
    "scala/Tuple",
    "scala/Predef",
    "scala/MatchError",
    "scala/xml/",
];

/// The lines that have code, each with the words to expect on it.
#[derive(Default)]
pub(crate) struct Evidence {
    pub(super) lines: BTreeMap<usize, BTreeSet<Clue>>,
}

/// A word or an operator that may stand on a line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Clue {
    pub word: String,
    pub strength: Strength,
}

/// Where Java source must have the word of a clue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// Nowhere: the same code can be written without it.
    Possible,
    InStatement,
    /// A call has its own line, except with old compilers, which give it the first line of its statement.
    OnLine,
}

impl Evidence {
    /// `code` has each instruction with its line, and whether it was inlined from elsewhere.
    pub(crate) fn gather<'a>(
        method: &Method<'_>,
        code: impl Iterator<Item = (&'a Instruction, u16, bool)>,
    ) -> Self {
        let pool = method.class.file.pool();
        let body = &method.code;
        let mut locals = body.local_names();
        locals.sort_by_key(|local| (local.slot, local.start));
        let mut evidence = Self::default();
        let mut is_capturing = false;
        for (instruction, line, is_inlined) in code {
            let clues = evidence.lines.entry(line.into()).or_default();
            if is_inlined {
                continue;
            }
            // A damaged constant is only one clue less.
            if let Some(index) = body.constant(instruction) {
                clues.extend(constant(method, index, instruction.opcode).unwrap_or_default());
            }
            // The variables that an anonymous class captures are loaded on its first line, and named on later ones.
            match instruction.opcode {
                Opcode::NEW => is_capturing = creates_anonymous(method, instruction),
                Opcode::INVOKESPECIAL => is_capturing = false,
                _ => {}
            }
            if !is_capturing
                && let Some(local) = variable(&locals, body, instruction)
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
    fn new(word: &str, strength: Strength) -> Self {
        let word = word.to_owned();
        Self { word, strength }
    }

    fn weak(word: &str) -> Self {
        Self::new(word, Strength::Possible)
    }

    pub(super) fn is_firm(&self) -> bool {
        self.strength != Strength::Possible
    }
}

/// Whether a compiler may use this name of a class, or in a class, where the source does not.
fn is_implied(method: &Method<'_>, class: Utf8<'_>, name: &str) -> bool {
    // An enum makes and lists its constants there.
    let initializes_own =
        method.member.name().0 == b"<clinit>" && class == method.class.file.name();
    initializes_own
        || name.contains(['$', '<'])
        || IMPLIED.split(' ').any(|word| word == name)
        || RUNTIMES
            .iter()
            .any(|runtime| class.0.starts_with(runtime.as_bytes()))
}

/// The names and numbers in a text.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

fn constant(method: &Method<'_>, index: u16, opcode: Opcode) -> Result<Option<Clue>, class::Error> {
    let pool = method.class.file.pool();
    Ok(match pool.tag(index)? {
        tag @ (Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref) => {
            let member = pool.member(index)?;
            let name = member.name.decode();
            let strength = if is_implied(method, member.class, &name) {
                Strength::Possible
            } else if tag == Tag::Fieldref {
                Strength::InStatement
            } else {
                Strength::OnLine
            };
            Some(Clue::new(&name, strength))
        }
        Tag::Class if matches!(opcode, Opcode::NEW | Opcode::INSTANCEOF) => {
            let class = pool.class(index)?;
            let path = class.decode();
            let name = path.rsplit(['/', '$']).next().unwrap_or_default();
            // Local and anonymous classes are numbered.
            let is_named = name.starts_with(char::is_alphabetic) && !path.starts_with('[');
            if is_named && !is_implied(method, class, name) {
                Some(Clue::new(name, Strength::InStatement))
            } else {
                Some(Clue::weak(name))
            }
        }
        // The source may have the name of a constant in its place.
        Tag::String => {
            let text = String::from_utf8_lossy(pool.value(index)?[0]);
            words(&text).max_by_key(|word| word.len()).map(Clue::weak)
        }
        _ => None,
    })
}

fn creates_anonymous(method: &Method<'_>, new: &Instruction) -> bool {
    let class = method
        .code
        .constant(new)
        .and_then(|index| method.class.file.pool().class(index).ok());
    class.is_some_and(|name| {
        name.0
            .rsplit(|&byte| byte == b'$')
            .next()
            .is_some_and(|last| last.iter().all(u8::is_ascii_digit))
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
