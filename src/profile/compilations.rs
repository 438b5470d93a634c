//! Totals of a log's compilations.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::sum::add_known;
use crate::jit::{Compilation, Compiler, Log, MethodName, Outcome};

#[derive(Default)]
pub(crate) struct Totals {
    pub count: u64,
    pub osr: u64,
    pub failed: u64,
    /// Recordings and Graal's lines do not say.
    pub not_entrant: Option<u64>,
    pub microseconds: Option<u64>,
    pub bytecode: Option<u64>,
    pub inlined_bytes: Option<u64>,
    pub machine_code: Option<u64>,
    pub allocated_kilobytes: Option<u64>,
}

impl Totals {
    fn add(&mut self, log: &Log, compilation: &Compilation) {
        self.count += 1;
        self.osr += u64::from(compilation.is_osr);
        self.failed += u64::from(compilation.outcome == Some(Outcome::Failed));
        let not_entrant = match compilation.outcome {
            Some(Outcome::NotEntrant) => Some(1),
            Some(Outcome::Live) => Some(0),
            _ => None,
        };
        add_known(&mut self.not_entrant, not_entrant);
        add_known(&mut self.microseconds, compilation.microseconds);
        add_known(&mut self.bytecode, log.methods[compilation.method].size);
        add_known(&mut self.inlined_bytes, compilation.inlined_bytes);
        add_known(&mut self.machine_code, compilation.machine_code);
        add_known(
            &mut self.allocated_kilobytes,
            compilation.allocated_kilobytes,
        );
    }
}

/// The work of one compiler at one tier.
pub(crate) struct CompilerWork {
    pub compiler: Option<Compiler>,
    pub tier: Option<u8>,
    pub totals: Totals,
}

pub(crate) fn by_compiler(log: &Log) -> Vec<CompilerWork> {
    let mut groups = BTreeMap::<_, Totals>::new();
    for compilation in &log.compilations {
        let key = (compilation.compiler, compilation.tier);
        groups.entry(key).or_default().add(log, compilation);
    }
    let mut rows = Vec::new();
    for ((compiler, tier), totals) in groups {
        rows.push(CompilerWork {
            compiler,
            tier,
            totals,
        });
    }
    rows
}

/// A method that one JVM compiled more than once.
pub(crate) struct Recompiled {
    pub method: Arc<MethodName>,
    jvm: u32,
    pub totals: Totals,
}

impl Recompiled {
    fn rank(&self) -> impl Ord {
        (Reverse(self.totals.count), &self.method, self.jvm)
    }
}

/// Most often compiled first. Compilations in different JVMs are no recompilations, so each run counts alone.
pub(crate) fn recompiled(log: &Log) -> Vec<Recompiled> {
    let mut groups = foldhash::HashMap::<_, Totals>::default();
    for compilation in &log.compilations {
        // The JVM's method handle helpers are many methods under few names.
        let is_wrapper = compilation.compiler == Some(Compiler::Native);
        if !is_wrapper && compilation.outcome != Some(Outcome::Stale) {
            let key = (&log.methods[compilation.method], compilation.jvm);
            groups.entry(key).or_default().add(log, compilation);
        }
    }
    let mut rows = Vec::new();
    for ((method, jvm), totals) in groups {
        if totals.count > 1 {
            rows.push(Recompiled {
                method: Arc::clone(method),
                jvm,
                totals,
            });
        }
    }
    rows.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
    rows
}
