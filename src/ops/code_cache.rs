//! What fills the code cache.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::compilations::add;
use super::join::{Join, Questions};
use super::log_checks::Need;
use super::logs::Logs;
use super::{Command, Context, Error, Inputs};
use crate::jit::{Compilation, Compiler, Heap, Log, MethodName, Outcome, Wanted};
use crate::report::{Report, Table, TableBuilder};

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
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let logged = self.logs.read(
            context,
            Wanted {
                compilations: true,
                ..Wanted::default()
            },
            Need::MachineCode,
        )?;
        let log = &logged.log;
        let packages = self.inputs.filters.scanner()?.packages;
        let is_wanted = |compilation: &&Compilation| {
            compilation.machine_code.is_some()
                && packages.admits_dotted(&log.methods[compilation.method].class)
        };
        let installed = || log.compilations.iter().filter(is_wanted);
        let paths = logged.jars(self.inputs.optional_paths(context)?);
        let wanted = installed().map(|compilation| (compilation.method, Questions::default()));
        let join = Join::new(context, (&paths, &self.inputs.filters), log, wanted)?;
        let mut code: Vec<Code> = installed()
            .map(|compilation| Code::new(log, &join, compilation))
            .collect();
        code.sort_by_key(|code| {
            (
                Reverse(code.compilation.machine_code),
                code.compilation.jvm,
                code.compilation.id,
            )
        });

        let mut all = Totals::default();
        code.iter().for_each(|code| all.add(code));
        if all.count == 0 && !log.heaps.is_empty() {
            context.messages.warnings.push("there are only regions here (--table regions); add the output of jcmd PID Compiler.codelist to see what is in them".to_owned());
        }
        let tables = [
            code_types(&code, all),
            invocations(&code, all),
            regions(&log.heaps, &code),
            methods(code),
        ];
        Ok(Report::new("The code cache", tables)
            .count(all.count, "compiled methods")
            .count(all.machine_code, "bytes of machine code"))
    }
}

/// One method's machine code.
struct Code {
    compilation: Compilation,
    method: MethodName,
    /// The position of its heap in the log, and the heap's name.
    region: Option<(usize, String)>,
    code_type: String,
}

impl Code {
    fn new(log: &Log, join: &Join<'_>, compilation: &Compilation) -> Self {
        // Another process can have a heap at the same address.
        let process = |jvm: u32| log.jvms[jvm as usize].process;
        let holds = |heap: &Heap| {
            compilation
                .address
                .is_some_and(|address| heap.addresses.contains(&address.get()))
                && (heap.jvm == compilation.jvm
                    || process(heap.jvm).zip(process(compilation.jvm)).is_none())
        };
        let code_type = match (compilation.compiler, compilation.tier) {
            (Some(Compiler::Native), _) => "native wrapper".to_owned(),
            (Some(Compiler::C1), Some(tier)) => format!("C1 tier {tier}"),
            (compiler, _) => compiler.map_or("unknown", Compiler::label).to_owned(),
        };
        let mut method = join.resolve(compilation.method).name;
        method.size = method
            .size
            .or((compilation.compiler == Some(Compiler::Native)).then_some(0));
        Self {
            compilation: *compilation,
            method,
            region: log
                .heaps
                .iter()
                .position(holds)
                .map(|position| (position, log.heaps[position].name.clone())),
            code_type: code_type + if compilation.is_osr { " OSR" } else { "" },
        }
    }

    fn state(&self) -> Option<&'static str> {
        match self.compilation.outcome? {
            Outcome::Live => Some("live"),
            Outcome::NotEntrant => Some("dead"),
            Outcome::Compiled | Outcome::Failed | Outcome::Stale => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    count: u64,
    machine_code: u64,
    bytecode: Option<u64>,
    invocations: Option<u64>,
    without_size: u64,
    /// The machine code of the methods whose bytecode is known.
    sized_machine_code: u64,
}

impl Totals {
    fn add(&mut self, code: &Code) {
        let machine_code = u64::from(code.compilation.machine_code.unwrap_or(0));
        self.count += 1;
        self.machine_code += machine_code;
        add(&mut self.bytecode, code.method.size);
        add(&mut self.invocations, code.compilation.invocations);
        self.without_size += u64::from(code.method.size.is_none());
        self.sized_machine_code += if code.method.size > Some(0) {
            machine_code
        } else {
            0
        };
    }
}

fn grouped<'a, K: Ord>(
    code: impl IntoIterator<Item = &'a Code>,
    key: impl Fn(&Code) -> K,
) -> Vec<(K, Totals)> {
    let mut groups = BTreeMap::<K, Totals>::new();
    code.into_iter()
        .for_each(|code| groups.entry(key(code)).or_default().add(code));
    Vec::from_iter(groups)
}

