//! Every place where a run of instructions occurs.

use std::str::FromStr;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

use super::{Command, Context, Error, Inputs, Keep, Plain, likely_meant};
use crate::class::{self, Chains, Flow, Instruction, Lines, Opcode, Operands};
use crate::report::{Report, Table};
use crate::scan::{Method, Operation};

/// The most instructions in a pattern.
pub const MAX_LENGTH: usize = 256;

/// Find every place where a run of instructions occurs
#[derive(Debug, Clone, clap::Args)]
#[command(after_long_help = "Examples:\n  jarscan search new,dup,invokespecial app.jar")]
pub struct Options {
    /// Mnemonics with commas between them: new,dup,invokespecial
    pub sequence: Pattern,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let is_mnemonic = |path: &&std::path::PathBuf| {
            !path.exists() && Step::parse(&path.to_string_lossy()).is_ok()
        };
        if let Some(path) = self.inputs.paths.first().filter(is_mnemonic) {
            return Err(Error::at(
                path,
                "no such file; put commas between the instructions",
            ));
        }
        let (_, mut found) = context.scan(&self.inputs, &Search(self.sequence.clone(), Plain))?;
        found.par_sort_unstable();
        let total = found.len() as u64;
        let table = Table::of("matches", found)
            .method_name(|found| &found.method)
            .text("descriptor", |found| found.method.descriptor().into())
            .detail(3)
            .integer("offset", |found| found.offset)
            .path("source", |found| {
                found.method.class.source(found.line).into()
            })
            .detail(1)
            .path("jar", |found| (&found.method.class.home.label).into())
            .detail(2);
        Ok(Report::new("Matching instructions", [table.build()]).count(total, "matches"))
    }
}

/// A run of instructions to look for.
#[derive(Debug, Clone)]
pub struct Pattern(Vec<Step>);

#[derive(Debug, Clone, Copy)]
struct Step {
    opcode: Opcode,
    /// `iinc_w` matches only a widened `iinc`; `iinc` matches both.
    only_wide: bool,
}

impl Step {
    fn all() -> impl Iterator<Item = (String, Self)> {
        let plain = Opcode::all().filter(|opcode| *opcode != Opcode::WIDE);
        let widened = Opcode::all()
            .filter(|opcode| matches!(opcode.operands(), Operands::Local | Operands::Increment));
        let plain = plain.map(|opcode| {
            (
                opcode.mnemonic().to_owned(),
                Self {
                    opcode,
                    only_wide: false,
                },
            )
        });
        plain.chain(widened.map(|opcode| {
            (
                format!("{}_w", opcode.mnemonic()),
                Self {
                    opcode,
                    only_wide: true,
                },
            )
        }))
    }

    fn parse(word: &str) -> Result<Self, Error> {
        match Self::all().find(|(name, _)| name == word) {
            Some((_, step))
                if matches!(
                    step.opcode.flow(),
                    Flow::Subroutine | Flow::SubroutineReturn
                ) =>
            {
                Err(Error::new(format_args!(
                    "'{word}' is part of no sequence; `jarscan opcodes` counts it"
                )))
            }
            Some((_, step)) => Ok(step),
            None if word == "wide" => Err(Error::new(
                "'wide' is a prefix; name the widened instruction, as in iinc_w or iload_w",
            )),
            None => {
                let hint = likely_meant(word, Self::all().map(|(name, _)| name))
                    .map_or("the sequence comes before the paths".to_owned(), |guess| {
                        format!("did you mean '{guess}'?")
                    });
                Err(Error::new(format_args!(
                    "'{word}' is not an instruction; {hint}"
                )))
            }
        }
    }

    #[inline]
    fn matches(&self, instruction: &Instruction) -> bool {
        instruction.opcode == self.opcode && (instruction.wide || !self.only_wide)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.to_lowercase();
        let words: Vec<_> = text
            .split([',', ' '])
            .filter(|word| !word.is_empty())
            .collect();
        if !(1..=MAX_LENGTH).contains(&words.len()) {
            return Err(Error::new(format_args!(
                "a sequence has 1 to {MAX_LENGTH} instructions"
            )));
        }
        words
            .into_iter()
            .map(Step::parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// One place where the pattern occurs.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match<M> {
    /// The method.
    pub method: Arc<M>,
    /// The offset of the first instruction.
    pub offset: u16,
    /// Its source line.
    pub line: Option<u16>,
}

/// Finds a pattern, and keeps a row of each method that has it.
#[derive(Debug)]
pub struct Search<K>(pub Pattern, pub K);

impl<K: Keep> Operation for Search<K> {
    type Tally = (Chains, Vec<Match<K::Row>>);

    #[inline]
    fn visit_method(
        &self,
        (chains, found): &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        let (steps, instructions) = (&self.0.0, method.instructions()?);
        let mut starts = (0..instructions.len())
            .filter(|&start| steps[0].matches(&instructions[start]))
            .peekable();
        if starts.peek().is_none() {
            return Ok(());
        }
        chains.link(&method.code, instructions)?;
        let mut starts = starts.filter(|&start| {
            let mut chain = chains.from(instructions, start);
            steps.iter().all(|step| {
                chain
                    .next()
                    .is_some_and(|instruction| step.matches(instruction))
            })
        });
        if let Some(first) = starts.next() {
            let (kept, lines) = (Arc::new(self.1.keep(method)), Lines::of(&method.code));
            let offsets = [first]
                .into_iter()
                .chain(starts)
                .map(|start| instructions[start].offset);
            found.extend(offsets.map(|offset| Match {
                method: Arc::clone(&kept),
                offset,
                line: lines.at(offset),
            }));
        }
        Ok(())
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        crate::scan::append(&mut into.1, from.1);
    }
}
