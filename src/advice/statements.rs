//! Finds the runs of whole statements that could move.
//!
//! Bytecode shows no statements, but its tables nearly do. A run starts and ends where the line changes. It must have
//! its lines to itself, which keeps a `for` with its header and leaves out the copies of a finally block, and it must
//! end within the scope of every variable that it starts in.

use std::ops::{Range, RangeInclusive};

use super::call::{Call, are_alike, could_be_called};
use super::candidate::{Candidate, HELPER_BYTES, Shape, WORTHWHILE_BYTES, bare_cost, is_cheap};
use super::segments::{Segment, Summary, segments};
use super::subject::Subject;
use super::syntax::{ends_block, ends_in_glue, is_whole, starts_block};
use crate::class::Error;
use crate::flow::{Growth, Position, Region};
use crate::hotspot::HUGE_METHOD_LIMIT;

/// The search for the runs of one method.
pub(super) struct Runs<'r> {
    subject: &'r Subject<'r>,
    segments: Vec<Segment>,
    /// Shorter runs, and the difference between starts that are closer, hardly matter.
    grain: u32,
    /// The bytes to save.
    needed: u32,
    /// The cost of the best move so far that is enough by itself.
    best_cost: f32,
}

impl<'r> Runs<'r> {
    pub(super) fn new(subject: &'r Subject<'r>, needed: u32, grain: u32) -> Self {
        Self {
            subject,
            segments: segments(subject),
            needed,
            best_cost: f32::MAX,
            grain: grain.max(2 * WORTHWHILE_BYTES),
        }
    }

