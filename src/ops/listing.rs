//! The options and tables of the list of hot methods, which `hot` and `record` both end in.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::error::Error;
use super::filters::Filters;
use super::logs::{self, Logs};
use crate::hotspot::{MAX_INLINE_SIZE, Verdict};
use crate::jit::{Compiler, Log, Reason, Samples, Wanted};
use crate::profile::{
    Caller, CommandFile, Finding, Findings, Limits, Logged, Need, Sampled, Search, total_samples,
    warnings,
};
use crate::replace::replace;
use crate::report::{Priority, Report, Role, Table};

/// What to list, and what to do with the list.
#[derive(Debug, Clone, clap::Args)]
pub struct Listing {
    /// Also list methods refused for other reasons
    #[arg(long)]
    pub all: bool,

    /// The JVM's -XX:FreqInlineSize; 35 lists small methods [default: what its log says, or 325]
    #[arg(long, value_name = "N")]
    pub freq_inline: Option<u32>,

    /// Write a -XX:CompileCommandFile that forces the listed methods inline
    #[arg(long, value_name = "FILE")]
    pub emit_commands: Option<PathBuf>,
}

impl Listing {
    pub(super) fn reserve_output(&self, context: &mut Context) -> Result<(), Error> {
        if let Some(path) = &self.emit_commands {
            context.reserve_output(path)?;
        }
        Ok(())
    }

    pub(super) fn read(&self, context: &mut Context, logs: &Logs) -> Result<Logged, Error> {
        let need = if context.request.table.as_deref() == Some("samples") {
            Need::Samples
        } else {
            Need::Decisions
        };
        let wanted = Wanted {
            all_refusals: self.all
                || self
                    .freq_inline
                    .is_some_and(|limit| limit <= MAX_INLINE_SIZE),
            branches: true,
            ..Wanted::default()
        };
        logs.read(context, wanted, need)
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
        let search = Search {
            log,
            limits: &limits,
            lists_all: self.all,
        };
        let join = logs::join(context, log, &search.lookup(), jars, filters)?;
        let findings = search.findings(&join, &filters.scanner()?.packages);

        let messages = &mut context.messages;
        if let Some(problem) = warnings::lack_of_c2(logged) {
            messages.problems.push(problem);
        }
        messages
            .warnings
            .extend(warnings::about_findings(log, &findings));
        messages
            .warnings
            .extend(warnings::about_samples(log, &findings));
        if self.freq_inline.is_none() {
            messages
                .warnings
                .extend(warnings::about_limits(log, &limits, &findings));
        }
        if let Some(program) = &logged.program {
            messages.examined = vec![program.into()];
        }
        let has_decisions = !log.reasons.is_empty();
        if let Some(path) = &self.emit_commands
            && has_decisions
        {
            write_commands(context, path, &findings.hot)?;
        }
        Ok(report(log, &limits, findings))
    }
}

/// `--top` shortens the file too, unless it applies to another table.
fn write_commands(context: &mut Context, path: &Path, hot: &[Finding]) -> Result<(), Error> {
    let table = context.request.table.as_deref();
    let is_shown = table.is_none_or(|table| table.trim() == "hot");
    let count = match context.request.top {
        Some(top) if is_shown => top.min(hot.len()),
        _ => hot.len(),
    };
    let file = CommandFile::new(&hot[..count]);
    for warning in &file.warnings {
        let warning = format!("{}: {warning}", path.display());
        context.messages.warnings.push(warning);
    }
    replace(path, |out| out.write_all(file.text.as_bytes())).map_err(|error| Error::at(path, error))
}

pub(super) fn empty_report() -> Report {
    let log = Log::default();
    report(&log, &Limits::new(&log, None), Findings::default())
}

fn report(log: &Log, limits: &Limits, mut findings: Findings) -> Report {
    let samples = total_samples(log.samples.values());
    let samples_label = if log.is_wall_clock {
        "samples of the wall clock"
    } else {
        "samples"
    };
    let listed = findings.hot.len() as u64;
    let mut callers = Vec::new();
    for finding in &mut findings.hot {
        callers.extend(std::mem::take(&mut finding.callers));
    }
    let tables = [
        hot_table(findings.hot, samples),
        callers_table(callers),
        reasons_table(log),
        samples_table(findings.sampled, samples),
    ];
    let mut report = Report::new("Big methods that mattered in this run", tables)
        .count(listed, "methods listed")
        .count(log.reasons.values().sum(), "inlining decisions")
        .count(samples.count, samples_label);
    report.terms = Verdict::meanings(limits.usual).split_off(1);
    report.advice = "To measure the gain before you edit code, force these methods inline with `--emit-commands FILE`. \
        `jarscan explain` says how to shrink each.";
    report
}

