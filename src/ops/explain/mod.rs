//! Why one method is too big, and how to shrink it.

mod nearest;
mod search;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Command, Context, Error, Inputs, MethodRow, freq_inline};
use crate::advice::{Breakdown, Plan, Purpose};
use crate::class::{self, Instruction, descriptor};
use crate::hotspot::{FREQ_INLINE_SIZE, Verdict};
use crate::report::{Report, Table, TableBuilder};
use crate::scan::{Method, Query};

/// Say why a method is too big, and what to move out of it
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "Tables: summary, breakdown, suggestions, lines, instructions.\n\n\
    Examples:\n  jarscan explain PoolChunk.allocate lib/"
)]
pub struct Options {
    /// Class.method, or a line that names it from a profiler, a log, a stack trace or a report
    pub method: Query,

    /// The size to get within
    #[arg(long, value_name = "N", default_value_t = FREQ_INLINE_SIZE)]
    pub freq_inline: u32,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let mut found = search::find(self, context)?;
        found.sort_unstable_by(|a, b| {
            freq_inline::rank(&a.method).cmp(&freq_inline::rank(&b.method))
        });
        let (found, limit): (Vec<_>, _) =
            (found.into_iter().map(Arc::new).collect(), self.freq_inline);
        let summary = freq_inline::columns(Table::of("summary", found.clone()), limit, |found| {
            &found.method
        })
        .method_details(|found| &found.method)
        .integer("size_after", |found| found.plan.size_after);
        let tables = [
            summary.build(),
            breakdown(&found),
            suggestions(&found),
            lines(&found),
            instructions(&found),
        ];
        let mut report =
            Report::new("Why the method is this big", tables).count(found.len() as u64, "methods");
        report.companions = 2;
        report.digest = found
            .iter()
            .map(|found| found.diagnosis(limit))
            .collect::<Vec<_>>()
            .join(&String::new());
        Ok(report)
    }
}

/// All that is said about one method.
struct Explained {
    method: MethodRow,
    breakdown: Option<Breakdown>,
    plan: Plan,
    listing: Vec<Listed>,
}

#[derive(Clone)]
struct Listed {
    instruction: Instruction,
    operands: String,
    length: u32,
    purpose: Option<Purpose>,
    line: Option<u16>,
}

impl Explained {
    fn new(method: &Method<'_>, limit: u32) -> Result<Self, class::Error> {
        let analysis = method.instructions().and_then(|instructions| {
            crate::advice::Analysis::new(&method.member, method.code, instructions)
        })?;
        let mut listing = Vec::new();
        for (instruction, (length, purpose, line)) in
            method.instructions()?.iter().zip(analysis.instructions())
        {
            let operands = method.code.describe(instruction)?;
            listing.push(Listed {
                instruction: *instruction,
                operands,
                length,
                purpose,
                line,
            });
        }
        // No size is too big for a forced method, so there is nothing to suggest.
        let plan = analysis.plan(if method.is_forced_inline() {
            limit.max(method.code.size())
        } else {
            limit
        });
        Ok(Self {
            method: MethodRow::new(method),
            breakdown: analysis.breakdown(),
            plan,
            listing,
        })
    }

    /// The purposes that occur, with their bytes, largest first.
    fn purposes(&self) -> Vec<(Purpose, u32)> {
        let Some(breakdown) = self.breakdown else {
            return Vec::new();
        };
        let mut purposes: Vec<_> = Purpose::ALL
            .map(|purpose| (purpose, breakdown.of(purpose)))
            .into();
        purposes.retain(|&(_, bytes)| bytes > 0);
        purposes.sort_by_key(|&(_, bytes)| Reverse(bytes));
        purposes
    }