    /// Adds the runs that fit a method within the limit.
    pub(super) fn find(
        &mut self,
        growth: &mut Growth<'_, '_>,
        found: &mut Vec<Candidate>,
    ) -> Result<(), Error> {
        let (subject, mut region) = (self.subject, Region::default());
        let stride = self.grain.max(self.needed.min(subject.limit) / 4);
        let (mut next_offset, mut next_block, mut next_tile) = (0, 0, 0);
        for first in 0..self.segments.len() {
            let start = self.segments[first].start;
            let offset = subject.facts.offsets[start];
            // In straight code a run starts every so often, and where the longest run before it has ended.
            if offset < next_offset
                && start != next_tile
                && (offset < next_block || !starts_block(subject, start))
            {
                continue;
            }
            let known = found.len();
            self.find_from(
                first,
                self.grain..=subject.limit,
                growth,
                &mut region,
                found,
            )?;
            match found[known..].last() {
                Some(longest) => {
                    next_offset = offset + stride;
                    next_block = offset + self.grain / 2;
                    if start >= next_tile {
                        next_tile = longest.range.end;
                    }
                }
                None if growth.end() > start && growth.bytes() > stride => {
                    next_offset = offset + stride / 2
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Adds the longer runs that start a block and are entered so often for each call.
    pub(super) fn find_long(
        &mut self,
        entries: Range<f32>,
        growth: &mut Growth<'_, '_>,
        found: &mut Vec<Candidate>,
    ) -> Result<(), Error> {
        let (subject, mut region) = (self.subject, Region::default());
        // Runs that start close together and end at one place differ little.
        let (mut next_offset, mut known_end) = (0, 0);
        for first in 0..self.segments.len() {
            let start = self.segments[first].start;
            let offset = subject.facts.offsets[start];
            let is_rare = entries.contains(&subject.facts.routine.ops[start].entries);
            if !is_rare
                || !starts_block(subject, start)
                || (offset < next_offset && start < known_end)
            {
                continue;
            }
            let known = found.len();
            self.find_from(
                first,
                subject.limit..=HUGE_METHOD_LIMIT,
                growth,
                &mut region,
                found,
            )?;
            if let Some(longest) = found[known..].last() {
                (next_offset, known_end) = (offset + longest.bytes / 4, longest.range.end);
            }
        }
        Ok(())
    }

    /// Whether no run with such hot code, of at most so many bytes, could be much better than a move that is known.
    fn is_beaten(&self, peak: f32, most_bytes: u32) -> bool {
        const LITTLE: f32 = 0.1;
        let best_saving = if is_cheap(peak, self.subject) {
            most_bytes
        } else {
            self.needed
        };
        bare_cost(peak, best_saving, self.subject) + LITTLE > self.best_cost
    }

    fn find_from(
        &mut self,
        first: usize,
        bytes: RangeInclusive<u32>,
        growth: &mut Growth<'_, '_>,
        region: &mut Region,
        found: &mut Vec<Candidate>,
    ) -> Result<(), Error> {
        let (subject, start) = (self.subject, self.segments[first].start);
        let offsets = &subject.facts.offsets;
        let is_too_near_end = subject.size() - offsets[start] < *bytes.start();
        if is_too_near_end || subject.steps[start].is_generated || subject.is_glue(start) {
            return Ok(());
        }
        let last_offset = self.segments[first]
            .scope_end
            .min(offsets[start].saturating_add(*bytes.end()));
        if last_offset - offsets[start] < *bytes.start() {
            return Ok(());
        }
        growth.start_at(start);
        let known = found.len();
        let (mut summary, mut checked_peak) = (self.segments[first].summary, -1.0);
        let (mut next_bytes, mut steps) = (0, subject.facts.routine.catches.len());
        for segment in &self.segments[first..] {
            let end = segment.end;
            if segment.start > start {
                summary.add(segment);
            }
            if offsets[end] > last_offset || summary.sources.0 < start {
                break;
            }
            if summary.peak > checked_peak
                && self.is_beaten(summary.peak, last_offset - offsets[start])
            {
                break;
            }
            checked_peak = summary.peak;
            steps += 1;
            // Within straight code, ends that lie close together differ little.
            let length = offsets[end] - offsets[start];
            let is_due =
                length >= *bytes.start() && (length >= next_bytes || ends_block(subject, end));
            if !is_due || !could_be_statements(subject, start..end, &summary) {
                continue;
            }
            if !growth.grow_to(end) || growth.slots_taken() > 0 {
                break;
            }
            if !could_be_called(growth, subject) {
                continue;
            }
            steps += 4 + growth.steps_to_describe();
            if growth.describe(region)
                && let Some(candidate) = price(subject, region, summary.peak)
            {
                next_bytes = length + self.grain.max(length / 8);
                let is_enough = candidate.saved >= self.needed;
                if is_enough {
                    self.best_cost = self.best_cost.min(candidate.cost(subject));
                }
                keep(candidate, found, known);
                // A longer run is better only if it is cold, and then it is found from the start of its block.
                if is_enough && !(is_cheap(summary.peak, subject) && starts_block(subject, start)) {
                    break;
                }
            }
        }
        subject.body.spend((steps + growth.end() - start) / 4)
    }
}

fn could_be_statements(
    subject: &Subject<'_>,
    Range { start, end }: Range<Position>,
    summary: &Summary,
) -> bool {
    let has_second_way_out = || {
        summary.reach > end
            && subject.action(end - 1).falls_through()
            && !are_alike(
                subject.past_gotos(summary.reach),
                subject.past_gotos(end),
                subject,
            )
    };
    summary.has_its_lines_alone()
        && summary.sources.1 < end
        && !has_second_way_out()
        && !ends_in_glue(subject, start, end)
}

/// Adds a run to those with its start, which begin at `first`. It replaces one that is hardly longer than the one
/// before it, so that a start has few however many blocks follow it.
fn keep(candidate: Candidate, found: &mut Vec<Candidate>, first: usize) {
    match &mut found[first..] {
        [.., older, latest]
            if latest.bytes < older.bytes + older.bytes / 8 && latest.saved <= candidate.saved =>
        {
            *latest = candidate
        }
        _ => found.push(candidate),
    }
}

fn price(subject: &Subject<'_>, region: &Region, peak: f32) -> Option<Candidate> {
    let call = Call::of(region, subject)?;
    let bytes = subject.facts.bytes(region.range.clone());
    let candidate = Candidate {
        shape: Shape::Statements,
        range: region.range.clone(),
        bytes,
        saved: bytes.checked_sub(call.bytes)?,
        call: Some(call),
        helper_bytes: bytes + HELPER_BYTES,
        entries: region.entries,
        peak,
    };
    if candidate.makes_sense(subject) && is_whole(subject, region, call) {
        Some(candidate)
    } else {
        None
    }
}
