//! Every compilation in a log.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::log_checks::Need;
use super::logs::Logs;
use super::{Command, Context, Error};
use crate::jit::{Compilation, Compiler, Log, MethodName, Outcome, Wanted};
use crate::report::{Cell, Report, Table, TableBuilder};

/// List the compilations in the JVM's logs
#[derive(Debug, Clone, clap::Args)]
#[command(after_long_help = "Tables: compilations, compilers, recompiled.\n\n\
    Examples:\n  jarscan compilations --jit jit.xml")]
pub struct Options {
    /// The JVM's files.
    #[command(flatten)]
    pub logs: Logs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let wanted = Wanted {
            compilations: true,
            ..Wanted::default()
        };
        let mut log = self.logs.read(context, wanted, Need::Compilations)?.log;
        let (compilers, recompiled) = (compilers(&log), recompiled(&log));
        log.compilations.sort_unstable_by_key(|compilation| {
            (
                compilation.jvm,
                compilation.id,
                compilation.method,
                compilation.outcome,
            )
        });
        let count = log.compilations.len() as u64;
        Ok(
            Report::new("Compilations", [table(log), compilers, recompiled])
                .count(count, "compilations"),
        )
    }
}

fn milliseconds(microseconds: Option<u64>) -> Option<f64> {
    microseconds.map(|microseconds| microseconds as f64 / 1e3)
}

fn table(log: Log) -> Table {
    let Log {
        compilations,
        methods,
        files,
        ..
    } = log;
    let methods = Arc::new(methods);
    // Rows hold only a method's id, since there can be millions.
    let name = |part: fn(&MethodName) -> Cell<'static>| {
        let methods = Arc::clone(&methods);
        move |row: &Compilation| part(&methods[row.method])
    };
    let text = |table: TableBuilder<Compilation>, column, part| {
        let read = name(part);
        table.path(column, move |row| read(row))
    };
    let table = Table::of("compilations", compilations).integer("id", |row| row.id);
    let table = text(table, "class", |method| method.class.clone().into());
    let (read_name, read_descriptor) = (
        name(|method| method.name.clone().into()),
        name(|method| method.descriptor.clone().into()),
    );
    table
        .text("method", move |row| read_name(row))
        .text("descriptor", move |row| read_descriptor(row))
        .detail(5)
        .text("compiler", |row| row.compiler.map(Compiler::label).into())
        .integer("tier", |row| row.tier)
        .text("osr", |row| row.is_osr.then_some("osr").into())
        .detail(2)
        .integer("osr_offset", |row| row.osr_offset)
        .detail(3)
        .decimal("milliseconds", |row| {
            milliseconds(row.microseconds.map(u64::from))
        })
        .detail(1)
        .integer("bytecode", name(|method| method.size.into()))
        .integer("inlined_bytes", |row| row.inlined_bytes)
        .detail(3)
        .integer("machine_code", |row| row.machine_code)
        .detail(1)
        .integer("allocated_kb", |row| row.allocated_kilobytes)
        .detail(4)
        .text("outcome", |row| row.outcome.map(Outcome::label).into())
        .detail(1)
        .integer("graal_bytecodes", |row| row.graal_bytecodes)
        .detail(6)
        .path("log", move |row| {
            files[row.file as usize].path.display().to_string().into()
        })
        .detail(7)
        .build()
}

/// Adds what is known. The sum stays empty while nothing is.
pub(super) fn add(total: &mut Option<u64>, value: Option<u32>) {
    if let Some(value) = value {
        *total.get_or_insert(0) += u64::from(value);
    }
}

#[derive(Default)]
struct Totals {
    count: u64,
    osr: u64,
    failed: u64,
    /// Recordings and Graal's lines do not say.
    not_entrant: Option<u64>,
    microseconds: Option<u64>,
    bytecode: Option<u64>,
    inlined_bytes: Option<u64>,
    machine_code: Option<u64>,
    allocated_kilobytes: Option<u64>,
}

impl Totals {
    fn add(&mut self, log: &Log, compilation: &Compilation) {
        self.count += 1;
        self.osr += u64::from(compilation.is_osr);
        self.failed += u64::from(compilation.outcome == Some(Outcome::Failed));
        let is_dead = compilation
            .outcome
            .filter(|outcome| matches!(outcome, Outcome::Live | Outcome::NotEntrant));
        add(
            &mut self.not_entrant,
            is_dead.map(|outcome| (outcome == Outcome::NotEntrant).into()),
        );
        add(&mut self.microseconds, compilation.microseconds);
        add(&mut self.bytecode, log.methods[compilation.method].size);
        add(&mut self.inlined_bytes, compilation.inlined_bytes);
        add(&mut self.machine_code, compilation.machine_code);
        add(
            &mut self.allocated_kilobytes,
            compilation.allocated_kilobytes,
        );
    }
}

fn totals_columns<K: Send + Sync + 'static>(
    table: TableBuilder<(K, Totals)>,
) -> TableBuilder<(K, Totals)> {
    table
        .integer("count", |row| row.1.count)
        .integer("failed", |row| row.1.failed)
        .integer("not_entrant", |row| row.1.not_entrant)
        .decimal("milliseconds", |row| milliseconds(row.1.microseconds))
        .detail(1)
}

fn compilers(log: &Log) -> Table {
    let mut totals = BTreeMap::<_, Totals>::new();
    log.compilations.iter().for_each(|compilation| {
        totals
            .entry((compilation.compiler, compilation.tier))
            .or_default()
            .add(log, compilation)
    });
    let table = Table::of("compilers", Vec::from_iter(totals))
        .text("compiler", |row| row.0.0.map(Compiler::label).into())
        .integer("tier", |row| row.0.1);
    totals_columns(table)
        .integer("bytecode", |row| row.1.bytecode)
        .integer("inlined_bytes", |row| row.1.inlined_bytes)
        .detail(2)
        .integer("machine_code", |row| row.1.machine_code)
        .integer("allocated_kb", |row| row.1.allocated_kilobytes)
        .detail(3)
        .build()
}

/// Compilations in different JVMs are no recompilations, so each run counts alone.
fn recompiled(log: &Log) -> Table {
    let mut totals = foldhash::HashMap::<_, Totals>::default();
    // The JVM's method handle helpers are many methods under few names.
    let is_compiled = |compilation: &&Compilation| {
        compilation.compiler != Some(Compiler::Native)
            && compilation.outcome != Some(Outcome::Stale)
    };
    for compilation in log.compilations.iter().filter(is_compiled) {
        totals
            .entry((&log.methods[compilation.method], compilation.jvm))
            .or_default()
            .add(log, compilation);
    }
    let mut rows: Vec<_> = totals
        .into_iter()
        .filter(|(_, totals)| totals.count > 1)
        .map(|((method, run), totals)| ((Arc::clone(method), run), totals))
        .collect();
    rows.sort_unstable_by(|a, b| (Reverse(a.1.count), &a.0).cmp(&(Reverse(b.1.count), &b.0)));
    let table = Table::of("recompiled", rows)
        .path("class", |row| (&row.0.0.class).into())
        .text("method", |row| (&row.0.0.name).into())
        .text("descriptor", |row| row.0.0.descriptor.as_ref().into())
        .detail(2)
        .integer("bytecode", |row| row.0.0.size);
    totals_columns(table)
        .integer("osr", |row| row.1.osr)
        .build()
}
