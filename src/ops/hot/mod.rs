//! Which big methods mattered in a real run.

mod commands;
mod findings;
mod limits;
mod sites;
mod warnings;

use std::cmp::Reverse;
use std::path::PathBuf;

use super::log_checks::Need;
use super::logs::{Logged, Logs};
use super::{Command, Context, Error, Filters, Inputs};
use crate::hotspot::Verdict;
use crate::jit::{Compiler, Log, Samples, Wanted};
use crate::report::{Report, Table};
use findings::{Caller, Finding, Findings, Sampled, Search};
use limits::Limits;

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

    /// The JVM's -XX:FreqInlineSize [default: what its log says, or 325]
    #[arg(long, value_name = "N")]
    pub freq_inline: Option<u32>,

    /// Write a -XX:CompileCommandFile that forces the listed methods inline
    #[arg(long, value_name = "FILE")]
    pub emit_commands: Option<PathBuf>,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        self.listing.reserve_output(context)?;
        let named = self.inputs.optional_paths(context)?;
        let logged = self.listing.read(context, &self.logs)?;
        self.listing
            .report(context, &logged, &logged.jars(named), &self.inputs.filters)
    }
}

impl Listing {
    pub(super) fn read(&self, context: &mut Context, logs: &Logs) -> Result<Logged, Error> {
        let need = if context.request.table.as_deref() == Some("samples") {
            Need::Samples
        } else {
            Need::Decisions
        };
        logs.read(
            context,
            Wanted {
                all_refusals: self.all,
                ..Wanted::default()
            },
            need,
        )
    }

    pub(super) fn reserve_output(&self, context: &mut Context) -> Result<(), Error> {
        self.emit_commands
            .as_deref()
            .map_or(Ok(()), |path| context.reserve_output(path))
    }

    pub(super) fn report(
        &self,
        context: &mut Context,
        logged: &Logged,
        jars: &[PathBuf],
        filters: &Filters,
    ) -> Result<Report, Error> {
        let log = &logged.log;
        let limits = Limits::new(log, self.freq_inline);
        let findings = Search {
            log,
            limits: &limits,
            lists_all: self.all,
        }
        .run(context, jars, filters)?;
        context
            .messages
            .problems
            .extend(warnings::lack_of_c2(logged));
        context
            .messages
            .warnings
            .extend(warnings::about_findings(log, &findings));
        context
            .messages
            .warnings
            .extend(warnings::about_samples(log, &findings));
        if self.freq_inline.is_none() {
            context
                .messages
                .warnings
                .extend(warnings::about_limits(log, &limits, &findings));
        }
        if let Some(program) = &logged.program {
            context.messages.examined = vec![program.into()];
        }
        let Findings {
            hot,
            callers,
            sampled,
            ..
        } = findings;
        if let Some(path) = self
            .emit_commands
            .as_deref()
            .filter(|_| !log.reasons.is_empty())
        {
            let is_shown = context
                .request
                .table
                .as_deref()
                .is_none_or(|table| table.trim() == "hot");
            let count = context
                .request
                .top
                .filter(|_| is_shown)
                .map_or(hot.len(), |top| top.min(hot.len()));
            commands::write(path, &hot[..count], &mut context.messages.warnings)?;
        }

        let mut samples = Samples::default();
        for &more in log.samples.values() {
            samples += more;
        }
        let listed = hot.len() as u64;
        let tables = [
            hot_table(hot, samples),
            callers_table(callers),
            reasons_table(log),
            samples_table(sampled, samples),
        ];
        let mut report = Report::new("Big methods that mattered in this run", tables)
            .count(listed, "methods listed")
            .count(log.reasons.values().sum(), "inlining decisions")
            .count(
                samples.count,
                if log.is_wall_clock {
                    "samples of the wall clock"
                } else {
                    "samples"
                },
            );
        report.terms = Verdict::meanings(limits.usual).split_off(1);
        report.advice = "To measure the gain before you edit code, force these methods inline with `--emit-commands FILE`. \
            `jarscan explain` says how to shrink each.";
        Ok(report)
    }
}

fn hot_table(hot: Vec<Finding>, total: Samples) -> Table {
    Table::of("hot", hot)
        .path("class", |row| (&row.method.name.class).into())
        .text("method", |row| (&row.method.name.name).into())
        .integer("size", |row| row.method.name.size)
        .text("verdict", |row| row.verdict().map(Verdict::label).into())
        .integer("sites", |row| row.sites)
        .detail(2)
        .integer("refusals", |row| row.refusals)
        .detail(6)
        .integer("calls", |row| row.calls)
        .detail(2)
        .integer("samples", |row| row.samples.map(|samples| samples.count))
        .detail(3)
        .percent("percent", total.weight, |row| {
            row.samples.map(|samples| samples.weight)
        })
        .detail(1)
        .sentence("reason", |row| (&row.reason).into())
        .detail(3)
        .integer("over_by", |row| {
            row.method
                .name
                .size
                .map(|size| size.saturating_sub(row.limit))
        })
        .detail(6)
        .signature(|row| row.method.name.descriptor.as_deref())
        .whereabouts(|row| row.method.declared.as_ref().map(|declared| &declared.row))
        .sentence("suggestion", |row| {
            row.method
                .declared
                .as_ref()
                .and_then(|declared| declared.suggestion.as_ref())
                .into()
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
        .path("caller_class", |row| {
            row.site
                .place
                .caller
                .as_ref()
                .map(|caller| &caller.class)
                .into()
        })
        .text("caller_method", |row| {
            row.site
                .place
                .caller
                .as_ref()
                .map(|caller| &caller.name)
                .into()
        })
        .integer("offset", |row| row.site.place.offset)
        .integer("refusals", |row| row.counts.refusals)
        .detail(2)
        .integer("calls", |row| row.counts.calls)
        .detail(1)
        .text("compiler", |row| {
            row.site.reason.compiler.map(Compiler::label).into()
        })
        .detail(3)
        .sentence("reason", |row| (&*row.site.reason.text).into())
        .detail(3)
        .text("descriptor", |row| row.callee.descriptor.as_ref().into())
        .detail(4)
        .text("caller_descriptor", |row| {
            row.site
                .place
                .caller
                .as_ref()
                .and_then(|caller| caller.descriptor.as_ref())
                .into()
        })
        .detail(5)
        .path("jvm", |row| (&row.site.jvm).into())
        .detail(2)
        .build()
}

fn reasons_table(log: &Log) -> Table {
    let mut reasons: Vec<_> = log
        .reasons
        .iter()
        .map(|(reason, &count)| (Reverse(count), reason.clone()))
        .collect();
    reasons.sort_unstable();
    Table::of("reasons", reasons)
        .text("compiler", |row| row.1.compiler.map(Compiler::label).into())
        .sentence("reason", |row| (&*row.1.text).into())
        .text("decision", |row| {
            row.1
                .inlined
                .map(|inlined| if inlined { "inlined" } else { "refused" })
                .into()
        })
        .integer("count", |row| row.0.0)
        .build()
}

fn samples_table(sampled: Vec<Sampled>, total: Samples) -> Table {
    Table::of("samples", sampled)
        .path("class", |row| (&row.method.class).into())
        .text("method", |row| (&row.method.name).into())
        .integer("size", |row| row.method.size)
        .integer("samples", |row| row.samples.count)
        .bars()
        .percent("percent", total.weight, |row| row.samples.weight)
        .text("descriptor", |row| row.method.descriptor.as_ref().into())
        .detail(4)
        .path("jvm", |row| (&row.jvm).into())
        .detail(2)
        .build()
}
