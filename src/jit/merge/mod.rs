//! Makes one log of all the parts that were read.
//!
//! The parts are grouped into runs, one for each JVM. Within a run, several parts may describe the same events, so
//! decisions are taken from one view of it, snapshots from the latest, and samples from the best sampler, while the
//! records of one compilation are joined. Nothing depends on the order in which the files were given.

mod branches;
mod code_index;
mod compilations;
mod decisions;
mod heat;
mod label;
mod native;
mod overlap;
mod profiler_work;
mod runs;
mod same_run;
mod sampled;
mod snapshots;

use super::log::{Jvm, Log};
use super::part::Part;
use super::reading::Reading;
use super::settings::Settings;

pub(super) fn into_log(reading: Reading) -> Log {
    let Reading {
        wanted,
        methods,
        reasons,
        files,
        parts,
        ..
    } = reading;
    let mut log = Log {
        files,
        methods,
        ..Log::default()
    };
    let mut runs = runs::group(parts, &reasons, &mut log);
    for (number, run) in (0..).zip(&mut runs) {
        log.jvms.push(describe(run, &log));
        for part in run.iter() {
            for (&method, &is_optimised) in &part.compiled {
                *log.compiled.entry(method).or_default() |= is_optimised;
            }
        }
        decisions::add(&mut log, number, run, &reasons, wanted);
        branches::add(&mut log, run);
        snapshots::drop_old(run, &mut log.files);
        compilations::add(&mut log, number, run);
        for part in run {
            log.heaps
                .extend(part.heaps.drain(..).map(|heap| heap.into_heap(number)));
        }
    }
    sampled::add(&mut log, &runs);
    native::add(&mut log, &runs);
    log
}

fn describe(run: &[Part], log: &Log) -> Jvm {
    let process = run.iter().find_map(|part| part.process);
    let mut settings = Settings::default();
    for part in run {
        settings.fill_from(&part.settings);
    }
    Jvm {
        label: label::of(run, process, log),
        process,
        settings,
        ..Jvm::default()
    }
}
