//! A run of instructions to look for, as people type it.

use std::str::FromStr;

use crate::class::{Flow, Instruction, Opcode, Operands};
use crate::typos::likely_meant;

/// The most instructions in a pattern.
const MAX_LENGTH: usize = 256;

/// A run of instructions to look for. It is parsed from mnemonics with commas between them: `new,dup`.
#[derive(Debug, Clone)]
pub struct Pattern {
    /// Never empty.
    steps: Vec<Step>,
}

/// Why a text is no [`Pattern`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadPattern(String);

impl Pattern {
    #[inline]
    pub(super) fn can_start_at(&self, instruction: &Instruction) -> bool {
        self.steps[0].matches(instruction)
    }

    /// Whether the chain starts with the whole pattern.
    #[inline]
    pub(super) fn matches<'a>(&self, mut chain: impl Iterator<Item = &'a Instruction>) -> bool {
        for step in &self.steps {
            match chain.next() {
                Some(instruction) if step.matches(instruction) => {}
                _ => return false,
            }
        }
        true
    }
}

impl FromStr for Pattern {
    type Err = BadPattern;

    fn from_str(text: &str) -> Result<Self, BadPattern> {
        let text = text.to_lowercase();
        let words: Vec<_> = text
            .split([',', ' '])
            .filter(|word| !word.is_empty())
            .collect();
        if !(1..=MAX_LENGTH).contains(&words.len()) {
            return Err(BadPattern(format!(
                "a sequence has 1 to {MAX_LENGTH} instructions"
            )));
        }
        let steps = words
            .into_iter()
            .map(Step::parse)
            .collect::<Result<_, _>>()?;
        Ok(Self { steps })
    }
}

/// Whether the word could be one step of a pattern.
pub(crate) fn is_mnemonic(word: &str) -> bool {
    Step::parse(word).is_ok()
}

#[derive(Debug, Clone, Copy)]
struct Step {
    opcode: Opcode,
    /// `iinc_w` matches only a widened `iinc`; `iinc` matches both.
    only_wide: bool,
}

impl Step {
    fn all() -> Vec<Self> {
        let mut steps = Vec::new();
        for opcode in Opcode::all() {
            if opcode != Opcode::WIDE {
                steps.push(Self {
                    opcode,
                    only_wide: false,
                });
            }
            if matches!(opcode.operands(), Operands::Local | Operands::Increment) {
                steps.push(Self {
                    opcode,
                    only_wide: true,
                });
            }
        }
        steps
    }

    fn name(&self) -> String {
        mnemonic(self.opcode, self.only_wide)
    }

    fn parse(word: &str) -> Result<Self, BadPattern> {
        if word == "wide" {
            return Err(BadPattern(
                "'wide' is a prefix; name the widened instruction, as in iinc_w or iload_w"
                    .to_owned(),
            ));
        }
        let all = Self::all();
        let Some(&step) = all.iter().find(|step| step.name() == word) else {
            let hint = match likely_meant(word, all.iter().map(Self::name)) {
                Some(guess) => format!("did you mean '{guess}'?"),
                None => "the sequence comes before the paths".to_owned(),
            };
            return Err(BadPattern(format!(
                "'{word}' is not an instruction; {hint}"
            )));
        };
        if matches!(
            step.opcode.flow(),
            Flow::Subroutine | Flow::SubroutineReturn
        ) {
            return Err(BadPattern(format!(
                "'{word}' is part of no sequence; `jarscan opcodes` counts it"
            )));
        }
        Ok(step)
    }

    #[inline]
    fn matches(&self, instruction: &Instruction) -> bool {
        instruction.opcode == self.opcode && (instruction.wide || !self.only_wide)
    }
}

/// `iinc`, or `iinc_w` behind the prefix `wide`.
pub(crate) fn mnemonic(opcode: Opcode, is_wide: bool) -> String {
    let suffix = if is_wide { "_w" } else { "" };
    [opcode.mnemonic(), suffix].concat()
}
