//! Groups parts into runs, one for each JVM.
//!
//! Parts that name a process are placed first. Each part joins the run that has the best evidence for it, unless a
//! member of that run rules it out, and else starts a run of its own.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::same_run::{Evidence, Subject};
use crate::jit::decision::Reason;
use crate::jit::log::Log;
use crate::jit::part::Part;

/// Each run has its parts in the order of their kinds.
pub(super) fn group(mut parts: Vec<Part>, reasons: &[Reason], log: &mut Log) -> Vec<Vec<Part>> {
    // The sort is stable, so the parts of one file stay in order.
    parts.sort_by_cached_key(|part| {
        let is_unnamed = part.process.is_none() && part.chunk.is_none();
        // The pieces of a rotated log are put in the order of their first compilations.
        let first_id = if part.kind.is_text_log() {
            part.started_ids().min()
        } else {
            None
        };
        let path = log.files[part.file as usize].path.clone();
        (is_unnamed, part.kind, first_id.unwrap_or(u32::MAX), path)
    });
    drop_repeated_chunks(&mut parts);
    inherit_process(&mut parts);

    let subjects: Vec<_> = parts
        .iter()
        .map(|part| Subject::new(part, reasons, log))
        .collect();
    let Assignment {
        run_of_part,
        guessed_files,
    } = assign(&subjects);
    let unidentified = unidentified_files(&subjects, &run_of_part);
    for file in unidentified {
        log.files[file as usize].is_unidentified = true;
    }
    for file in guessed_files {
        log.files[file as usize].is_matched_by_guess = true;
    }

    let mut runs: Vec<Vec<Part>> = Vec::new();
    for (part, run) in parts.into_iter().zip(run_of_part) {
        runs.resize_with(runs.len().max(run + 1), Vec::new);
        runs[run].push(part);
    }
    for run in &mut runs {
        run.sort_by_key(|part| part.kind);
    }
    runs
}

/// Recordings that ran at the same time in one JVM hold the same chunks, the last of them to different lengths.
fn drop_repeated_chunks(parts: &mut Vec<Part>) {
    let mut fullest = HashMap::default();
    for (position, part) in parts.iter().enumerate() {
        if let Some(chunk) = &part.chunk {
            let rank = (chunk.events, Reverse(position));
            let best = fullest
                .entry((chunk.time.start, chunk.start_ticks))
                .or_insert(rank);
            *best = rank.max(*best);
        }
    }
    let kept: HashSet<usize> = fullest
        .into_values()
        .map(|(_, Reverse(position))| position)
        .collect();
    for (position, part) in std::mem::take(parts).into_iter().enumerate() {
        if part.chunk.is_none() || kept.contains(&position) {
            parts.push(part);
        }
    }
}

/// A recording names its process in only some of its chunks.
fn inherit_process(parts: &mut [Part]) {
    for file in parts.chunk_by_mut(|a, b| a.file == b.file && a.chunk.is_some()) {
        let mut process = file.iter().find_map(|part| part.process);
        for part in file {
            process = part.process.or(process);
            part.process = process;
        }
    }
}

struct Assignment {
    /// The number of each part's run.
    run_of_part: Vec<usize>,
    /// The files that joined a run on weak evidence.
    guessed_files: Vec<u32>,
}

fn assign(subjects: &[Subject<'_>]) -> Assignment {
    let mut guessed_files = Vec::new();
    let mut members: Vec<Vec<&Subject<'_>>> = Vec::new();
    let mut runs_by_process = HashMap::<Option<u32>, Vec<usize>>::default();
    let mut run_of_part = Vec::new();
    for subject in subjects {
        let process = subject.part.process;
        let candidates: Vec<usize> = match process {
            Some(_) => {
                let of_process = runs_by_process.get(&process).into_iter().flatten();
                let unnamed = runs_by_process.get(&None).into_iter().flatten();
                of_process.chain(unnamed).copied().collect()
            }
            None => (0..members.len()).collect(),
        };
        // Of equally good runs, the first wins.
        let scored = candidates
            .into_iter()
            .filter_map(|run| Some((support(subject, &members[run])?, Reverse(run))));
        let run = match scored.max() {
            Some((evidence, Reverse(run))) => {
                if subject.is_guess(evidence) {
                    guessed_files.push(subject.part.file);
                }
                run
            }
            None => {
                runs_by_process
                    .entry(process)
                    .or_default()
                    .push(members.len());
                members.push(Vec::new());
                members.len() - 1
            }
        };
        members[run].push(subject);
        run_of_part.push(run);
    }
    Assignment {
        run_of_part,
        guessed_files,
    }
}

/// The best evidence that `subject` belongs with `members`, unless one of them rules that out.
fn support(subject: &Subject<'_>, members: &[&Subject<'_>]) -> Option<Evidence> {
    let mut best = Evidence::None;
    for member in members {
        match subject.compare(member) {
            Evidence::Against => return None,
            evidence => best = best.max(evidence),
        }
    }
    if best == Evidence::None {
        None
    } else {
        Some(best)
    }
}

/// The files that stand alone only because they have nothing to be known by, beside others of another kind.
fn unidentified_files(subjects: &[Subject<'_>], run_of_part: &[usize]) -> Vec<u32> {
    let mut kinds_by_run = HashMap::<usize, HashSet<_>>::default();
    for (subject, &run) in subjects.iter().zip(run_of_part) {
        if subject.has_events() {
            kinds_by_run
                .entry(run)
                .or_default()
                .insert(subject.part.kind);
        }
    }
    let all_kinds: HashSet<_> = kinds_by_run.values().flatten().collect();
    let mut files = Vec::new();
    for (subject, run) in subjects.iter().zip(run_of_part) {
        let is_alone = kinds_by_run.get(run).is_some_and(|kinds| kinds.len() == 1);
        if all_kinds.len() > 1 && is_alone && subject.has_events() && subject.is_anonymous() {
            files.push(subject.part.file);
        }
    }
    files
}
