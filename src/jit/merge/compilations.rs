//! Joins the records that different parts of a run have of one compilation.
//!
//! They have the same id and the same method name. The part that says most comes first in a run, so
//! its record is kept, and takes from the later ones what it lacks.

use std::mem;

use foldhash::HashMap;

use crate::jit::log::Log;
use crate::jit::methods::Methods;
use crate::jit::part::Part;

pub(super) fn add(log: &mut Log, jvm: u32, run: &mut [Part]) {
    let sources = run.iter().filter(|part| !part.compilations.is_empty());
    if sources.count() > 1 {
        join_records(run, &log.methods);
    }
    for part in run {
        for record in mem::take(&mut part.compilations) {
            log.compilations
                .push(record.into_compilation(part.file, jvm));
        }
    }
}

/// Where a record is in a run.
#[derive(Clone, Copy)]
struct Place {
    part: usize,
    record: usize,
}

fn join_records(run: &mut [Part], methods: &Methods) {
    let mut first_places = HashMap::<(u32, &str), Place>::default();
    for part in 0..run.len() {
        let mut kept = Vec::new();
        for record in mem::take(&mut run[part].compilations) {
            let key = (record.id, &*methods[record.method].name);
            let here = Place {
                part,
                record: kept.len(),
            };
            let first = *first_places.entry(key).or_insert(here);
            if first.part < part {
                run[first.part].compilations[first.record].absorb(&record);
            } else {
                kept.push(record);
            }
        }
        run[part].compilations = kept;
    }
}
