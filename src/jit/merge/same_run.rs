//! Whether two parts come from the same run of a JVM.
//!
//! A process id is the best sign, but text logs have none, and in containers all JVMs share one. So the compilations
//! are compared too. Two runs of one program give many ids to the same methods, but seldom in the same milliseconds.
//! The pieces of a rotated log share no compilation: there, one takes up the ids where the other leaves off.

use std::cmp::Reverse;

use crate::jit::decision::Reason;
use crate::jit::file::FileKind;
use crate::jit::log::Log;
use crate::jit::part::{FIRST_DATE_MILLISECONDS, Part, Sighting};
use crate::jit::reasons::{HOT_TOO_BIG, TOO_LARGE_FOR_C1};

/// Comparing more compilations than this adds no certainty.
const MOST_COMPARED: usize = 300;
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
    /// The counts of two reasons that every kind of log has.
    telling_counts: [u64; 2],
}

/// What two parts say of the compilations that both have.
#[derive(Default)]
struct Overlap {
    common: usize,
    same_method: usize,
    both_started: usize,
    /// For those that both have a time for.
    time_differences: Vec<i64>,
    /// How many times of starts and ends differ.
    near_misses: usize,
    /// Whether the times are on clocks that should agree.
    has_one_clock: bool,
}

impl<'a> Subject<'a> {
    pub fn new(part: &'a Part, reasons: &[Reason], log: &'a Log) -> Self {
        let mut sightings: Vec<_> = part
            .sightings
            .iter()
            .map(|(&id, &sighting)| (id, sighting))
            .collect();
        sightings.sort_unstable_by_key(|&(id, _)| id);
        let telling_counts = [TOO_LARGE_FOR_C1, HOT_TOO_BIG]
            .map(|text| part.count_of(|at| *reasons[at].text == *text));
        Self {
            part,
            log,
            sightings,
            decisions: part.count_of(|_| true),
            telling_counts,
        }
    }

    pub fn has_events(&self) -> bool {
        self.decisions > 0 || !self.sightings.is_empty()
    }

    pub fn is_anonymous(&self) -> bool {
        self.part.process.is_none() && self.sightings.len() < FEWEST_COMPARED
    }

    pub fn compare(&self, earlier: &Self) -> Evidence {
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
        let [too_large, _] = self.telling_counts;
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
    pub fn is_guess(&self, evidence: Evidence) -> bool {
        let [too_large, _] = self.telling_counts;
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
        let mut overlap = Overlap::default();
        let Some(&(first, _)) = other.sightings.first() else {
            return overlap;
        };
        let start = self.sightings.partition_point(|&(id, _)| id < first);
        for (id, own) in &self.sightings[start..] {
            let Some(others) = other.part.sightings.get(id) else {
                continue;
            };
            overlap.common += 1;
            overlap.same_method += usize::from(
                self.log.methods[own.method].name == self.log.methods[others.method].name,
            );
            overlap.both_started += usize::from(own.has_start && others.has_start);
            if let (Some(own), Some(others)) = (own.time, others.time) {
                let (own, others) = on_one_clock((own, self.part), (others, other.part));
                overlap.has_one_clock = is_date(own) == is_date(others);
                overlap.time_differences.push(own.saturating_sub(others));
                overlap.near_misses += usize::from(is_near_miss(own, others));
            }
            if let (Some(own), Some(others)) = (own.ended, others.ended) {
                overlap.near_misses += usize::from(is_near_miss(own, others));
            }
            if overlap.common == MOST_COMPARED {
                break;
            }
        }
        overlap.time_differences.sort_unstable();
        overlap
    }

    fn compare_times(&self, other: &Self, overlap: &Overlap) -> Evidence {
        let differences = &overlap.time_differences;
        if differences.len() < FEWEST_COMPARED {
            let is_same =
                overlap.common >= FEWEST_COMPARED && overlap.same_method == overlap.common;
            let is_piece = self.part.kind.is_text_log()
                && self.part.kind == other.part.kind
                && overlap.both_started == 0;
            // One JVM has no cause to write the same log twice, and two runs with -Xbatch write equal ones.
            if !is_piece
                && self.is_timeless_text()
                && other.is_timeless_text()
                && overlap.both_started >= FEWEST_COMPARED
            {
                return Evidence::Against;
            }
            return if is_same && !is_piece {
                Evidence::SameEvents
            } else {
                Evidence::None
            };
        }
        let kinds = [self.part.kind, other.part.kind];
        let median = differences[differences.len() / 2];
        // Two files of one kind are copies or nothing. Two kinds read the clock one after the other.
        let (expected, spread) = if kinds.contains(&FileKind::Recording) || !overlap.has_one_clock {
            if overlap.has_one_clock && median.unsigned_abs() > DATE_SLACK_MILLISECONDS {
                return Evidence::Against;
            }
            (median, 2)
        } else if kinds[0] == kinds[1] {
            (0, 0)
        } else {
            (0, 1)
        };
        let agreeing = differences
            .iter()
            .filter(|difference| difference.abs_diff(expected) <= spread)
            .count();
        let is_inexact_copy = spread == 0 && overlap.near_misses > 0;
        if is_most(agreeing, differences.len()) && !is_inexact_copy {
            Evidence::SameEvents
        } else if self.part.process.is_some() && other.part.process.is_some() {
            // The same process at the same time, on a machine that was too busy to keep the pace.
            Evidence::None
        } else {
            Evidence::Against
        }
    }

    /// The time between the end of `earlier` and the start of this part, if this is the next piece of its log.
    fn gap_after(&self, earlier: &Self, overlap: &Overlap) -> Option<u64> {
        let is_same_kind = self.part.kind.is_text_log() && self.part.kind == earlier.part.kind;
        if !is_same_kind || overlap.both_started > 0 || overlap.same_method < overlap.common {
            return None;
        }
        let follows_in_ids = match (self.started().next(), earlier.started().next_back()) {
            (Some(&(first, _)), Some(&(last, _))) => first.abs_diff(last) <= ID_SLACK,
            _ => false,
        };
        if overlap.common == 0 && !follows_in_ids {
            return None;
        }
        let first = self
            .started()
            .filter_map(|(_, sighting)| sighting.time)
            .min();
        let last = earlier
            .started()
            .filter_map(|(_, sighting)| sighting.time)
            .max();
        match (first, last) {
            // Threads may write in another order than they read the clock.
            (Some(first), Some(last)) => {
                (first >= last.saturating_sub(20)).then_some(first.abs_diff(last))
            }
            _ => Some(u64::MAX),
        }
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

/// Whether two times differ, and not because the program's digits stand in front of one.
fn is_near_miss(a: i64, b: i64) -> bool {
    a != b && a.abs_diff(b) < a.min(b).unsigned_abs()
}

fn is_most(count: usize, all: usize) -> bool {
    count * 100 >= all * AGREEING_PERCENT
}

fn is_date(time: i64) -> bool {
    time >= FIRST_DATE_MILLISECONDS
}

/// Turns an uptime into a date, if the other time is one and the JVM's start is known.
fn on_one_clock(a: (i64, &Part), b: (i64, &Part)) -> (i64, i64) {
    let dated = |(time, part): (i64, &Part), other: i64| match part.started {
        Some(started) if is_date(other) && !is_date(time) => started.saturating_add(time),
        _ => time,
    };
    (dated(a, b.0), dated(b, a.0))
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