fn totals_columns<K: Send + Sync + 'static>(
    table: TableBuilder<(K, Totals)>,
    all: Totals,
) -> Table {
    table
        .integer("count", |row| row.1.count)
        .percent("count_percent", all.count, |row| row.1.count)
        .detail(3)
        .integer("bytecode", |row| row.1.bytecode)
        .percent("bytecode_percent", all.bytecode.unwrap_or(0), |row| {
            row.1.bytecode
        })
        .detail(3)
        .integer("machine_code", |row| row.1.machine_code)
        .percent("machine_code_percent", all.machine_code, |row| {
            row.1.machine_code
        })
        .detail(2)
        .integer("invocations", |row| row.1.invocations)
        .detail(2)
        .decimal("expansion", |row| {
            row.1
                .bytecode
                .map(|bytecode| row.1.sized_machine_code as f64 / bytecode as f64)
        })
        .detail(1)
        .integer("without_size", |row| row.1.without_size)
        .detail(2)
        .build()
}

fn code_types(code: &[Code], all: Totals) -> Table {
    let groups = grouped(code, |code| {
        (
            code.region.as_ref().map(|(_, name)| name.clone()),
            code.code_type.clone(),
            Reverse(code.state()),
        )
    });
    let table = Table::of("code_types", groups)
        .text("region", |row| row.0.0.as_ref().into())
        .detail(1)
        .text("code_type", |row| (&row.0.1).into())
        .text("state", |row| row.0.2.0.into());
    totals_columns(table, all)
}

fn invocations(code: &[Code], all: Totals) -> Table {
    let counted = code
        .iter()
        .filter(|code| code.compilation.invocations.is_some());
    let groups = grouped(counted, |code| {
        (
            code.code_type.clone(),
            code.compilation.invocations.and_then(u32::checked_ilog10),
            Reverse(code.state()),
        )
    });
    let range = |digits: Option<u32>| {
        digits.map_or("0".to_owned(), |digits| {
            format!("{}-{}", 10u64.pow(digits), 10u64.pow(digits + 1) - 1)
        })
    };
    let table = Table::of("invocations", groups)
        .text("code_type", |row| (&row.0.0).into())
        .text("range", move |row| range(row.0.1).into())
        .text("state", |row| row.0.2.0.into());
    totals_columns(table, all)
}

fn regions(heaps: &[Heap], code: &[Code]) -> Table {
    let rows = heaps.iter().enumerate().map(|(position, heap)| {
        let inside = || {
            code.iter().filter(|code| {
                code.region
                    .as_ref()
                    .is_some_and(|region| region.0 == position)
            })
        };
        let bytes = |is_dead| {
            inside()
                .filter(|code| (code.state() == Some("dead")) == is_dead)
                .filter_map(|code| code.compilation.machine_code)
                .map(u64::from)
                .sum::<u64>()
        };
        (
            heap.clone(),
            code.iter()
                .any(|code| code.region.is_some())
                .then(|| (inside().count(), bytes(false), bytes(true))),
        )
    });
    Table::of("regions", rows.collect::<Vec<_>>())
        .text("region", |row| (&row.0.name).into())
        .integer("size_kb", |row| row.0.size)
        .integer("used_kb", |row| row.0.used)
        .ratio_percent("used_percent", |row| Some((row.0.used, row.0.size)))
        .integer("max_used_kb", |row| row.0.max_used)
        .detail(2)
        .integer("free_kb", |row| row.0.free)
        .detail(3)
        .integer("count", |row| row.1.map(|totals| totals.0))
        .integer("live_machine_code", |row| row.1.map(|totals| totals.1))
        .detail(1)
        .integer("dead_machine_code", |row| row.1.map(|totals| totals.2))
        .detail(1)
        .build()
}

fn methods(code: Vec<Code>) -> Table {
    Table::of("methods", code)
        .path("class", |row| (&row.method.class).into())
        .text("method", |row| (&row.method.name).into())
        .text("descriptor", |row| row.method.descriptor.as_ref().into())
        .detail(4)
        .text("code_type", |row| (&row.code_type).into())
        .text("state", |row| row.state().into())
        .detail(1)
        .integer("bytecode", |row| row.method.size)
        .integer("machine_code", |row| row.compilation.machine_code)
        .decimal("expansion", |row| {
            row.compilation
                .machine_code
                .zip(row.method.size)
                .map(|(code, size)| f64::from(code) / f64::from(size))
        })
        .detail(2)
        .integer("invocations", |row| row.compilation.invocations)
        .detail(2)
        .text("region", |row| {
            row.region.as_ref().map(|(_, name)| name).into()
        })
        .detail(3)
        .integer("id", |row| row.compilation.id)
        .detail(3)
        .build()
}
