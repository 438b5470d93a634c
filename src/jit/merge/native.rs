//! Gives the samples of a native profiler their methods.
//!
//! A sample has an address, and logs, code lists and perf maps say which method had it. Addresses are used again
//! after code is freed, so where both sides have dates, the code that was there at the time counts. If two methods
//! remain possible, the sample stays unresolved.

use super::sampled::scaled_weight;
use crate::jit::file::FileKind;
use crate::jit::log::Log;
use crate::jit::methods::{MethodId, MethodName, Methods};
use crate::jit::part::{FIRST_DATE_MILLISECONDS, Part};
use crate::jit::samples::{CodeRange, NATIVE, NativeSample, Samples, UNRESOLVED};

/// The JVM's clock and the profiler's agree only roughly. Closer than this to a change, a sample could be either side.
const CLOCK_SLACK_MILLISECONDS: i64 = 25;

pub(super) fn add(log: &mut Log, runs: &[Vec<Part>]) {
    if runs
        .iter()
        .flatten()
        .all(|part| part.native_samples.is_empty())
    {
        return;
    }
    let [native, unresolved] =
        [NATIVE, UNRESOLVED].map(|class| log.methods.id(class, "", None, None));
    let code = CodeIndex::new(runs, log);
    let mut jvm_of_process: foldhash::HashMap<u32, u32> = (0..)
        .zip(&log.jvms)
        .filter_map(|(number, jvm)| Some((jvm.process?, number)))
        .collect();

    for (own_jvm, run) in (0..).zip(runs) {
        for part in run.iter().filter(|part| !part.native_samples.is_empty()) {
            let mut total = Samples::default();
            let mut located = Vec::new();
            for sample in &part.native_samples {
                total += Samples {
                    count: 1,
                    interpreted: 0,
                    weight: sample.weight,
                };
                let owner = if sample.is_native {
                    None
                } else {
                    code.owner(sample, runs, &log.methods)
                };
                let jvm = match sample.process {
                    Some(process) => Some(
                        *jvm_of_process
                            .entry(process)
                            .or_insert_with(|| add_process(log, process)),
                    ),
                    None => owner.and_then(|owner| owner.jvm),
                };
                let method = if sample.is_native {
                    native
                } else {
                    owner.map_or(unresolved, |owner| owner.method)
                };
                located.push((jvm, method, sample.weight));
            }
            // A profile that names no process is of the one JVM that its code belongs to, if there is just one.
            let mut jvms = located.iter().filter_map(|&(jvm, ..)| jvm);
            let only_jvm = jvms
                .next()
                .filter(|&first| jvms.all(|other| other == first));
            for (jvm, method, weight) in located {
                let samples = Samples {
                    count: 1,
                    interpreted: 0,
                    weight: scaled_weight(weight, total),
                };
                *log.samples
                    .entry((jvm.or(only_jvm).unwrap_or(own_jvm), method))
                    .or_default() += samples;
            }
            log.native_samples.extend(&part.native_samples);
        }
    }
}

/// A process that only the profile knows.
fn add_process(log: &mut Log, process: u32) -> u32 {
    log.jvms.push(crate::jit::log::Jvm {
        label: process.to_string(),
        process: Some(process),
        ..Default::default()
    });
    log.jvms.len() as u32 - 1
}

struct PlacedCode<'a> {
    range: &'a CodeRange,
    jvm: u32,
    process: Option<u32>,
    /// Milliseconds since 1970.
    installed: Option<i64>,
    /// The furthest end of this range and all before it.
    furthest_end: u64,
}

#[derive(Clone, Copy)]
struct Owner {
    method: MethodId,
    jvm: Option<u32>,
}

/// All ranges of code, by their start.
struct CodeIndex<'a>(Vec<PlacedCode<'a>>);

