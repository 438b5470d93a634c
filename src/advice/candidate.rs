//! A move that could be made, and how much it is to be avoided.
//!
//! The unit of cost is one move. Heat counts most, so that three cold moves beat a hot one, and then parameters.
//! Of two cold moves the larger is better, since it leaves more room; of two hot ones the smaller.

use std::ops::Range;

use super::call::{Call, Ending};
use super::purpose::Purpose;
use super::subject::Subject;
use crate::flow::Position;
use crate::hotspot::HUGE_METHOD_LIMIT;

/// A smaller gain is not worth a method.
pub(super) const WORTHWHILE_BYTES: u32 = 4;

/// From this many runs for each call, code is hot.
pub(super) const HOT_RUNS: f32 = 0.75;

/// As a share of the runs of the hottest code.
const CHEAP_HEAT: f32 = 0.3;

/// Code that is entered in fewer calls than this share may go to a method of any size. For other code that is the
/// last resort.
pub(super) const RARE: f32 = 0.05;

/// What a new method has besides the code that moves: its return, with a value.
pub(super) const HELPER_BYTES: u32 = 3;

#[derive(Debug, Clone)]
pub(super) enum Shape {
    /// Whole statements, or an expression on lines of its own.
    Statements,
    /// What a detector found.
    Piece {
        purpose: Purpose,
        name: &'static str,
        /// The other copies of a finally block.
        copies: Vec<Range<Position>>,
    },
    /// The cases of a switch from one on. They go to a second switch, which the default calls.
    LastCases { switch: usize, first_case: usize },
    /// A key far from the others, which the default case tests for.
    FarKey(i32),
}

#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub shape: Shape,
    pub range: Range<Position>,
    pub bytes: u32,
    pub saved: u32,
    /// `None` if it makes no new method.
    pub call: Option<Call>,
    /// The size of the new method, roughly.
    pub helper_bytes: u32,
    /// For each call of the method: how often the new one is called, and how often its hottest instruction runs.
    pub entries: f32,
    pub peak: f32,
}

/// The most entries for each call at which a new method may itself be over the limit. Code that only looks as if it
/// runs in most calls, such as the tail behind a fast path, gets the benefit of the doubt.
pub(super) fn rare_enough(subject: &Subject<'_>) -> f32 {
    if subject.has_profile { 0.5 } else { 0.8 }
}

/// The largest new method that makes sense for code that is entered so often.
pub(super) fn largest_helper(entries: f32, subject: &Subject<'_>) -> u32 {
    /// A new method must not come out huge itself, even if it is somewhat larger than predicted.
    const SAFELY_COMPILED: u32 = HUGE_METHOD_LIMIT - 200;
    if subject.limit > HUGE_METHOD_LIMIT {
        subject.limit
    } else if entries < rare_enough(subject) || subject.limit > SAFELY_COMPILED {
        SAFELY_COMPILED
    } else {
        subject.limit
    }
}

/// Whether more of code that runs so often makes a better move.
pub(super) fn is_cheap(peak: f32, subject: &Subject<'_>) -> bool {
    peak < CHEAP_HEAT * subject.most_runs
}

/// The cost of a move that has no parameters and nothing else against it.
pub(super) fn bare_cost(peak: f32, saved: u32, subject: &Subject<'_>) -> f32 {
    let heat = peak / subject.most_runs;
    let for_size = 2.0 * (heat - CHEAP_HEAT) * saved as f32 / subject.size() as f32;
    let for_most_calls = if peak >= HOT_RUNS { 0.5 } else { 0.0 };
    1.0 + 2.0 * (heat - 0.1).max(0.0) + for_size + for_most_calls
}

impl Candidate {
    pub(super) fn makes_sense(&self, subject: &Subject<'_>) -> bool {
        self.saved >= WORTHWHILE_BYTES && self.helper_bytes <= largest_helper(self.entries, subject)
    }

    pub(super) fn ranges(&self) -> impl Iterator<Item = &Range<Position>> {
        let copies = match &self.shape {
            Shape::Piece { copies, .. } => &copies[..],
            _ => &[],
        };
        [&self.range].into_iter().chain(copies)
    }

    pub(super) fn cost(&self, subject: &Subject<'_>) -> f32 {
        let Some(call) = self.call else {
            return 1.0;
        };
        let mut cost = bare_cost(self.peak, self.saved, subject) + 0.04 * call.parameters as f32;
        if self.helper_bytes > subject.limit {
            cost += 24.0 * self.entries;
        }
        if matches!(call.ending, Ending::MayReturn) {
            cost += 0.5;
        }
        match self.shape {
            // A piece has a name that says what it is.
            Shape::Piece { .. } => cost - 0.1,
            Shape::LastCases { .. } => cost + 0.2,
            _ => cost,
        }
    }
}
