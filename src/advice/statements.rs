//! Finds the runs of whole statements that could move.
//!
//! Bytecode shows no statements, but its tables nearly do. A run starts and ends where the line changes. It must have
//! its lines to itself, which keeps a `for` with its header and leaves out the copies of a finally block, and it must
//! end within the scope of every variable that it starts in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Range, RangeInclusive};

use super::call::{Call, Ending, could_be_called};
use super::candidate::{Candidate, HELPER_BYTES, Shape, WORTHWHILE_BYTES, is_cheap};
use super::subject::Subject;
use crate::class::{Error, Flow};
use crate::flow::{Destination, Growth, Position, Region};
use crate::hotspot::HUGE_METHOD_LIMIT;

/// The code between two places where a run can start or end.
struct Segment {
    start: Position,
    end: Position,
    lines: LineSpan,
    peak: f32,
    /// The offset at which the innermost block around its start ends, as far as the names of variables show.
    scope_end: u32,
}

/// Some instructions, and where they are in the source.
#[derive(Clone, Copy)]
struct LineSpan {
    /// How many instructions of the whole method are on earlier lines than any of these, and on no later ones.
    before: u32,
    through: u32,
    count: u32,
}

impl LineSpan {
    const EMPTY: Self = Self {
        before: u32::MAX,
        through: 0,
        count: 0,
    };

    fn add(&mut self, other: Self) {
        self.before = self.before.min(other.before);
        self.through = self.through.max(other.through);
        self.count += other.count;
    }

    fn has_its_lines_alone(self) -> bool {
        self.through.saturating_sub(self.before) == self.count
    }
}

/// The search for the runs of one method.
pub(super) struct Runs<'r> {
    subject: &'r Subject<'r>,
    segments: Vec<Segment>,
    /// Shorter runs, and the difference between starts that are closer, hardly matter.
    grain: u32,
    /// The bytes to save.
    needed: u32,
}

impl<'r> Runs<'r> {
    pub(super) fn new(subject: &'r Subject<'r>, needed: u32, grain: u32) -> Self {
        Self {
            subject,
            segments: segments(subject),
            needed,
            grain: grain.max(2 * WORTHWHILE_BYTES),
        }
    }

