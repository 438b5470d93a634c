//! Every compilation in a log.

use std::sync::Arc;

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::logs::Logs;
use crate::jit::{Compilation, Compiler, Log, MethodName, Methods, Outcome, Wanted};
use crate::profile::Need;
use crate::profile::compilations::{self, Totals};
use crate::report::{Cell, Priority, Report, Role, Table, TableBuilder};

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
    fn empty_report(&self) -> Report {
        report(Log::default())
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let wanted = Wanted {
            compilations: true,
            ..Wanted::default()
        };
        let logged = self.logs.read(context, wanted, Need::Compilations)?;
        Ok(report(logged.log))
    }
}

fn report(log: Log) -> Report {
    let count = log.compilations.len() as u64;
    let compilers = compilers_table(&log);
    let recompiled = recompiled_table(&log);
    let tables = [compilations_table(log), compilers, recompiled];
    Report::new("Compilations", tables).count(count, "compilations")
}

fn milliseconds(microseconds: Option<u64>) -> Option<f64> {
    microseconds.map(|microseconds| microseconds as f64 / 1e3)
}

/// Reads a cell from a row's method. Rows hold only its id, since there can be millions.
fn of_method(
    methods: &Arc<Methods>,
    part: fn(&MethodName) -> Cell<'static>,
) -> impl Fn(&Compilation) -> Cell<'_> + use<> {
    let methods = Arc::clone(methods);
    move |row| part(&methods[row.method])
}

fn compilations_table(log: Log) -> Table {
    let Log {
        mut compilations,
        methods,
        files,
        ..
    } = log;
    compilations.sort_unstable_by_key(|row| (row.jvm, row.id, row.method, row.outcome));
    let methods = Arc::new(methods);
    Table::of("compilations", compilations)
        .integer("id", |row| row.id)
        .path(
            "class",
            of_method(&methods, |method| method.class.clone().into()),
        )
        .role(Role::Class)
        .text(
            "method",
            of_method(&methods, |method| method.name.clone().into()),
        )
        .role(Role::Method)
        .text(
            "descriptor",
            of_method(&methods, |method| method.descriptor.clone().into()),
        )
        .role(Role::Descriptor)
        .priority(Priority::Low)
        .text("compiler", |row| row.compiler.map(Compiler::label).into())
        .integer("tier", |row| row.tier)
        .text("osr", |row| {
            let mark = if row.is_osr { Some("osr") } else { None };
            mark.into()
        })
        .priority(Priority::VeryHigh)
        .integer("osr_offset", |row| row.osr_offset)
        .priority(Priority::High)
        .decimal("milliseconds", |row| {
            milliseconds(row.microseconds.map(u64::from))
        })
        .priority(Priority::Highest)
        .integer("bytecode", move |row| methods[row.method].size)
        .integer("inlined_bytes", |row| row.inlined_bytes)
        .priority(Priority::High)
        .integer("machine_code", |row| row.machine_code)
        .priority(Priority::Highest)
        .integer("allocated_kb", |row| row.allocated_kilobytes)
        .priority(Priority::Medium)
        .text("outcome", |row| row.outcome.map(Outcome::label).into())
        .priority(Priority::Highest)
        .integer("graal_bytecodes", |row| row.graal_bytecodes)
        .priority(Priority::VeryLow)
        .path("log", move |row| {
            files[row.file as usize].path.display().to_string().into()
        })
        .priority(Priority::Lowest)
        .build()
}

fn totals_columns<R: Send + Sync + 'static>(
    table: TableBuilder<R>,
    totals: fn(&R) -> &Totals,
) -> TableBuilder<R> {
    table
        .integer("count", move |row| totals(row).count)
        .integer("failed", move |row| totals(row).failed)
        .integer("not_entrant", move |row| totals(row).not_entrant)
        .decimal("milliseconds", move |row| {
            milliseconds(totals(row).microseconds)
        })
        .priority(Priority::Highest)
}

fn compilers_table(log: &Log) -> Table {
    let table = Table::of("compilers", compilations::by_compiler(log))
        .text("compiler", |row| row.compiler.map(Compiler::label).into())
        .integer("tier", |row| row.tier);
    totals_columns(table, |row| &row.totals)
        .integer("bytecode", |row| row.totals.bytecode)
        .integer("inlined_bytes", |row| row.totals.inlined_bytes)
        .priority(Priority::VeryHigh)
        .integer("machine_code", |row| row.totals.machine_code)
        .integer("allocated_kb", |row| row.totals.allocated_kilobytes)
        .priority(Priority::High)
        .build()
}

fn recompiled_table(log: &Log) -> Table {
    let table = Table::of("recompiled", compilations::recompiled(log))
        .path("class", |row| (&row.method.class).into())
        .role(Role::Class)
        .text("method", |row| (&row.method.name).into())
        .role(Role::Method)
        .text("descriptor", |row| row.method.descriptor.as_ref().into())
        .role(Role::Descriptor)
        .priority(Priority::VeryHigh)
        .integer("bytecode", |row| row.method.size);
    totals_columns(table, |row| &row.totals)
        .integer("osr", |row| row.totals.osr)
        .build()
}
