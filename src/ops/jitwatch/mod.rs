//! The command line and the output of JITWatch's JarScan, translated onto our operations.

mod spelling;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::allocations::AllocationCount;
use super::calls::CallCount;
use super::freq_inline::{FreqInline, Selection};
use super::next_opcode::PairCount;
use super::opcodes::OpcodeCount;
use super::search::{Pattern, Search};
use super::sizes::SizeCount;
use super::{Command, Context, Error, Inputs, sequences};
use crate::class::{Opcode, descriptor};
use crate::report::{Report, Table};
use spelling::{AsDeclared, Declared, quoted};

/// JarScan's nine modes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Mode {
    MaxMethodSize,
    MethodLength,
    MethodSizeHisto,
    InstructionCount,
    InvokeCount,
    AllocationCount,
    SequenceCount,
    NextInstructionFreq,
    SequenceSearch,
}

/// JarScan's flags.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "JITWatch JarScan")]
#[group(id = "jitwatch")]
pub struct Flags {
    /// Do what JarScan does in this mode, and print its layout
    #[arg(long, ignore_case = true, hide_short_help = true)]
    pub mode: Option<Mode>,

    /// The size for maxMethodSize; the rows to keep in instructionCount, invokeCount, allocationCount
    /// and nextInstructionFreq
    #[arg(long, value_name = "N", requires = "mode", hide_short_help = true)]
    pub limit: Option<String>,

    /// The size for methodLength, or the instructions in a run for sequenceCount
    #[arg(long, value_name = "N", requires = "mode", hide_short_help = true)]
    pub length: Option<String>,

    /// The instructions for sequenceSearch
    #[arg(long, value_name = "LIST", requires = "mode", hide_short_help = true)]
    pub sequence: Option<Pattern>,
}

impl Flags {
    /// The command that the flags ask for, if they name a mode. Its one table holds finished lines.
    pub fn command(&self, inputs: &Inputs) -> Option<impl Command + use<>> {
        let mut inputs = inputs.clone();
        // JarScan takes each package as a plain prefix, so a.b also matches a.bc.
        inputs
            .filters
            .packages
            .retain(|package| !package.trim().is_empty());
        inputs
            .filters
            .packages
            .iter_mut()
            .for_each(|package| *package = package.replace('*', "") + "*");
        Some(JarScan {
            mode: self.mode?,
            flags: self.clone(),
            inputs,
        })
    }
}

struct JarScan {
    mode: Mode,
    flags: Flags,
    inputs: Inputs,
}

impl Command for JarScan {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let table = self.table(context)?;
        let count = table.rows() as u64;
        Ok(Report::new("JarScan", [table]).count(count, "rows"))
    }
}

fn positive(number: &Option<String>) -> Option<u32> {
    number.as_ref()?.parse().ok().filter(|&number| number > 0)
}

