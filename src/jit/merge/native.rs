//! Counts the samples of native profilers, each for a method and a JVM.
//!
//! A sample's JVM is that of its process, or else that of the code at its address. Failing both, it
//! is the one JVM that the rest of the profile is of, or else the run that the profile was put in.

use foldhash::HashMap;

use super::code_index::CodeIndex;
use super::sampled::scaled_weight;
use crate::jit::log::{Jvm, Log};
use crate::jit::methods::MethodId;
use crate::jit::part::Part;
use crate::jit::samples::{NATIVE, NativeSample, Samples, UNRESOLVED, pseudo_method};

pub(super) fn add(log: &mut Log, runs: &[Vec<Part>]) {
    if runs
        .iter()
        .flatten()
        .all(|part| part.native_samples.is_empty())
    {
        return;
    }
    let mut locator = Locator::new(log, runs);
    for (own_jvm, run) in (0..).zip(runs) {
        for part in run {
            let mut total = Samples::default();
            let mut located = Vec::new();
            for sample in &part.native_samples {
                total += Samples::single(sample.weight);
                located.push(locator.locate(log, sample));
            }
            let usual_jvm = only_jvm(&located).unwrap_or(own_jvm);
            for sample in located {
                let key = (sample.jvm.unwrap_or(usual_jvm), sample.method);
                *log.samples.entry(key).or_default() +=
                    Samples::single(scaled_weight(sample.weight, total));
            }
            log.native_samples.extend(&part.native_samples);
        }
    }
}

struct Located {
    jvm: Option<u32>,
    method: MethodId,
    weight: u64,
}

fn only_jvm(samples: &[Located]) -> Option<u32> {
    let mut jvms = samples.iter().filter_map(|sample| sample.jvm);
    let first = jvms.next()?;
    if jvms.all(|other| other == first) {
        Some(first)
    } else {
        None
    }
}

struct Locator<'a> {
    code: CodeIndex<'a>,
    jvm_of_process: HashMap<u32, u32>,
    native: MethodId,
    unresolved: MethodId,
}

impl<'a> Locator<'a> {
    fn new(log: &mut Log, runs: &'a [Vec<Part>]) -> Self {
        let mut jvm_of_process = HashMap::default();
        for (number, jvm) in (0..).zip(&log.jvms) {
            if let Some(process) = jvm.process {
                jvm_of_process.insert(process, number);
            }
        }
        Self {
            code: CodeIndex::new(runs, log),
            jvm_of_process,
            native: pseudo_method(&mut log.methods, NATIVE),
            unresolved: pseudo_method(&mut log.methods, UNRESOLVED),
        }
    }

    fn locate(&mut self, log: &mut Log, sample: &NativeSample) -> Located {
        let (method, jvm_of_code) = if sample.is_native {
            (self.native, None)
        } else if let Some(owner) = self.code.owner(sample, &log.methods) {
            (owner.method, owner.jvm)
        } else {
            (self.unresolved, None)
        };
        let jvm = match sample.process {
            Some(process) => {
                let known = self.jvm_of_process.entry(process);
                Some(*known.or_insert_with(|| add_process(log, process)))
            }
            None => jvm_of_code,
        };
        Located {
            jvm,
            method,
            weight: sample.weight,
        }
    }
}

/// A process that only the profile knows.
fn add_process(log: &mut Log, process: u32) -> u32 {
    log.jvms.push(Jvm {
        label: process.to_string(),
        process: Some(process),
        ..Jvm::default()
    });
    log.jvms.len() as u32 - 1
}