impl<'a> CodeIndex<'a> {
    fn new(runs: &'a [Vec<Part>], log: &Log) -> Self {
        let mut code = Vec::new();
        for (jvm, run) in (0..).zip(runs) {
            let process = log.jvms[jvm as usize].process;
            for part in run {
                for range in &part.code {
                    let installed = part
                        .started
                        .zip(range.installed)
                        .map(|(start, later)| start.saturating_add(later.into()));
                    code.push(PlacedCode {
                        range,
                        jvm,
                        process,
                        installed,
                        furthest_end: 0,
                    });
                }
            }
        }
        code.sort_by_key(|placed| placed.range.addresses.start);
        let mut furthest_end = 0;
        for placed in &mut code {
            furthest_end = placed.range.addresses.end.max(furthest_end);
            placed.furthest_end = furthest_end;
        }
        Self(code)
    }

    fn at(&self, sample: &NativeSample) -> Vec<&PlacedCode<'a>> {
        let after = self
            .0
            .partition_point(|placed| placed.range.addresses.start <= sample.address);
        let near = self.0[..after]
            .iter()
            .rev()
            .take_while(|placed| placed.furthest_end > sample.address);
        let is_of_process = |placed: &&PlacedCode<'_>| {
            placed
                .process
                .zip(sample.process)
                .is_none_or(|(a, b)| a == b)
        };
        near.filter(|placed| placed.range.addresses.contains(&sample.address))
            .filter(is_of_process)
            .collect()
    }

    fn owner(&self, sample: &NativeSample, runs: &[Vec<Part>], methods: &Methods) -> Option<Owner> {
        let mut candidates = self.at(sample);
        if let Some(date) = date_of(sample, runs) {
            keep_those_present(&mut candidates, date);
        }
        let name = |placed: &PlacedCode<'_>| &*methods[placed.range.method];
        // perf-map-agent can name the inlined method that an address belongs to, within the range of another.
        let named = sample
            .method
            .map(|method| &*methods[method])
            .filter(|method| !method.class.starts_with('('));
        if let Some(named) = named {
            let confirms = |placed: &&PlacedCode<'_>| could_be_same(name(placed), named);
            if sample.is_named_exactly || candidates.iter().any(confirms) {
                candidates.retain(confirms);
            }
        }
        let fullest = candidates
            .iter()
            .max_by_key(|placed| (name(placed).size, name(placed).descriptor.is_some()));
        match fullest {
            Some(fullest)
                if candidates
                    .iter()
                    .all(|placed| could_be_same(name(placed), name(fullest))) =>
            {
                Some(Owner {
                    method: fullest.range.method,
                    jvm: Some(fullest.jvm),
                })
            }
            Some(_) => None,
            None => Some(Owner {
                method: sample.method?,
                jvm: None,
            }),
        }
    }
}

/// Keeps the code that can have been there at `date`.
fn keep_those_present(candidates: &mut Vec<&PlacedCode<'_>>, date: i64) {
    let age = |placed: &PlacedCode<'_>| Some(date.saturating_sub(placed.installed?));
    let ages = || candidates.iter().filter_map(|placed| age(placed));
    let has_dates = ages().next().is_some();
    let newest_certain = ages().filter(|&age| age > CLOCK_SLACK_MILLISECONDS).min();
    candidates.retain(|placed| match age(placed) {
        Some(age) => {
            age >= -CLOCK_SLACK_MILLISECONDS && newest_certain.is_none_or(|newest| age <= newest)
        }
        // A snapshot of the code cache says less than the log of the same process.
        None => !has_dates,
    });
}

fn could_be_same(a: &MethodName, b: &MethodName) -> bool {
    let have_same_parameters = match (&a.descriptor, &b.descriptor) {
        (Some(a), Some(b)) => a.starts_with(b) || b.starts_with(a),
        _ => true,
    };
    a.class == b.class && a.name == b.name && have_same_parameters
}

/// Milliseconds since 1970. An xctrace table counts from the start that its table of contents gives.
fn date_of(sample: &NativeSample, runs: &[Vec<Part>]) -> Option<i64> {
    let time = (sample.time / 1_000_000) as i64;
    if time >= FIRST_DATE_MILLISECONDS {
        return Some(time);
    }
    let mut parts = runs.iter().flatten();
    let contents = parts
        .find(|part| part.kind == FileKind::TraceContents && part.process == sample.process)?;
    Some(contents.started?.saturating_add(time))
}
