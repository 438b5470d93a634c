//! Makes one log of all the parts that were read.
//!
//! The parts are grouped into runs, one for each JVM. Within a run, several parts may describe the same events, so
//! decisions are taken from one view of it, snapshots from the latest, and samples from the best sampler, while the
//! records of one compilation are joined. Nothing depends on the order in which the files were given.

mod decisions;
mod heat;
mod label;
mod native;
mod profiler_work;
mod runs;
mod same_run;
mod sampled;
mod snapshots;

use super::compilation::Compilation;
use super::file::Heap;
use super::log::{Jvm, Log};
use super::part::Part;
use super::reading::Reading;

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
        snapshots::drop_old(run, &mut log.files);
        add_compilations(&mut log, number, run);
        log.heaps
            .extend(run.iter().flat_map(|part| &part.heaps).map(|heap| Heap {
                jvm: number,
                ..heap.clone()
            }));
    }
    sampled::add(&mut log, &runs);
    native::add(&mut log, &runs);
    log
}

fn describe(run: &[Part], log: &Log) -> Jvm {
    let mut jvm = Jvm {
        process: run.iter().find_map(|part| part.process),
        ..Jvm::default()
    };
    for part in run {
        jvm.settings.fill_from(&part.settings);
    }
    jvm.label = label::of(run, jvm.process, log);
    jvm
}

/// Joins the records that different parts have of one compilation. The part that says most comes first in a run.
fn add_compilations(log: &mut Log, jvm: u32, run: &mut [Part]) {
    let has_several = run
        .iter()
        .filter(|part| !part.compilations.is_empty())
        .count()
        > 1;
    let mut positions = foldhash::HashMap::<(u32, &str), usize>::default();
    for part in run {
        let earlier = log.compilations.len();
        for compilation in std::mem::take(&mut part.compilations) {
            if has_several {
                let key = (compilation.id, &*log.methods[compilation.method].name);
                let position = *positions.entry(key).or_insert(log.compilations.len());
                if position < earlier {
                    log.compilations[position].absorb(&compilation);
                    continue;
                }
            }
            log.compilations.push(Compilation {
                file: part.file,
                jvm,
                ..compilation
            });
        }
    }
}