fn hot_table(hot: Vec<Finding>, total: Samples) -> Table {
    Table::of("hot", hot)
        .path("class", |row| (&row.method.name.class).into())
        .role(Role::Class)
        .text("method", |row| (&row.method.name.name).into())
        .role(Role::Method)
        .integer("size", |row| row.method.name.size)
        .text("verdict", |row| row.verdict().map(Verdict::label).into())
        .role(Role::Verdict)
        .integer("sites", |row| row.sites)
        .priority(Priority::VeryHigh)
        .integer("refusals", |row| row.refusals)
        .priority(Priority::VeryLow)
        .integer("calls", |row| row.calls)
        .priority(Priority::VeryHigh)
        .integer("samples", |row| row.samples.map(|samples| samples.count))
        .priority(Priority::High)
        .percent("percent", total.weight, |row| {
            row.samples.map(|samples| samples.weight)
        })
        .priority(Priority::Highest)
        .sentence("reason", |row| (&row.reason).into())
        .priority(Priority::High)
        .integer("over_by", Finding::over_by)
        .priority(Priority::VeryLow)
        .signature(|row| row.method.name.descriptor.as_deref())
        .whereabouts(Finding::declaration)
        .sentence("suggestion", |row| row.suggestion().into())
        .role(Role::Suggestion)
        .priority(Priority::High)
        .sentence("note", |row| row.method.note.as_ref().into())
        .priority(Priority::Highest)
        .build()
}

fn callers_table(callers: Vec<Caller>) -> Table {
    Table::of("callers", callers)
        .path("class", |row| (&row.callee.class).into())
        .role(Role::Class)
        .text("method", |row| (&row.callee.name).into())
        .role(Role::Method)
        .integer("size", |row| row.callee.size)
        .path("caller_class", |row| {
            row.method().map(|caller| &caller.class).into()
        })
        .text("caller_method", |row| {
            row.method().map(|caller| &caller.name).into()
        })
        .integer("offset", |row| row.site.place.offset)
        .integer("refusals", |row| row.counts.refusals)
        .priority(Priority::VeryHigh)
        .integer("calls", |row| row.counts.calls)
        .priority(Priority::Highest)
        .text("compiler", |row| {
            row.site.reason.compiler.map(Compiler::label).into()
        })
        .priority(Priority::High)
        .sentence("reason", |row| (&*row.site.reason.text).into())
        .priority(Priority::High)
        .text("descriptor", |row| row.callee.descriptor.as_ref().into())
        .role(Role::Descriptor)
        .priority(Priority::Medium)
        .text("caller_descriptor", |row| {
            let descriptor = row.method().and_then(|caller| caller.descriptor.as_ref());
            descriptor.into()
        })
        .priority(Priority::Low)
        .path("jvm", |row| (&row.site.jvm).into())
        .priority(Priority::VeryHigh)
        .build()
}

struct ReasonRow {
    count: u64,
    reason: Reason,
}

fn reasons_table(log: &Log) -> Table {
    let mut rows = Vec::new();
    for (reason, &count) in &log.reasons {
        rows.push(ReasonRow {
            reason: reason.clone(),
            count,
        });
    }
    rows.sort_by_cached_key(|row| (Reverse(row.count), row.reason.clone()));
    Table::of("reasons", rows)
        .text("compiler", |row| {
            row.reason.compiler.map(Compiler::label).into()
        })
        .sentence("reason", |row| (&*row.reason.text).into())
        .text("decision", |row| {
            let label = |inlined| if inlined { "inlined" } else { "refused" };
            row.reason.inlined.map(label).into()
        })
        .integer("count", |row| row.count)
        .build()
}

fn samples_table(sampled: Vec<Sampled>, total: Samples) -> Table {
    Table::of("samples", sampled)
        .path("class", |row| (&row.method.class).into())
        .role(Role::Class)
        .text("method", |row| (&row.method.name).into())
        .role(Role::Method)
        .integer("size", |row| row.method.size)
        .integer("samples", |row| row.samples.count)
        .bars()
        .percent("percent", total.weight, |row| row.samples.weight)
        .text("descriptor", |row| row.method.descriptor.as_ref().into())
        .role(Role::Descriptor)
        .priority(Priority::Medium)
        .path("jvm", |row| (&row.jvm).into())
        .priority(Priority::VeryHigh)
        .build()
}
