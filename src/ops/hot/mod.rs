//! Which big methods mattered in a real run.

mod commands;
mod doubts;
mod findings;

use std::cmp::Reverse;
use std::path::PathBuf;

use super::logs::{Logs, Need, require};
use super::{Command, Context, Error, Inputs};
use crate::hotspot::{FREQ_INLINE_SIZE, Verdict};
use crate::jit::{Compiler, Log, MethodName, Samples, Wanted};
use crate::report::{Report, Table};
use findings::{Caller, Finding, Findings};

/// Show which big methods a real run paid for, from the JVM's own logs
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "Give the jars too, to get source lines and advice. Tables: hot, callers, reasons, samples.\n\n\
    Examples:\n  jarscan hot --jit jit.xml lib/"
)]
pub struct Options {
    /// The JVM's files.
    #[command(flatten)]
    pub logs: Logs,

    /// What to list.
    #[command(flatten)]
    pub listing: Listing,

    /// The jars.
    #[command(flatten)]
    pub inputs: Inputs,
}

/// What to list, and what to do with the list.
#[derive(Debug, Clone, clap::Args)]
pub struct Listing {
    /// Also list methods refused for other reasons
    #[arg(long)]
    pub all: bool,

    /// The JVM's -XX:FreqInlineSize
    #[arg(long, value_name = "N", default_value_t = FREQ_INLINE_SIZE)]
    pub freq_inline: u32,

    /// Write a -XX:CompileCommandFile that forces the listed methods inline
    #[arg(long, value_name = "FILE")]
    pub emit_commands: Option<PathBuf>,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        self.listing.reserve_output(context)?;
        let log = self.logs.read(context, self.listing.wanted())?;
        if context.table.as_deref() != Some("samples") || log.samples.is_empty() {
            require(Need::Decisions, &log, context);
        }
        let paths = self.inputs.optional_paths(context)?;
        self.listing.report(context, &log, &paths, &self.inputs)
    }
}

impl Listing {
    pub(super) fn wanted(&self) -> Wanted {
        Wanted { all_refusals: self.all, ..Wanted::default() }
    }

    pub(super) fn reserve_output(&self, context: &mut Context) -> Result<(), Error> {
        self.emit_commands.as_deref().map_or(Ok(()), |path| context.reserve_output(path))
    }

    pub(super) fn report(
        &self,
        context: &mut Context,
        log: &Log,
        paths: &[PathBuf],
        inputs: &Inputs,
    ) -> Result<Report, Error> {
        let findings = findings::find(context, log, (paths, &inputs.filters), self.freq_inline)?;
        doubts::raise(context, log, &findings);
        let Findings { hot, callers, sampled, .. } = findings;
        if let Some(path) = self.emit_commands.as_deref().filter(|_| !context.is_rehearsal && !log.reasons.is_empty()) {
            let listed = &hot[..hot.len().min(context.top.unwrap_or(usize::MAX))];
            commands::write(path, listed, &mut context.warnings)?;
        }

        let (listed, decisions, mut samples) = (hot.len() as u64, log.reasons.values().sum(), Samples::default());
        log.samples.values().for_each(|&more| samples += more);
        let tables = [
            hot_table(hot, self.freq_inline, samples),
            callers_table(callers),
            reasons_table(log),
            samples_table(sampled, samples),
        ];
        let report = Report::new("Big methods that mattered in this run", tables);
        let mut report = report
            .count(listed, "methods listed")
            .count(decisions, "inlining decisions")
            .count(samples.count, "samples");
        report.terms = Verdict::meanings(self.freq_inline).split_off(1);
        report.advice = "To measure the gain before you edit code, force these methods inline with `--emit-commands FILE`. \
            `jarscan explain` says how to shrink each.";
        Ok(report)
    }
}

fn hot_table(hot: Vec<Finding>, limit: u32, total: Samples) -> Table {
    Table::of("hot", hot)
        .path("class", |row| (&row.method.name.class).into())
        .text("method", |row| (&row.method.name.name).into())
        .integer("size", |row| row.method.name.size)
        .text("verdict", move |row| row.verdict(limit).map(Verdict::label).into())
        .integer("sites", |row| row.sites)
        .detail(2)
        .integer("refusals", |row| row.refusals)
        .detail(6)
        .integer("calls", |row| row.calls)
        .detail(2)
        .integer("samples", |row| row.samples.map(|samples| samples.count))
        .detail(3)
        .percent("percent", total.weight, |row| row.samples.map(|samples| samples.weight))
        .detail(1)
        .sentence("reason", |row| (&row.reason).into())
        .detail(3)
        .integer("over_by", move |row| row.method.name.size.map(|size| size.saturating_sub(limit)))
        .detail(6)
        .signature(|row| row.method.name.descriptor.as_deref())
        .whereabouts(|row| row.method.declared.as_ref().map(|declared| &declared.row))
        .sentence("suggestion", |row| {
            row.method.declared.as_ref().and_then(|declared| declared.suggestion.as_ref()).into()
        })
        .detail(3)
        .sentence("note", |row| row.method.note.as_ref().into())
        .detail(1)
        .build()
}

fn callers_table(callers: Vec<Caller>) -> Table {
    Table::of("callers", callers)
        .path("class", |row| (&row.callee.class).into())
        .text("method", |row| (&row.callee.name).into())
        .integer("size", |row| row.callee.size)
        .path("caller_class", |row| row.caller.as_ref().map(|caller| &caller.class).into())
        .text("caller_method", |row| row.caller.as_ref().map(|caller| &caller.name).into())
        .integer("offset", |row| row.offset)
        .integer("refusals", |row| row.counts.refusals)
        .detail(2)
        .integer("calls", |row| row.counts.calls)
        .detail(1)
        .text("compiler", |row| row.reason.compiler.map(Compiler::label).into())
        .detail(3)
        .sentence("reason", |row| (&*row.reason.text).into())
        .detail(3)
        .text("descriptor", |row| row.callee.descriptor.as_ref().into())
        .detail(4)
        .text("caller_descriptor", |row| row.caller.as_ref().and_then(|caller| caller.descriptor.as_ref()).into())
        .detail(5)
        .build()
}

fn reasons_table(log: &Log) -> Table {
    let mut reasons: Vec<_> = log.reasons.iter().map(|(reason, &count)| (Reverse(count), reason.clone())).collect();
    reasons.sort_unstable();
    Table::of("reasons", reasons)
        .text("compiler", |row| row.1.compiler.map(Compiler::label).into())
        .sentence("reason", |row| (&*row.1.text).into())
        .text("decision", |row| row.1.inlined.map(|inlined| if inlined { "inlined" } else { "refused" }).into())
        .integer("count", |row| row.0.0)
        .build()
}

fn samples_table(sampled: Vec<(MethodName, Samples)>, total: Samples) -> Table {
    Table::of("samples", sampled)
        .path("class", |row| (&row.0.class).into())
        .text("method", |row| (&row.0.name).into())
        .integer("size", |row| row.0.size)
        .integer("samples", |row| row.1.count)
        .bars()
        .percent("percent", total.weight, |row| row.1.weight)
        .text("descriptor", |row| row.0.descriptor.as_ref().into())
        .detail(4)
        .build()
}
