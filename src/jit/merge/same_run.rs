//! Whether two parts come from the same run of a JVM.
//!
//! A process id is the best sign, but text logs have none, and in containers all JVMs share one. So the compilations
//! are compared too. Two runs of one program give many ids to the same methods, but seldom in the same milliseconds.
//! The pieces of a rotated log share no compilation: there, one takes up the ids where the other leaves off.

use std::cmp::Reverse;

use super::overlap::Overlap;
use crate::jit::decision::Reason;
use crate::jit::file::FileKind;
use crate::jit::log::Log;
use crate::jit::part::{Part, Sighting};
use crate::jit::reasons::{HOT_TOO_BIG, TOO_LARGE_FOR_C1};

/// Fewer could agree by chance.
const FEWEST_COMPARED: usize = 5;

/// Two runs of a short program can agree in fewer compilations or decisions than this.
const FEWEST_CERTAIN: usize = 100;
/// Logs of one kind must agree to the millisecond, which chance does less often.
const FEWEST_CERTAIN_OF_COPIES: usize = 30;

/// The share of compilations that must agree. Program output tears some lines and fuses with some times.
const AGREEING_PERCENT: usize = 85;

/// A recording's clock drifts a little from the JVM's own.
const DATE_SLACK_MILLISECONDS: u64 = 50;
/// A recording dates the JVM from the end of its start-up, and a log from the beginning.
const START_SLACK_MILLISECONDS: u64 = 30_000;

/// C2's queue holds compilations back, so ids do not start in order.
const ID_SLACK: u32 = 2000;

/// Threads may write in another order than they read the clock.
const WRITE_SLACK_MILLISECONDS: i64 = 20;

/// The weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    Against,
    None,
    /// Two kinds of log have the same numbers of decisions.
    SameCounts,
    /// Their compilations agree, but are few or have no times.
    SimilarEvents,
    /// One piece of a log follows the other after this many milliseconds.
    Continues(Reverse<u64>),
    SameProcess,
    /// They have the same compilations, chunks or heaps.
    SameEvents,
}

/// A part, made ready for comparing.
pub(super) struct Subject<'a> {
    pub part: &'a Part,
    log: &'a Log,
    /// By id.
    sightings: Vec<(u32, Sighting)>,
    decisions: u64,
    telling_counts: TellingCounts,
}

/// The counts of two reasons that every kind of log has.
#[derive(PartialEq, Eq)]
struct TellingCounts {
    too_large_for_c1: u64,
    hot_too_big: u64,
}

impl<'a> Subject<'a> {
    pub(super) fn new(part: &'a Part, reasons: &[Reason], log: &'a Log) -> Self {
        let mut sightings: Vec<_> = part
            .sightings
            .iter()
            .map(|(&id, &sighting)| (id, sighting))
            .collect();
        sightings.sort_unstable_by_key(|&(id, _)| id);
        let count = |text: &str| part.count_of(|reason| *reasons[reason].text == *text);
        let telling_counts = TellingCounts {
            too_large_for_c1: count(TOO_LARGE_FOR_C1),
            hot_too_big: count(HOT_TOO_BIG),
        };
        Self {
            part,
            log,
            sightings,
            decisions: part.count_of(|_| true),
            telling_counts,
        }
    }

    pub(super) fn has_events(&self) -> bool {
        self.decisions > 0 || !self.sightings.is_empty()
    }

    pub(super) fn is_anonymous(&self) -> bool {
        self.part.process.is_none() && self.sightings.len() < FEWEST_COMPARED
    }

