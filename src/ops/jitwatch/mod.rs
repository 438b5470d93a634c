//! The command line and the output of JITWatch's JarScan, translated onto our operations.

mod lines;
mod spelling;

use std::ops::RangeInclusive;

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Report, Table};
use crate::scan::Initializers;
use crate::tally::allocations::AllocationCount;
use crate::tally::big_methods::FreqInline;
use crate::tally::calls::CallCount;
use crate::tally::opcodes::OpcodeCount;
use crate::tally::pairs::PairCount;
use crate::tally::pattern::Pattern;
use crate::tally::search::Search;
use crate::tally::selection::Selection;
use crate::tally::sequences::{RunCount, parse_length};
use crate::tally::sizes::SizeCount;
use spelling::AsDeclared;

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
        let mode = self.mode?;
        let mut inputs = inputs.clone();
        let packages = &mut inputs.filters.packages;
        packages.retain(|package| !package.trim().is_empty());
        // JarScan takes each package as a plain prefix, so a.b also matches a.bc.
        for package in packages {
            *package = package.replace('*', "") + "*";
        }
        Some(JarScan {
            mode,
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
    fn empty_report(&self) -> Report {
        report(lines::table(Vec::new()))
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        Ok(report(self.table(context)?))
    }
}

fn report(table: Table) -> Report {
    let count = table.rows() as u64;
    Report::new("JarScan", [table]).count(count, "rows")
}

impl JarScan {
    fn table(&self, context: &mut Context) -> Result<Table, Error> {
        let Self {
            mode,
            flags,
            inputs,
        } = self;
        let most_rows = positive(flags.limit.as_deref()).map_or(usize::MAX, |limit| limit as usize);
        let table = match mode {
            Mode::MaxMethodSize => {
                let size = required("limit", flags.limit.as_deref())?;
                lines::methods(context.scan(inputs, &methods_of(size..=u32::MAX))?)
            }
            Mode::MethodLength => {
                let size = required("length", flags.length.as_deref())?;
                lines::methods(context.scan(inputs, &methods_of(size..=size))?)
            }
            Mode::MethodSizeHisto => lines::sizes(&context.scan(inputs, &SizeCount::default())?),
            Mode::InstructionCount => {
                lines::opcodes(&context.scan(inputs, &OpcodeCount)?, most_rows)
            }
            Mode::InvokeCount => lines::calls(context.scan(inputs, &CallCount)?, most_rows),
            Mode::AllocationCount => {
                lines::allocations(context.scan(inputs, &AllocationCount)?, most_rows)
            }
            Mode::SequenceCount => {
                let length = parse_length(flags.length.as_deref().unwrap_or_default());
                let run_count = length.and_then(RunCount::new).map_err(Error::new)?;
                lines::runs(context.scan(inputs, &run_count)?)
            }
            Mode::NextInstructionFreq => {
                lines::pairs(&context.scan(inputs, &PairCount)?, most_rows)
            }
            Mode::SequenceSearch => {
                let Some(pattern) = &flags.sequence else {
                    return Err(Error::new("this mode needs --sequence=a,b,..."));
                };
                let search = Search {
                    pattern,
                    make_row: AsDeclared,
                };
                lines::matches(context.scan(inputs, &search)?.matches)
            }
        };
        Ok(table)
    }
}

fn methods_of(sizes: RangeInclusive<u32>) -> FreqInline<AsDeclared> {
    FreqInline {
        selection: Selection {
            sizes,
            initializers: Initializers::LeftOut,
        },
        top: None,
        make_row: AsDeclared,
    }
}

/// Any other value counts as none.
fn positive(value: Option<&str>) -> Option<u32> {
    value?.parse().ok().filter(|&number| number > 0)
}

fn required(flag: &str, value: Option<&str>) -> Result<u32, Error> {
    positive(value)
        .ok_or_else(|| Error::new(format_args!("this mode needs --{flag}=N, with N above 0")))
}
