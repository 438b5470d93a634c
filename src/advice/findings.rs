//! Where the detectors put what they find.

use std::ops::Range;

use super::purpose::Purpose;
use crate::flow::switches::Switch;
use crate::flow::units::Position;

/// Code that might move to one new method: one range, or each copy of a finally block.
pub(super) struct Piece {
    pub purpose: Purpose,
    /// What to call it in a sentence.
    pub name: &'static str,
    pub ranges: Vec<Range<Position>>,
}

pub(super) struct Findings {
    /// One for each instruction.
    pub purposes: Vec<Purpose>,
    /// For each instruction, whether only the compiler wrote it.
    pub is_generated: Vec<bool>,
    pub pieces: Vec<Piece>,
    /// Those that the source shows.
    pub switches: Vec<Switch>,
}

impl Findings {
    pub(super) fn new(instruction_count: usize) -> Self {
        Self {
            purposes: vec![Purpose::Other; instruction_count],
            is_generated: vec![false; instruction_count],
            pieces: Vec::new(),
            switches: Vec::new(),
        }
    }

    /// Gives instructions a purpose, unless they have one that comes first.
    pub(super) fn mark(&mut self, range: Range<Position>, purpose: Purpose) {
        for known in &mut self.purposes[range] {
            *known = purpose.min(*known);
        }
    }

    pub(super) fn offer(&mut self, purpose: Purpose, name: &'static str, range: Range<Position>) {
        self.pieces.push(Piece {
            purpose,
            name,
            ranges: vec![range],
        });
    }

    /// Offers each range, and each run of adjacent ones as a whole, since one call can replace it.
    pub(super) fn offer_runs(
        &mut self,
        purpose: Purpose,
        name_of_one: &'static str,
        name_of_run: &'static str,
        ranges: &[Range<Position>],
    ) {
        for run in ranges.chunk_by(|a, b| a.end == b.start) {
            for range in run {
                self.offer(purpose, name_of_one, range.clone());
            }
            if let [first, .., last] = run {
                self.offer(purpose, name_of_run, first.start..last.end);
            }
        }
    }
}
