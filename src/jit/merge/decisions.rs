//! Takes a run's inlining decisions from one view of it.
//!
//! A view is a set of parts that add up, since no compilation starts in two of them: an XML log with its thread
//! logs, the chunks of a recording, or the pieces of a rotated text log. Different views repeat each other.

use foldhash::HashSet;

use super::heat;
use super::profiler_work::ProfilerWork;
use crate::jit::decision::{Heat, Reason, Refusal};
use crate::jit::file::FileKind;
use crate::jit::log::Log;
use crate::jit::part::{Decisions, Part};
use crate::jit::reading::Wanted;
use crate::jit::reasons::{HOT_TOO_BIG, TOO_BIG};

pub(super) fn add(log: &mut Log, jvm: u32, run: &[Part], reasons: &[Reason], wanted: Wanted) {
    let profiler_work = ProfilerWork::of(run, &log.methods);
    let mut kept = Vec::new();
    let view = fullest_view(run, reasons);
    let has_counts = view
        .iter()
        .any(|part| matches!(part.kind, FileKind::LogCompilation | FileKind::ThreadLog));
    for part in view {
        kept.push(&part.decisions);
        for (&root, decisions) in &part.suspect_decisions {
            if !profiler_work.explains(root) {
                kept.push(decisions);
            }
        }
    }
    for decisions in kept {
        add_refusals(log, jvm, decisions, reasons, wanted, has_counts);
        for (&reason, &count) in &decisions.counts {
            *log.reasons.entry(reasons[reason].clone()).or_default() += count;
            log.jvms[jvm as usize].decisions += count;
        }
        for (&callee, &has_run) in &decisions.huge_callees {
            *log.huge_callees.entry(callee).or_default() |= has_run;
        }
        log.judged.extend(&decisions.judged);
        log.virtual_calls.extend(&decisions.virtual_calls);
        let largest = &mut log.jvms[jvm as usize].largest_inlined;
        *largest = decisions.largest_inlined.max(*largest);
    }
}

fn add_refusals(
    log: &mut Log,
    jvm: u32,
    decisions: &Decisions,
    reasons: &[Reason],
    wanted: Wanted,
    has_counts: bool,
) {
    let settings = log.jvms[jvm as usize].settings;
    for ((site, reason), refused) in &decisions.refusals {
        let mut reason = reasons[*reason].clone();
        let callee = &log.methods[site.callee];
        let caller = site.caller.map(|caller| &*log.methods[caller]);
        let mut heat = heat::of(&reason.text, callee, caller, refused.profile, &settings);
        if *reason.text == *HOT_TOO_BIG && heat != Heat::Hot {
            reason.text = TOO_BIG.into();
        }
        // A cold call of a big method is kept, since it may be the only sign that the method ran.
        let is_small = callee.size.is_some_and(|size| size <= settings.hot_limit());
        if heat == Heat::Cold
            && *reason.text == *TOO_BIG
            && has_counts
            && refused.profile.is_none()
            && !is_small
        {
            heat = Heat::Unprofiled;
        }
        if heat == Heat::Cold && is_small && !wanted.all_refusals {
            continue;
        }
        let refusal = Refusal {
            jvm,
            callee: site.callee,
            caller: site.caller,
            offset: site.offset,
            reason,
            heat,
        };
        log.refusals.entry(refusal).or_default().add(refused.counts);
    }
}

struct View<'a> {
    kind: FileKind,
    /// Whether its compilations show which stretch of the run it covers.
    is_placed: bool,
    parts: Vec<&'a Part>,
    started: HashSet<u32>,
}

/// The view with the most findings, or else the most decisions of any kind. An XML log has the most of those.
fn fullest_view<'a>(run: &'a [Part], reasons: &[Reason]) -> Vec<&'a Part> {
    let mut views: Vec<View<'a>> = Vec::new();
    for part in run.iter().filter(|part| part.count_of(|_| true) > 0) {
        let kind = if part.kind == FileKind::ThreadLog {
            FileKind::LogCompilation
        } else {
            part.kind
        };
        let started = || {
            part.sightings
                .iter()
                .filter(|(_, sighting)| sighting.has_start)
                .map(|(&id, _)| id)
        };
        // Text without compilations is in a run because it has the same decisions as another part.
        let is_placed = !kind.is_text_log() || !part.sightings.is_empty();
        // A compilation may span two chunks, and repeated chunks are gone already.
        let adds_to = |view: &&mut View<'_>| {
            let continues =
                view.is_placed && is_placed && !started().any(|id| view.started.contains(&id));
            view.kind == kind && (part.chunk.is_some() || continues)
        };
        match views.iter_mut().find(adds_to) {
            Some(view) => {
                view.parts.push(part);
                view.started.extend(started());
            }
            None => views.push(View {
                kind,
                is_placed,
                parts: vec![part],
                started: started().collect(),
            }),
        }
    }
    let fullness = |view: &View<'_>| {
        let count = |is_counted: &dyn Fn(usize) -> bool| -> u64 {
            view.parts
                .iter()
                .map(|part| part.count_of(is_counted))
                .sum()
        };
        let findings = count(&|reason| *reasons[reason].text == *HOT_TOO_BIG);
        (
            findings,
            view.kind == FileKind::LogCompilation,
            count(&|_| true),
        )
    };
    views
        .into_iter()
        .max_by_key(fullness)
        .map(|view| view.parts)
        .unwrap_or_default()
}