    /// Adds the runs that fit a method within the limit.
    pub(super) fn find(
        &self,
        growth: &mut Growth<'_, '_>,
        found: &mut Vec<Candidate>,
    ) -> Result<(), Error> {
        let (subject, mut region) = (self.subject, Region::default());
        let stride = self.grain.max(self.needed.min(subject.limit) / 4);
        let (mut next_offset, mut next_tile) = (0, 0);
        for (first, &Segment { start, .. }) in self.segments.iter().enumerate() {
            let offset = subject.facts.offsets[start];
            // In straight code a run starts every so often, and where the longest run before it has ended.
            if offset < next_offset && start != next_tile && !starts_block(subject, start) {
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
        &self,
        entries: Range<f32>,
        growth: &mut Growth<'_, '_>,
        found: &mut Vec<Candidate>,
    ) -> Result<(), Error> {
        let (subject, mut region) = (self.subject, Region::default());
        // Runs that start close together and end at one place differ little.
        let (mut next_offset, mut known_end) = (0, 0);
        for (first, &Segment { start, .. }) in self.segments.iter().enumerate() {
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

    fn find_from(
        &self,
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
        let (mut lines, mut peak, mut next_bytes) = (LineSpan::EMPTY, 0.0f32, 0);
        for segment in &self.segments[first..] {
            let end = segment.end;
            if offsets[end] > last_offset || !growth.grow_to(end) || growth.slots_taken() > 0 {
                break;
            }
            lines.add(segment.lines);
            peak = peak.max(segment.peak);
            // Within straight code, ends that lie close together differ little.
            let is_due = growth.bytes() >= *bytes.start()
                && (growth.bytes() >= next_bytes || ends_block(subject, end));
            if !is_due
                || !lines.has_its_lines_alone()
                || ends_in_glue(subject, start, end)
                || !could_be_called(growth, subject)
            {
                continue;
            }
            subject.body.spend(growth.steps_to_describe() / 4)?;
            if growth.describe(region)
                && let Some(candidate) = price(subject, region, peak)
            {
                next_bytes = candidate.bytes + self.grain.max(candidate.bytes / 8);
                // A longer run is better only if it is cold, and then it is found from the start of its block.
                let is_best = candidate.saved >= self.needed
                    && (!is_cheap(peak, subject) || !starts_block(subject, start));
                found.push(candidate);
                if is_best {
                    break;
                }
            }
        }
        let routine = subject.facts.routine;
        subject
            .body
            .spend((growth.end() - start + routine.catches.len()) / 4)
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
    if candidate.makes_sense(subject)
        && !continues_outer_loop(subject, region)
        && !ends_in_loop_head(subject, region.range.end)
        && !is_half_a_statement(subject, region, call)
    {
        Some(candidate)
    } else {
        None
    }
}

/// A run that leaves a value has to be the value of a branch, or one expression that the source has.
fn is_half_a_statement(subject: &Subject<'_>, region: &Region, call: Call) -> bool {
    let Range { start, end } = region.range;
    if !matches!(call.ending, Ending::GoesOn(Some(value)) if value.variable.is_none())
        || ends_block(subject, end)
    {
        return false;
    }
    let is_concatenation = subject.body.calls(subject.in_body(end - 1), "append");
    let states = &subject.facts.states;
    is_concatenation
        || (start + 1..end).any(|position| states.depth(position) == states.depth(start))
}

/// Whether the region jumps to its own start as a `continue` of a loop that it is only the beginning of.
fn continues_outer_loop(subject: &Subject<'_>, region: &Region) -> bool {
    let start = region.range.start;
    if subject.facts.last_source(start) < region.range.end {
        return false;
    }
    let is_whole_body = region.exits.iter().all(|exit| match exit.destination {
        Destination::Jump(target) => subject.past_gotos(target) == start,
        _ => true,
    });
    let jumps_to_start = |position| {
        subject
            .action(position)
            .targets()
            .any(|target| target == start)
    };
    !is_whole_body && region.range.clone().any(jumps_to_start)
}

fn starts_block(subject: &Subject<'_>, start: Position) -> bool {
    start == 0
        || subject.facts.is_join(start)
        || subject.flow(start - 1) == Flow::Branch
        || subject.facts.is_handler(start - 1)
        || !subject.facts.can_move(start - 1)
}

fn ends_block(subject: &Subject<'_>, end: Position) -> bool {
    subject.facts.is_join(end) || !subject.facts.can_move(end) || subject.is_glue(end)
}

/// A closing jump or return stays where it is, unless it closes a loop of the run or is that loop's last `break`.
fn ends_in_glue(subject: &Subject<'_>, start: Position, end: Position) -> bool {
    let jumps_back = |position: Position| {
        subject
            .action(position)
            .targets()
            .any(|target| (start..=position).contains(&target))
    };
    let is_last_break = |position: Position| {
        position > start
            && subject.flow(position) == Flow::Goto
            && subject.action(position).targets().eq([position + 1])
            && jumps_back(position - 1)
    };
    match subject.flow(end - 1) {
        Flow::Goto => !jumps_back(end - 1) && !is_last_break(end - 1),
        Flow::Branch => is_last_break(end),
        flow => flow == Flow::Return,
    }
}

/// Whether the code before `end` is the first part of a `for` whose head takes several lines: it declares a variable
/// that lives just as long as the loop at `end`.
fn ends_in_loop_head(subject: &Subject<'_>, end: Position) -> bool {
    if end == subject.steps.len() || subject.facts.last_source(end) <= end {
        return false;
    }
    let offsets = &subject.facts.offsets;
    let scope = offsets[end]..offsets[subject.facts.last_source(end) + 1];
    let mut names = subject.facts.routine.local_names.iter();
    names.any(|name| {
        u32::from(name.start) == scope.start && u32::from(name.length) == scope.end - scope.start
    })
}

/// Sets the `scope_end` of the segments, in one sweep over them and the variables.
fn find_scopes(subject: &Subject<'_>, segments: &mut [Segment]) {
    let names = subject
        .facts
        .routine
        .local_names
        .iter()
        .filter(|name| !name.is_generic);
    let mut scopes: Vec<Range<u32>> = names
        .map(|name| name.start.into()..u32::from(name.start) + u32::from(name.length))
        .collect();
    scopes.sort_unstable_by_key(|scope| scope.start);
    let mut waiting = scopes.into_iter().peekable();
    let mut open = BinaryHeap::new();
    for segment in segments {
        let offset = subject.facts.offsets[segment.start];
        while let Some(scope) = waiting.next_if(|scope| scope.start <= offset) {
            open.push(Reverse(scope.end));
        }
        while open.peek().is_some_and(|&Reverse(end)| end <= offset) {
            open.pop();
        }
        segment.scope_end = open.peek().map_or(u32::MAX, |&Reverse(end)| end);
    }
}

fn segments(subject: &Subject<'_>) -> Vec<Segment> {
    let steps = &subject.steps;
    let has_lines = steps.iter().any(|step| step.line.is_some());
    let mut segments = Vec::with_capacity(steps.len() / 4);
    let mut start = 0;
    for end in 1..=steps.len() {
        let is_cut = end == steps.len()
            || if has_lines {
                steps[end].line != steps[end - 1].line || steps[end].line.is_none()
            } else {
                subject.facts.states.depth(end) == 0 || subject.is_glue(end)
            };
        if is_cut {
            segments.push(Segment {
                start,
                end,
                lines: LineSpan::EMPTY,
                peak: subject.peak(start..end),
                scope_end: u32::MAX,
            });
            start = end;
        }
    }

    find_scopes(subject, &mut segments);
    let line_of = |segment: &Segment| steps[segment.start].line;
    let mut by_line: Vec<&mut Segment> = segments
        .iter_mut()
        .filter(|segment| line_of(segment).is_some())
        .collect();
    by_line.sort_by_key(|segment| line_of(segment));
    let length = |segment: &Segment| (segment.end - segment.start) as u32;
    let mut before = 0;
    for on_one_line in by_line.chunk_by_mut(|a, b| line_of(a) == line_of(b)) {
        let through = before
            + on_one_line
                .iter()
                .map(|segment| length(segment))
                .sum::<u32>();
        for segment in on_one_line {
            segment.lines = LineSpan {
                before,
                through,
                count: length(segment),
            };
        }
        before = through;
    }
    segments
}
