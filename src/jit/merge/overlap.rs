//! What two parts say of the compilations that both have. It measures, and `same_run` judges.

use crate::jit::methods::Methods;
use crate::jit::part::{FIRST_DATE_MILLISECONDS, Part, Sighting};

/// Comparing more compilations than this adds no certainty.
const MOST_COMPARED: usize = 300;

#[derive(Default)]
pub(super) struct Overlap {
    /// How many ids both have.
    pub common: usize,
    /// How many of those are of methods with the same name.
    pub same_method: usize,
    /// How many of those start in both.
    pub both_started: usize,
    /// For those that both have a time for, in rising order.
    pub time_differences: Vec<i64>,
    /// How many times of starts and ends differ.
    pub near_misses: usize,
    /// Whether the times are on clocks that should agree.
    pub has_one_clock: bool,
}

impl Overlap {
    /// Looks up `sightings`, which are of `part` and sorted by id, in `other`.
    pub(super) fn measure(
        sightings: &[(u32, Sighting)],
        part: &Part,
        other: &Part,
        methods: &Methods,
    ) -> Self {
        let mut overlap = Self::default();
        for (id, ours) in sightings {
            let Some(theirs) = other.sightings.get(id) else {
                continue;
            };
            overlap.common += 1;
            if methods[ours.method].name == methods[theirs.method].name {
                overlap.same_method += 1;
            }
            if ours.has_start && theirs.has_start {
                overlap.both_started += 1;
            }
            if let (Some(our_time), Some(their_time)) = (ours.time, theirs.time) {
                overlap.add_starts(
                    on_clock_of(their_time, our_time, part),
                    on_clock_of(our_time, their_time, other),
                );
            }
            if let (Some(our_end), Some(their_end)) = (ours.ended, theirs.ended)
                && is_near_miss(our_end, their_end)
            {
                overlap.near_misses += 1;
            }
            if overlap.common == MOST_COMPARED {
                break;
            }
        }
        overlap.time_differences.sort_unstable();
        overlap
    }

    fn add_starts(&mut self, ours: i64, theirs: i64) {
        self.has_one_clock = is_date(ours) == is_date(theirs);
        self.time_differences.push(ours.saturating_sub(theirs));
        if is_near_miss(ours, theirs) {
            self.near_misses += 1;
        }
    }
}

/// Whether two times differ, and not because the program's digits stand in front of one.
fn is_near_miss(a: i64, b: i64) -> bool {
    a != b && a.abs_diff(b) < a.min(b).unsigned_abs()
}

fn is_date(time: i64) -> bool {
    time >= FIRST_DATE_MILLISECONDS
}

/// Turns an uptime of `part` into a date, if `model` is one and the JVM's start is known.
fn on_clock_of(model: i64, time: i64, part: &Part) -> i64 {
    match part.started {
        Some(started) if is_date(model) && !is_date(time) => started.saturating_add(time),
        _ => time,
    }
}