    pub(super) fn compare(&self, earlier: &Self) -> Evidence {
        let (part, other) = (self.part, earlier.part);
        let has_same_process = match (part.process, other.process) {
            (Some(own), Some(others)) if own != others => return Evidence::Against,
            (own, others) => own.is_some() && others.is_some(),
        };
        if started_apart(part, other) {
            return Evidence::Against;
        }
        if self.shares_file_or_memory(earlier) {
            return Evidence::SameEvents;
        }
        if self.cannot_have_printed(earlier) || earlier.cannot_have_printed(self) {
            return Evidence::Against;
        }
        let overlap = self.overlap(earlier);
        if overlap.common >= FEWEST_COMPARED && !is_most(overlap.same_method, overlap.common) {
            return Evidence::Against;
        }
        match self.compare_times(earlier, &overlap) {
            Evidence::None => {}
            Evidence::SameEvents if self.could_agree_by_chance(earlier, &overlap) => {
                return Evidence::SimilarEvents;
            }
            evidence => return evidence,
        }
        if has_same_process {
            return Evidence::SameProcess;
        }
        if let Some(gap) = self.gap_after(earlier, &overlap) {
            return Evidence::Continues(Reverse(gap));
        }
        let too_large = self.telling_counts.too_large_for_c1;
        // JDK 25 writes jit+inlining without decorators, so it looks like the kind that the JVM prints.
        let are_different_logs = part.kind != other.kind
            || (self.is_anonymous() != earlier.is_anonymous()
                && too_large >= FEWEST_CERTAIN as u64);
        if are_different_logs
            && too_large >= FEWEST_COMPARED as u64
            && self.telling_counts == earlier.telling_counts
        {
            return Evidence::SameCounts;
        }
        Evidence::None
    }

    /// Whether `evidence` that this part belongs to a run could also come from a second run of the program.
    pub(super) fn is_guess(&self, evidence: Evidence) -> bool {
        let too_large = self.telling_counts.too_large_for_c1;
        evidence == Evidence::SimilarEvents
            || (evidence == Evidence::SameCounts && too_large < FEWEST_CERTAIN as u64)
    }

    /// Whether `text` is a text log that this JVM's options rule out. `jcmd VM.log` can start one later.
    fn cannot_have_printed(&self, text: &Self) -> bool {
        let is_from_the_start = text.sightings.first().is_none_or(|&(id, _)| id == 1);
        self.part.could_print == Some(false) && text.part.kind.is_text_log() && is_from_the_start
    }

    /// With -Xbatch every run has the same ids, and on an idle machine nearly the same times.
    fn could_agree_by_chance(&self, other: &Self, overlap: &Overlap) -> bool {
        let are_bare_text = [self.part, other.part]
            .iter()
            .all(|part| part.kind.is_text_log() && part.process.is_none());
        let has_times = overlap.time_differences.len() >= FEWEST_COMPARED;
        let fewest = if self.part.kind == other.part.kind {
            FEWEST_CERTAIN_OF_COPIES
        } else {
            FEWEST_CERTAIN
        };
        are_bare_text && (!has_times || overlap.common < fewest)
    }

    fn shares_file_or_memory(&self, other: &Self) -> bool {
        let (part, other) = (self.part, other.part);
        let are_neighbours = match (&part.chunk, &other.chunk) {
            (Some(a), Some(b)) => a.time.start == b.time.end || b.time.start == a.time.end,
            _ => false,
        };
        let shares_heap = match (part.heaps.first(), other.heaps.first()) {
            (Some(a), Some(b)) => !a.addresses.is_empty() && a.addresses == b.addresses,
            _ => false,
        };
        part.file == other.file || are_neighbours || shares_heap
    }

    fn overlap(&self, other: &Self) -> Overlap {
        let Some(&(first, _)) = other.sightings.first() else {
            return Overlap::default();
        };
        let start = self.sightings.partition_point(|&(id, _)| id < first);
        Overlap::measure(
            &self.sightings[start..],
            self.part,
            other.part,
            &self.log.methods,
        )
    }

    /// For parts that have too few times in common to compare.
    fn compare_ids(&self, other: &Self, overlap: &Overlap) -> Evidence {
        let are_pieces = self.is_same_kind_of_text(other) && overlap.both_started == 0;
        if are_pieces {
            return Evidence::None;
        }
        // One JVM has no cause to write the same log twice, and two runs with -Xbatch write equal ones.
        if self.is_timeless_text()
            && other.is_timeless_text()
            && overlap.both_started >= FEWEST_COMPARED
        {
            return Evidence::Against;
        }
        if overlap.common >= FEWEST_COMPARED && overlap.same_method == overlap.common {
            Evidence::SameEvents
        } else {
            Evidence::None
        }
    }