impl JarScan {
    fn table(&self, context: &mut Context) -> Result<Table, Error> {
        let (inputs, flags) = (&self.inputs, &self.flags);
        let required = |name, number| {
            positive(number).ok_or_else(|| {
                Error::new(format_args!("this mode needs --{name}=N, with N above 0"))
            })
        };
        let limit = positive(&flags.limit).map_or(usize::MAX, |limit| limit as usize);
        let lines: Vec<String> =
            match self.mode {
                Mode::MaxMethodSize => {
                    self.methods(context, required("limit", &flags.limit)?..=u32::MAX)?
                }
                Mode::MethodLength => required("length", &flags.length)
                    .and_then(|size| self.methods(context, size..=size))?,
                Mode::MethodSizeHisto => {
                    let mut sizes = context.scan(inputs, &SizeCount::default())?.counts();
                    sizes.sort_by_key(|&(_, count)| Reverse(count));
                    sizes
                        .iter()
                        .map(|(size, count)| format!("{size},{count}"))
                        .collect()
                }
                Mode::InstructionCount => {
                    let opcodes = context.scan(inputs, &OpcodeCount)?.ranked();
                    opcodes
                        .iter()
                        .take(limit)
                        .map(|(opcode, count)| format!("{},{count}", opcode.mnemonic()))
                        .collect()
                }
                Mode::InvokeCount => {
                    let calls = context.scan(inputs, &CallCount)?.ranked().into_iter().map(
                        |(call, count)| {
                            let parameters =
                                descriptor::parameters(&call.descriptor().decode(), ",");
                            (
                                call.0.opcode(),
                                format!(
                                    "{}.{}({parameters})",
                                    call.0.class(),
                                    call.method().decode()
                                ),
                                count,
                            )
                        },
                    );
                    by_opcode(calls, limit)
                }
                Mode::AllocationCount => {
                    let ranked = context.scan(inputs, &AllocationCount)?.ranked();
                    by_opcode(
                        ranked.iter().map(|(allocation, count)| {
                            (allocation.opcode(), allocation.class().to_owned(), *count)
                        }),
                        limit,
                    )
                }
                Mode::SequenceCount => {
                    let runs = sequences::count(
                        context,
                        inputs,
                        sequences::parse_length(flags.length.as_deref().unwrap_or_default())?,
                    )?;
                    let mut runs: Vec<_> = runs
                        .iter()
                        .map(|(run, count)| (Reverse(*count), run.to_string()))
                        .collect();
                    runs.par_sort_unstable();
                    runs.into_iter()
                        .map(|(count, run)| format!("{run},{}", count.0))
                        .collect()
                }
                Mode::NextInstructionFreq => {
                    let pairs = context.scan(inputs, &PairCount)?.ranked();
                    let kept = pairs
                        .chunk_by(|a, b| a.first == b.first)
                        .flat_map(|group| group.iter().take(limit));
                    kept.map(|pair| {
                        format!(
                            "{},{},{}",
                            pair.first.mnemonic(),
                            pair.next.mnemonic(),
                            pair.count
                        )
                    })
                    .collect()
                }
                Mode::SequenceSearch => return self.matches(context),
            };
        Ok(Table::of("lines", lines)
            .text("line", |line| line.into())
            .build())
    }

    /// There can be millions, so their lines are made as they are written.
    fn matches(&self, context: &mut Context) -> Result<Table, Error> {
        let pattern = self
            .flags
            .sequence
            .clone()
            .ok_or_else(|| Error::new("this mode needs --sequence=a,b,..."))?;
        let (_, mut found) = context.scan(&self.inputs, &Search(pattern, AsDeclared))?;
        // JarScan sorts offsets as text.
        found.par_sort_unstable_by(|a, b| {
            let offsets = || {
                itoa::Buffer::new()
                    .format(a.offset)
                    .cmp(itoa::Buffer::new().format(b.offset))
            };
            a.method
                .full_name
                .cmp(&b.method.full_name)
                .then_with(offsets)
        });
        Ok(Table::of("lines", found)
            .text("line", |found| {
                format!("{},{}", quoted(&found.method.full_name), found.offset).into()
            })
            .build())
    }

    fn methods(
        &self,
        context: &mut Context,
        sizes: RangeInclusive<u32>,
    ) -> Result<Vec<String>, Error> {
        let selection = Selection {
            sizes,
            include_clinit: false,
        };
        let mut methods: Vec<Declared> = context.scan(
            &self.inputs,
            &FreqInline {
                selection,
                top: None,
                keep: AsDeclared,
            },
        )?;
        methods.par_sort_by_cached_key(|method| {
            (
                Reverse(method.row.size()),
                method.full_name.clone(),
                method.line(),
            )
        });
        Ok(methods.par_iter().map(Declared::line).collect())
    }
}

/// Adds up equal texts, and keeps the `limit` most frequent for each opcode, in opcode order.
fn by_opcode(rows: impl Iterator<Item = (Opcode, String, u64)>, limit: usize) -> Vec<String> {
    let mut groups = BTreeMap::<Opcode, super::counter::Counter<String>>::new();
    rows.for_each(|(opcode, text, count)| groups.entry(opcode).or_default().add(text, count));
    let lines = groups.into_iter().flat_map(|(opcode, counts)| {
        let line = move |(text, count): (String, u64)| {
            format!("\"{}\",{},{count}", opcode.mnemonic(), quoted(&text))
        };
        counts.ranked().into_iter().take(limit).map(line)
    });
    lines.collect()
}
