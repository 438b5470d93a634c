//! What fills the code cache.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use super::logs::{self, Logs};
use crate::jit::{Heap, Wanted};
use crate::profile::code_cache::{self, Code, Group, Totals};
use crate::profile::{Lookup, Need, Questions};
use crate::report::{Priority, Report, Role, Table, TableBuilder};

const ONLY_REGIONS: &str = "there are only regions here (--table regions); \
    add the output of jcmd PID Compiler.codelist to see what is in them";

/// Show what fills the code cache
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "A code list has no bytecode sizes: give the jars and the JDK too. \
    Tables: code_types, invocations, regions, methods.\n\nExamples:\n  jarscan code-cache --jit jit.xml"
)]
pub struct Options {
    /// The JVM's files.
    #[command(flatten)]
    pub logs: Logs,

    /// The jars.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(&[], Vec::new())
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let wanted = Wanted {
            compilations: true,
            ..Wanted::default()
        };
        let logged = self.logs.read(context, wanted, Need::MachineCode)?;
        let log = &logged.log;
        let filters = &self.inputs.filters;
        let installed = code_cache::installed(log, &filters.scanner()?.packages);

        let mut lookup = Lookup::default();
        for compilation in &installed {
            lookup.ask(&log.methods[compilation.method], Questions::WHERE);
        }
        let jars = logged.jars(self.inputs.optional_paths(context)?);
        let join = logs::join(context, log, &lookup, &jars, filters)?;

        let code = code_cache::code_of(log, &join, &installed);
        if code.is_empty() && !log.heaps.is_empty() {
            context.messages.warnings.push(ONLY_REGIONS.to_owned());
        }
        Ok(report(&log.heaps, code))
    }
}

fn report(heaps: &[Heap], code: Vec<Code>) -> Report {
    let all = Totals::of(&code);
    let tables = [
        code_types_table(&code, all),
        invocations_table(&code, all),
        regions_table(heaps, &code),
        methods_table(code),
    ];
    Report::new("The code cache", tables)
        .count(all.count, "compiled methods")
        .count(all.machine_code, "bytes of machine code")
}

fn with_totals<K: Send + Sync + 'static>(table: TableBuilder<Group<K>>, all: Totals) -> Table {
    table
        .integer("count", |row| row.totals.count)
        .percent("count_percent", all.count, |row| row.totals.count)
        .priority(Priority::High)
        .integer("bytecode", |row| row.totals.bytecode)
        .percent("bytecode_percent", all.bytecode.unwrap_or(0), |row| {
            row.totals.bytecode
        })
        .priority(Priority::High)
        .integer("machine_code", |row| row.totals.machine_code)
        .percent("machine_code_percent", all.machine_code, |row| {
            row.totals.machine_code
        })
        .priority(Priority::VeryHigh)
        .integer("invocations", |row| row.totals.invocations)
        .priority(Priority::VeryHigh)
        .decimal("expansion", |row| row.totals.expansion())
        .priority(Priority::Highest)
        .integer("without_size", |row| row.totals.without_size)
        .priority(Priority::VeryHigh)
        .build()
}

fn code_types_table(code: &[Code], all: Totals) -> Table {
    let table = Table::of("code_types", code_cache::by_type(code))
        .text("region", |row| row.key.region.as_ref().into())
        .priority(Priority::Highest)
        .text("code_type", |row| (&row.key.code_type).into())
        .text("state", |row| row.key.state.label().into());
    with_totals(table, all)
}

fn invocations_table(code: &[Code], all: Totals) -> Table {
    let table = Table::of("invocations", code_cache::by_invocations(code))
        .text("code_type", |row| (&row.key.code_type).into())
        .text("range", |row| row.key.range().into())
        .text("state", |row| row.key.state.label().into());
    with_totals(table, all)
}

fn regions_table(heaps: &[Heap], code: &[Code]) -> Table {
    Table::of("regions", code_cache::regions(heaps, code))
        .text("region", |row| (&row.heap.name).into())
        .integer("size_kb", |row| row.heap.size)
        .integer("used_kb", |row| row.heap.used)
        .ratio_percent("used_percent", |row| Some((row.heap.used, row.heap.size)))
        .integer("max_used_kb", |row| row.heap.max_used)
        .priority(Priority::VeryHigh)
        .integer("free_kb", |row| row.heap.free)
        .priority(Priority::High)
        .integer("count", |row| row.contents.map(|contents| contents.count))
        .integer("live_machine_code", |row| {
            row.contents.map(|contents| contents.live_bytes)
        })
        .priority(Priority::Highest)
        .integer("dead_machine_code", |row| {
            row.contents.map(|contents| contents.dead_bytes)
        })
        .priority(Priority::Highest)
        .build()
}

fn methods_table(code: Vec<Code>) -> Table {
    Table::of("methods", code)
        .path("class", |row| (&row.method.class).into())
        .role(Role::Class)
        .text("method", |row| (&row.method.name).into())
        .role(Role::Method)
        .text("descriptor", |row| row.method.descriptor.as_ref().into())
        .role(Role::Descriptor)
        .priority(Priority::Medium)
        .text("code_type", |row| (&row.code_type).into())
        .text("state", |row| row.state().label().into())
        .priority(Priority::Highest)
        .integer("bytecode", |row| row.method.size)
        .integer("machine_code", |row| row.compilation.machine_code)
        .decimal("expansion", Code::expansion)
        .priority(Priority::VeryHigh)
        .integer("invocations", |row| row.compilation.invocations)
        .priority(Priority::VeryHigh)
        .text("region", |row| row.region.as_ref().into())
        .priority(Priority::High)
        .integer("id", |row| row.compilation.id)
        .priority(Priority::High)
        .build()
}
