//! The most common runs of instructions.

use std::hash::{Hash, Hasher};

use super::counter::{self, Counter};
use super::{Command, Context, Error, Inputs};
use crate::class::{self, Chains, Opcode};
use crate::report::{Report, Table};
use crate::scan::{Method, Operation};

/// The longest run that can be counted. Long before it, nearly every run is unique.
pub const MAX_LENGTH: usize = 32;

/// Count the runs of N instructions
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// How many instructions make a run, up to 32
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = parse_length)]
    pub length: usize,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let rows = count(context, &self.inputs, self.length)?;
        let (total, distinct) = (counter::total(&rows), rows.len() as u64);
        let table = Table::of("sequences", rows)
            .text("sequence", |row| row.0.to_string().into())
            .integer("count", |row| row.1)
            .percent("percent", total, |row| row.1);
        let title = format!("The most common runs of {} instructions", self.length);
        Ok(Report::new(title, [table.build()])
            .count(total, "runs")
            .count(distinct, "distinct"))
    }
}

/// Opcodes in order, padded to `WIDTH` with a byte that is no opcode.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run<const WIDTH: usize = MAX_LENGTH>([u8; WIDTH]);

const PADDING: u8 = u8::MAX;

impl<const WIDTH: usize> Hash for Run<WIDTH> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0
            .as_chunks()
            .0
            .iter()
            .for_each(|&word| hasher.write_u64(u64::from_le_bytes(word)));
    }
}

impl Run {
    /// The opcodes.
    pub fn opcodes(&self) -> impl Iterator<Item = Opcode> {
        self.0.into_iter().map_while(Opcode::from_byte)
    }
}

impl std::fmt::Display for Run {
    /// The mnemonics with commas between them, as `jarscan search` takes them.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(
            &self
                .opcodes()
                .map(Opcode::mnemonic)
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}

/// Each run of `length` instructions with its count, most frequent first, then by opcode.
pub(super) fn count(
    context: &mut Context,
    inputs: &Inputs,
    length: usize,
) -> Result<Vec<(Run, u64)>, Error> {
    match length {
        // A key of one word makes the usual lengths faster.
        1..=8 => count_as::<8>(context, inputs, length),
        9..=MAX_LENGTH => count_as::<MAX_LENGTH>(context, inputs, length),
        _ => Err(bad_length()),
    }
}

pub(super) fn parse_length(text: &str) -> Result<usize, Error> {
    text.parse().map_err(|_| bad_length())
}

fn bad_length() -> Error {
    Error::new(format_args!(
        "--length must be within the limit of 1 to {MAX_LENGTH} instructions"
    ))
}

fn count_as<const WIDTH: usize>(
    context: &mut Context,
    inputs: &Inputs,
    length: usize,
) -> Result<Vec<(Run, u64)>, Error> {
    let (_, counts) = context.scan(inputs, &RunCount::<WIDTH> { length })?;
    let widen = |run: Run<WIDTH>| {
        Run(std::array::from_fn(|at| {
            run.0.get(at).copied().unwrap_or(PADDING)
        }))
    };
    Ok(counts
        .ranked()
        .into_iter()
        .map(|(run, count)| (widen(run), count))
        .collect())
}

struct RunCount<const WIDTH: usize> {
    length: usize,
}

impl<const WIDTH: usize> Operation for RunCount<WIDTH> {
    type Tally = (Chains, Counter<Run<WIDTH>>);

    #[inline]
    fn visit_method(
        &self,
        (chains, counts): &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        let instructions = method.instructions()?;
        chains.link(&method.code, instructions)?;
        for start in 0..instructions.len() {
            let mut run = [PADDING; WIDTH];
            let filled = run
                .iter_mut()
                .take(self.length)
                .zip(chains.from(instructions, start));
            if filled
                .map(|(byte, instruction)| *byte = instruction.opcode.byte())
                .count()
                == self.length
            {
                counts.add(Run(run), 1);
            }
        }
        Ok(())
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        into.1.merge(from.1);
    }
}