    fn compare_times(&self, other: &Self, overlap: &Overlap) -> Evidence {
        let differences = &overlap.time_differences;
        if differences.len() < FEWEST_COMPARED {
            return self.compare_ids(other, overlap);
        }
        let has_recording = [self.part.kind, other.part.kind].contains(&FileKind::Recording);
        let median = differences[differences.len() / 2];
        if has_recording && overlap.has_one_clock && median.unsigned_abs() > DATE_SLACK_MILLISECONDS
        {
            return Evidence::Against;
        }
        let agree_within = |spread: u64, expected: i64| {
            let near = differences
                .iter()
                .filter(|difference| difference.abs_diff(expected) <= spread);
            is_most(near.count(), differences.len())
        };
        let agree = if has_recording || !overlap.has_one_clock {
            // Two clocks can only keep the same pace.
            agree_within(2, median)
        } else if self.part.kind == other.part.kind {
            // Two files of one kind are copies or nothing.
            agree_within(0, 0) && overlap.near_misses == 0
        } else {
            // Two kinds read the clock one after the other.
            agree_within(1, 0)
        };
        if agree {
            Evidence::SameEvents
        } else if self.part.process.is_some() && other.part.process.is_some() {
            // The same process at the same time, on a machine that was too busy to keep the pace.
            Evidence::None
        } else {
            Evidence::Against
        }
    }

    fn is_same_kind_of_text(&self, other: &Self) -> bool {
        self.part.kind.is_text_log() && self.part.kind == other.part.kind
    }

    /// The time between the end of `earlier` and the start of this part, if this is the next piece of its log.
    fn gap_after(&self, earlier: &Self, overlap: &Overlap) -> Option<u64> {
        if !self.is_same_kind_of_text(earlier)
            || overlap.both_started > 0
            || overlap.same_method < overlap.common
        {
            return None;
        }
        let follows_in_ids = match (self.started().next(), earlier.started().next_back()) {
            (Some(&(first, _)), Some(&(last, _))) => first.abs_diff(last) <= ID_SLACK,
            _ => false,
        };
        if overlap.common == 0 && !follows_in_ids {
            return None;
        }
        match (self.start_times().min(), earlier.start_times().max()) {
            (Some(first), Some(last)) if first < last.saturating_sub(WRITE_SLACK_MILLISECONDS) => {
                None
            }
            (Some(first), Some(last)) => Some(first.abs_diff(last)),
            // Without times it may follow, but any piece with times fits better.
            _ => Some(u64::MAX),
        }
    }

    fn start_times(&self) -> impl Iterator<Item = i64> {
        self.started().filter_map(|(_, sighting)| sighting.time)
    }

    fn is_timeless_text(&self) -> bool {
        let has_times = self
            .sightings
            .iter()
            .any(|(_, sighting)| sighting.time.is_some());
        self.part.kind.is_text_log() && self.part.process.is_none() && !has_times
    }

    fn started(&self) -> impl DoubleEndedIterator<Item = &(u32, Sighting)> {
        self.sightings
            .iter()
            .filter(|(_, sighting)| sighting.has_start)
    }
}

/// Whether the dates at which their JVMs started show two JVMs.
fn started_apart(a: &Part, b: &Part) -> bool {
    let (Some(a_started), Some(b_started)) = (a.started, b.started) else {
        return false;
    };
    let later = if a_started > b_started { a } else { b };
    if later.is_start_rough && a.is_start_rough != b.is_start_rough {
        return false;
    }
    let has_one_source = a.kind == b.kind && a.is_start_rough == b.is_start_rough;
    let slack = if has_one_source {
        0
    } else {
        START_SLACK_MILLISECONDS
    };
    a_started.abs_diff(b_started) > slack
}

fn is_most(count: usize, all: usize) -> bool {
    count * 100 >= all * AGREEING_PERCENT
}

#[cfg(test)]
mod tests {
    use super::{FileKind, Part, started_apart};

    #[test]
    fn async_profiler_dates_a_jvm_differently_from_its_own_recording() {
        let recording = |started, is_start_rough| Part {
            kind: FileKind::Recording,
            started: Some(started),
            is_start_rough,
            ..Part::default()
        };
        let own = recording(100_111, false);
        assert!(!started_apart(&own, &recording(100_033, true)));
        assert!(!started_apart(&own, &recording(900_000, true)));
        assert!(started_apart(&own, &recording(1_000, true)));
        assert!(started_apart(&own, &recording(100_033, false)));
    }
}
