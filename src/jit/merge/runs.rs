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
        let first_started = part
            .sightings
            .iter()
            .filter(|(_, seen)| seen.has_start)
            .map(|(&id, _)| id)
            .min();
        let place_in_log = first_started
            .filter(|_| part.kind.is_text_log())
            .unwrap_or(u32::MAX);
        let file = &log.files[part.file as usize];
        (
            part.process.is_none() && part.chunk.is_none(),
            part.kind,
            place_in_log,
            file.path.clone(),
        )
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
    let mut positions = 0..;
    parts.retain(|part| {
        positions
            .next()
            .is_some_and(|position| part.chunk.is_none() || kept.contains(&position))
    });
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
            Some(_) => [process, None]
                .iter()
                .filter_map(|key| runs_by_process.get(key))
                .flatten()
                .copied()
                .collect(),
            None => (0..members.len()).collect(),
        };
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
    (best > Evidence::None).then_some(best)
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
