//! The machine code in the code cache, and its totals.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::join::Join;
use super::sum::add_known;
use crate::jit::{Compilation, Compiler, Heap, Log, MethodName, Outcome};
use crate::scan::Packages;

/// The compilations that left machine code, for methods of these packages.
pub(crate) fn installed<'a>(log: &'a Log, packages: &Packages) -> Vec<&'a Compilation> {
    let is_wanted = |compilation: &&Compilation| {
        compilation.machine_code.is_some()
            && packages.admits_dotted(&log.methods[compilation.method].class)
    };
    log.compilations.iter().filter(is_wanted).collect()
}

/// The code of these compilations, largest first.
pub(crate) fn code_of(log: &Log, join: &Join<'_>, installed: &[&Compilation]) -> Vec<Code> {
    let mut code: Vec<Code> = installed
        .iter()
        .map(|compilation| Code::new(log, join, compilation))
        .collect();
    code.sort_by_key(|Code { compilation, .. }| {
        (
            Reverse(compilation.machine_code),
            compilation.jvm,
            compilation.id,
        )
    });
    code
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Live,
    Dead,
    Unknown,
}

impl State {
    pub(crate) fn label(self) -> Option<&'static str> {
        match self {
            Self::Live => Some("live"),
            Self::Dead => Some("dead"),
            Self::Unknown => None,
        }
    }
}

/// One method's machine code.
pub(crate) struct Code {
    pub compilation: Compilation,
    pub method: MethodName,
    /// The position of its heap in the log.
    heap: Option<usize>,
    /// The name of that heap.
    pub region: Option<String>,
    pub code_type: String,
}

impl Code {
    fn new(log: &Log, join: &Join<'_>, compilation: &Compilation) -> Self {
        let mut method = join.resolve(compilation.method).name;
        if method.size.is_none() && compilation.compiler == Some(Compiler::Native) {
            method.size = Some(0);
        }
        let heap = log
            .heaps
            .iter()
            .position(|heap| holds(log, heap, compilation));
        Self {
            compilation: *compilation,
            method,
            heap,
            region: heap.map(|position| log.heaps[position].name.clone()),
            code_type: code_type(compilation),
        }
    }

    pub(crate) fn state(&self) -> State {
        match self.compilation.outcome {
            Some(Outcome::Live) => State::Live,
            Some(Outcome::NotEntrant) => State::Dead,
            Some(Outcome::Compiled | Outcome::Failed | Outcome::Stale) | None => State::Unknown,
        }
    }

    fn bytes(&self) -> u64 {
        self.compilation.machine_code.unwrap_or(0).into()
    }

    /// Bytes of machine code for each byte of bytecode.
    pub(crate) fn expansion(&self) -> Option<f64> {
        Some(f64::from(self.compilation.machine_code?) / f64::from(self.method.size?))
    }
}

fn holds(log: &Log, heap: &Heap, compilation: &Compilation) -> bool {
    let Some(address) = compilation.address else {
        return false;
    };
    // Another process can have a heap at the same address.
    let has_process = |jvm: u32| log.jvms[jvm as usize].process.is_some();
    let is_other_process =
        heap.jvm != compilation.jvm && has_process(heap.jvm) && has_process(compilation.jvm);
    heap.addresses.contains(&address.get()) && !is_other_process
}

fn code_type(compilation: &Compilation) -> String {
    let mut code_type = match (compilation.compiler, compilation.tier) {
        (Some(Compiler::Native), _) => "native wrapper".to_owned(),
        (Some(Compiler::C1), Some(tier)) => format!("C1 tier {tier}"),
        (compiler, _) => compiler.map_or("unknown", Compiler::label).to_owned(),
    };
    if compilation.is_osr {
        code_type.push_str(" OSR");
    }
    code_type
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub count: u64,
    pub machine_code: u64,
    pub bytecode: Option<u64>,
    pub invocations: Option<u64>,
    pub without_size: u64,
    /// The machine code of the methods whose bytecode is known.
    sized_machine_code: u64,
}

impl Totals {
    pub(crate) fn of(all_code: &[Code]) -> Self {
        let mut totals = Self::default();
        for code in all_code {
            totals.add(code);
        }
        totals
    }

    fn add(&mut self, code: &Code) {
        self.count += 1;
        self.machine_code += code.bytes();
        add_known(&mut self.bytecode, code.method.size);
        add_known(&mut self.invocations, code.compilation.invocations);
        match code.method.size {
            None => self.without_size += 1,
            Some(0) => {}
            Some(_) => self.sized_machine_code += code.bytes(),
        }
    }

    /// Bytes of machine code for each byte of bytecode.
    pub(crate) fn expansion(&self) -> Option<f64> {
        Some(self.sized_machine_code as f64 / self.bytecode? as f64)
    }
}

/// The code that has one key.
pub(crate) struct Group<K> {
    pub key: K,
    pub totals: Totals,
}

/// In the order of the keys. Code without a key is left out.
fn grouped<K: Ord>(all_code: &[Code], key_of: impl Fn(&Code) -> Option<K>) -> Vec<Group<K>> {
    let mut groups = BTreeMap::<K, Totals>::new();
    for code in all_code {
        if let Some(key) = key_of(code) {
            groups.entry(key).or_default().add(code);
        }
    }
    groups
        .into_iter()
        .map(|(key, totals)| Group { key, totals })
        .collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TypeKey {
    pub region: Option<String>,
    pub code_type: String,
    pub state: State,
}

pub(crate) fn by_type(all_code: &[Code]) -> Vec<Group<TypeKey>> {
    grouped(all_code, |code| {
        Some(TypeKey {
            region: code.region.clone(),
            code_type: code.code_type.clone(),
            state: code.state(),
        })
    })
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InvocationsKey {
    pub code_type: String,
    /// The power of ten that the count has reached; `None` for a count of zero.
    magnitude: Option<u32>,
    pub state: State,
}

impl InvocationsKey {
    /// `0`, `1-9`, `10-99` and so on.
    pub(crate) fn range(&self) -> String {
        match self.magnitude {
            Some(power) => format!("{}-{}", 10u64.pow(power), 10u64.pow(power + 1) - 1),
            None => "0".to_owned(),
        }
    }
}

/// Only the code whose invocations were counted.
pub(crate) fn by_invocations(all_code: &[Code]) -> Vec<Group<InvocationsKey>> {
    grouped(all_code, |code| {
        let invocations = code.compilation.invocations?;
        Some(InvocationsKey {
            code_type: code.code_type.clone(),
            magnitude: invocations.checked_ilog10(),
            state: code.state(),
        })
    })
}

pub(crate) struct Region {
    pub heap: Heap,
    /// `None` if the files place no code in any heap.
    pub contents: Option<Contents>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub count: u64,
    pub live_bytes: u64,
    pub dead_bytes: u64,
}

pub(crate) fn regions(heaps: &[Heap], all_code: &[Code]) -> Vec<Region> {
    let mut by_heap = vec![Contents::default(); heaps.len()];
    for code in all_code {
        let Some(position) = code.heap else { continue };
        let contents = &mut by_heap[position];
        contents.count += 1;
        match code.state() {
            State::Dead => contents.dead_bytes += code.bytes(),
            State::Live | State::Unknown => contents.live_bytes += code.bytes(),
        }
    }
    let is_any_placed = by_heap.iter().any(|contents| contents.count > 0);
    let mut regions = Vec::new();
    for (heap, contents) in heaps.iter().zip(by_heap) {
        regions.push(Region {
            heap: heap.clone(),
            contents: if is_any_placed { Some(contents) } else { None },
        });
    }
    regions
}
