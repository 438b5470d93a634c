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
    let has_counts = view.iter().any(|part| part.kind.is_xml_log());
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
        let lacks_profile = has_counts && refused.profile.is_none();
        if heat == Heat::Cold && *reason.text == *TOO_BIG && lacks_profile && !is_small {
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

/// How much a view says. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fullness {
    findings: u64,
    is_xml: bool,
    decisions: u64,
}

impl<'a> View<'a> {
    fn new(part: &'a Part) -> Self {
        Self {
            kind: view_kind(part),
            is_placed: is_placed(part),
            parts: vec![part],
            started: part.started_ids().collect(),
        }
    }

    fn accepts(&self, part: &Part) -> bool {
        if self.kind != view_kind(part) {
            return false;
        }
        // A compilation may span two chunks, and repeated chunks are gone already.
        if part.chunk.is_some() {
            return true;
        }
        self.is_placed
            && is_placed(part)
            && !part.started_ids().any(|id| self.started.contains(&id))
    }

    fn fullness(&self, reasons: &[Reason]) -> Fullness {
        let mut findings = 0;
        let mut decisions = 0;
        for part in &self.parts {
            findings += part.count_of(|reason| *reasons[reason].text == *HOT_TOO_BIG);
            decisions += part.count_of(|_| true);
        }
        Fullness {
            findings,
            is_xml: self.kind.is_xml_log(),
            decisions,
        }
    }
}

fn view_kind(part: &Part) -> FileKind {
    if part.kind.is_xml_log() {
        FileKind::LogCompilation
    } else {
        part.kind
    }
}

/// Text without compilations is in a run only because it has the same decisions as another part.
fn is_placed(part: &Part) -> bool {
    !part.kind.is_text_log() || !part.sightings.is_empty()
}

fn fullest_view<'a>(run: &'a [Part], reasons: &[Reason]) -> Vec<&'a Part> {
    let mut views: Vec<View<'a>> = Vec::new();
    for part in run.iter().filter(|part| part.count_of(|_| true) > 0) {
        match views.iter_mut().find(|view| view.accepts(part)) {
            Some(view) => {
                view.parts.push(part);
                view.started.extend(part.started_ids());
            }
            None => views.push(View::new(part)),
        }
    }
    let fullest = views.into_iter().max_by_key(|view| view.fullness(reasons));
    fullest.map(|view| view.parts).unwrap_or_default()
}
