//! Finds the method at the address of a sample.
//!
//! Logs, code lists and perf maps say which method had an address. Addresses are used again after
//! code is freed, so where both sides have dates, the code that was there at the time counts. If two
//! methods remain possible, the sample stays unresolved.

use crate::jit::file::FileKind;
use crate::jit::log::Log;
use crate::jit::methods::{MethodId, MethodName, Methods};
use crate::jit::part::{FIRST_DATE_MILLISECONDS, Part};
use crate::jit::samples::{CodeRange, NativeSample};

/// The JVM's clock and the profiler's agree only roughly. Closer than this to a change, a sample could be either side.
const CLOCK_SLACK_MILLISECONDS: i64 = 25;

struct PlacedCode<'a> {
    range: &'a CodeRange,
    jvm: u32,
    process: Option<u32>,
    /// Milliseconds since 1970.
    installed: Option<i64>,
}

#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub method: MethodId,
    /// `None` if only the profiler knows the method.
    pub jvm: Option<u32>,
}

pub(super) struct CodeIndex<'a> {
    runs: &'a [Vec<Part>],
    /// Sorted by their first address. They may overlap.
    code: Vec<PlacedCode<'a>>,
    /// For each range, the furthest end of it and all before it, which shows where a search can stop.
    furthest_ends: Vec<u64>,
}

impl<'a> CodeIndex<'a> {
    pub(super) fn new(runs: &'a [Vec<Part>], log: &Log) -> Self {
        let mut code = Vec::new();
        for (jvm, run) in (0..).zip(runs) {
            let process = log.jvms[jvm as usize].process;
            for part in run {
                for range in &part.code {
                    let installed = match (part.started, range.installed) {
                        (Some(start), Some(uptime)) => Some(start.saturating_add(uptime.into())),
                        _ => None,
                    };
                    code.push(PlacedCode {
                        range,
                        jvm,
                        process,
                        installed,
                    });
                }
            }
        }
        code.sort_by_key(|placed| placed.range.addresses.start);
        let mut furthest_ends = Vec::with_capacity(code.len());
        let mut furthest = 0;
        for placed in &code {
            furthest = placed.range.addresses.end.max(furthest);
            furthest_ends.push(furthest);
        }
        Self {
            runs,
            code,
            furthest_ends,
        }
    }

    /// All code that was ever at the sample's address, and may be of its process.
    fn at(&self, sample: &NativeSample) -> Vec<&PlacedCode<'a>> {
        let after = self
            .code
            .partition_point(|placed| placed.range.addresses.start <= sample.address);
        let mut found = Vec::new();
        for position in (0..after).rev() {
            if self.furthest_ends[position] <= sample.address {
                break;
            }
            let placed = &self.code[position];
            let may_be_of_process = match (placed.process, sample.process) {
                (Some(a), Some(b)) => a == b,
                _ => true,
            };
            if may_be_of_process && placed.range.addresses.contains(&sample.address) {
                found.push(placed);
            }
        }
        found
    }

    pub(super) fn owner(&self, sample: &NativeSample, methods: &Methods) -> Option<Owner> {
        let mut candidates = self.at(sample);
        if let Some(date) = date_of(sample, self.runs) {
            keep_those_present(&mut candidates, date);
        }
        let name = |placed: &PlacedCode<'_>| &*methods[placed.range.method];
        // perf-map-agent can name the inlined method that an address belongs to, within the range of another.
        if let Some(named) = sample.method.map(|method| &*methods[method])
            && !named.class.starts_with('(')
        {
            let confirms = |placed: &&PlacedCode<'_>| could_be_same(name(placed), named);
            if sample.is_named_exactly || candidates.iter().any(confirms) {
                candidates.retain(confirms);
            }
        }
        let fullest = candidates
            .iter()
            .max_by_key(|placed| (name(placed).size, name(placed).descriptor.is_some()));
        let Some(fullest) = fullest else {
            return Some(Owner {
                method: sample.method?,
                jvm: None,
            });
        };
        let all_agree = candidates
            .iter()
            .all(|placed| could_be_same(name(placed), name(fullest)));
        if !all_agree {
            return None;
        }
        Some(Owner {
            method: fullest.range.method,
            jvm: Some(fullest.jvm),
        })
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
