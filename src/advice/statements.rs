//! Finds the runs of whole statements that could move.
//!
//! Bytecode shows no statements, but its tables nearly do. A run starts and ends where the line changes. It must have
//! its lines to itself, which keeps a `for` with its header and leaves out the copies of a finally block, and it must
//! end within the scope of every variable that it starts in.

use super::call::Call;
use super::candidate::{Candidate, HELPER_BYTES, Shape, WORTHWHILE_BYTES, largest_helper};
use super::subject::{Subject, is_glue};
use crate::class::{Error, Flow};
use crate::flow::{Action, Destination, Growth, Position, Region};

/// The code between two places where a run can start or end.
struct Segment {
    start: Position,
    end: Position,
    lines: LineSpan,
    peak: f32,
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

pub(super) fn find(
    subject: &Subject<'_>,
    growth: &mut Growth<'_, '_>,
    found: &mut Vec<Candidate>,
) -> Result<(), Error> {
    let segments = segments(subject);
    let mut region = Region::default();
    for (first, segment) in segments.iter().enumerate() {
        let start = segment.start;
        if subject.steps[start].is_generated || is_glue(subject.action(start)) {
            continue;
        }
        let most_bytes = largest_helper(subject.facts.routine.ops[start].entries, subject.limit);
        let last_offset =
            scope_end(subject, start).min(subject.facts.offsets[start].saturating_add(most_bytes));
        growth.start_at(start);
        let (mut lines, mut peak, mut next_bytes) = (LineSpan::EMPTY, 0.0f32, 2 * WORTHWHILE_BYTES);
        for segment in &segments[first..] {
            if subject.facts.offsets[segment.end] > last_offset
                || !growth.grow_to(segment.end)
                || growth.slots_taken() > 0
            {
                break;
            }
            lines.add(segment.lines);
            peak = peak.max(segment.peak);
            // Within straight code, ends that lie close together differ little.
            let is_due = growth.bytes() >= next_bytes || ends_block(subject, segment.end);
            if !is_due
                || !growth.is_closed()
                || !lines.has_its_lines_alone()
                || ends_in_glue(subject, start, segment.end)
            {
                continue;
            }
            subject.body.spend(growth.steps_to_describe() / 4)?;
            if growth.describe(&mut region)
                && let Some(candidate) = price(subject, &region, peak)
            {
                next_bytes = candidate.bytes + candidate.bytes / 8;
                found.push(candidate);
            }
        }
        let tables = subject.facts.routine.catches.len() + subject.facts.routine.local_names.len();
        subject.body.spend((growth.end() - start + tables) / 4)?;
    }
    Ok(())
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
    if candidate.makes_sense(subject.limit) && !continues_outer_loop(subject, region) {
        Some(candidate)
    } else {
        None
    }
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

fn ends_block(subject: &Subject<'_>, end: Position) -> bool {
    subject.facts.is_join(end) || !subject.facts.can_move(end) || is_glue(subject.action(end))
}

/// A closing jump or return stays where it is, unless it closes a loop of the run.
fn ends_in_glue(subject: &Subject<'_>, start: Position, end: Position) -> bool {
    match *subject.action(end - 1) {
        Action::Jump(_, target) if (start..end).contains(&target) => false,
        ref action => matches!(action.flow(), Flow::Goto | Flow::Return),
    }
}

/// The offset at which the innermost block around `position` ends, as far as the names of variables show.
fn scope_end(subject: &Subject<'_>, position: Position) -> u32 {
    let offset = subject.facts.offsets[position];
    let mut nearest = u32::MAX;
    for name in &subject.facts.routine.local_names {
        let end = u32::from(name.start) + u32::from(name.length);
        if u32::from(name.start) <= offset && offset < end {
            nearest = nearest.min(end);
        }
    }
    nearest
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
                subject.facts.states.depth(end) == 0 || is_glue(subject.action(end))
            };
        if is_cut {
            segments.push(Segment {
                start,
                end,
                lines: LineSpan::EMPTY,
                peak: subject.peak(start..end),
            });
            start = end;
        }
    }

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