    fn diagnosis(&self, limit: u32) -> Vec<String> {
        let (method, size) = (&self.method, self.method.size());
        let standing = match method.verdict(limit) {
            Verdict::Forced => {
                "inlined whatever its size: the JDK marks it @ForceInline".to_owned()
            }
            Verdict::Fits => format!("{} under the limit of {limit}", limit - size),
            Verdict::AtLimit => {
                "exactly at the limit: inlined, but not with one more byte".to_owned()
            }
            Verdict::TooBig => format!(
                "{} over the limit of {limit}: too big to inline",
                size - limit
            ),
            Verdict::Huge => "huge: too big to be compiled at all".to_owned(),
        };
        let place = method
            .source()
            .into_iter()
            .chain([method.class.home.label.clone()])
            .collect::<Vec<_>>()
            .join(" in ");
        let name = format!(
            "{}.{}({})",
            method.class.name,
            method.name(),
            descriptor::parameters(method.descriptor(), ", ")
        );
        let mut lines = vec![
            name,
            format!("  {place}"),
            format!("  {size} bytes, {standing}"),
            String::new(),
        ];
        lines.extend(self.purposes().into_iter().map(|(purpose, bytes)| {
            let share = (f64::from(100 * bytes) / f64::from(size)).round();
            format!(
                "  {:<12} {bytes:>5} {share:>3}%  {}",
                purpose.label(),
                "█".repeat((share / 4.0).ceil() as usize)
            )
        }));
        lines.extend((!self.plan.suggestions.is_empty()).then(String::new));
        lines.extend(
            self.plan
                .suggestions
                .iter()
                .map(|suggestion| format!("  - {}", suggestion.text)),
        );
        lines
    }
}

type Part<T> = (Arc<Explained>, T);

fn parts<T, I: IntoIterator<Item = T>>(
    name: &'static str,
    found: &[Arc<Explained>],
    of: impl Fn(&Explained) -> I,
) -> TableBuilder<Part<T>> {
    let rows = found
        .iter()
        .flat_map(|found| of(found).into_iter().map(|part| (Arc::clone(found), part)));
    Table::of(name, rows.collect::<Vec<_>>())
}

/// Ends a table with the columns that tell several matches apart.
fn with_owner<T: Send + Sync + 'static>(table: TableBuilder<Part<T>>, matches: usize) -> Table {
    if matches == 1 {
        return table.build();
    }
    table
        .method_name(|row| &row.0.method)
        .text("descriptor", |row| row.0.method.descriptor().into())
        .detail(1)
        .path("jar", |row| (&row.0.method.class.home.label).into())
        .detail(2)
        .build()
}

fn breakdown(found: &[Arc<Explained>]) -> Table {
    let table = parts("breakdown", found, Explained::purposes)
        .text("kind", |row| row.1.0.label().into())
        .integer("bytes", |row| row.1.1)
        .ratio_percent("percent", |row| {
            Some((row.1.1.into(), row.0.method.size().into()))
        });
    with_owner(table, found.len())
}

fn suggestions(found: &[Arc<Explained>]) -> Table {
    let table = parts("suggestions", found, |found| found.plan.suggestions.clone())
        .text("kind", |row| row.1.kind.into())
        .text("lines", |row| row.1.lines.as_ref().into())
        .integer("bytes", |row| row.1.bytes)
        .integer("saved", |row| row.1.saved)
        .integer("size_after", |row| row.1.size_after)
        .sentence("suggestion", |row| (&row.1.text).into());
    with_owner(table, found.len())
}

/// Without debug information, each run of instructions with one purpose stands for a line.
fn lines(found: &[Arc<Explained>]) -> Table {
    let by_line = |found: &Explained| {
        let mut lines = BTreeMap::<(Option<u16>, u16), (u16, u32)>::new();
        for run in found
            .listing
            .chunk_by(|a, b| (a.line, a.purpose) == (b.line, b.purpose))
        {
            let (line, offset) = (run[0].line, run[0].instruction.offset);
            lines
                .entry((line, if line.is_some() { 0 } else { offset }))
                .or_insert((offset, 0))
                .1 += run.iter().map(|listed| listed.length).sum::<u32>();
        }
        lines
            .into_iter()
            .map(|((line, _), (offset, bytes))| (line, offset, bytes))
    };
    let table = parts("lines", found, by_line)
        .integer("line", |row| row.1.0)
        .integer("offset", |row| row.1.1)
        .integer("bytes", |row| row.1.2)
        .bars();
    with_owner(table, found.len())
}

fn instructions(found: &[Arc<Explained>]) -> Table {
    let table = parts("instructions", found, |found| found.listing.clone())
        .integer("offset", |row| row.1.instruction.offset)
        .integer("line", |row| row.1.line)
        .text("kind", |row| row.1.purpose.map(Purpose::label).into())
        .integer("bytes", |row| row.1.length)
        .text("opcode", |row| {
            [
                row.1.instruction.opcode.mnemonic(),
                if row.1.instruction.wide { "_w" } else { "" },
            ]
            .concat()
            .into()
        })
        .text("operands", |row| (&row.1.operands).into());
    with_owner(table, found.len())
}
