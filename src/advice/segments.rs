//! Cuts a method where a run of statements could start or end: where the line changes, and around jumps and returns.
//!
//! Each segment has a summary, and those of neighbours add up. They rule out most runs before any instruction of
//! theirs is looked at.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::subject::Subject;
use crate::flow::Position;

#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub start: Position,
    pub end: Position,
    /// The offset at which the innermost block around its start ends, as far as the names of variables show.
    pub scope_end: u32,
    pub summary: Summary,
    /// The first and the last instruction that can lead to its start.
    pub sources_of_start: (Position, Position),
}

/// Of one or more segments in a row.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// The runs of the hottest instruction.
    pub peak: f32,
    /// The first and the last instruction that can lead into them behind their start.
    pub sources: (Position, Position),
    /// The furthest instruction that they jump to.
    pub reach: Position,
    /// How many instructions of the whole method are on earlier lines than any of theirs, and on no later ones.
    before: u32,
    through: u32,
    /// How many of theirs have a line.
    count: u32,
}

impl Summary {
    const EMPTY: Self = Self {
        peak: 0.0,
        sources: (Position::MAX, 0),
        reach: 0,
        before: u32::MAX,
        through: 0,
        count: 0,
    };

    pub(super) fn add(&mut self, next: &Segment) {
        let other = &next.summary;
        self.peak = self.peak.max(other.peak);
        self.add_sources(other.sources);
        self.add_sources(next.sources_of_start);
        self.reach = self.reach.max(other.reach);
        self.before = self.before.min(other.before);
        self.through = self.through.max(other.through);
        self.count += other.count;
    }

    fn add_sources(&mut self, (first, last): (Position, Position)) {
        self.sources = (self.sources.0.min(first), self.sources.1.max(last));
    }

    pub(super) fn has_its_lines_alone(&self) -> bool {
        self.through.saturating_sub(self.before) == self.count
    }
}

pub(super) fn segments(subject: &Subject<'_>) -> Vec<Segment> {
    let (steps, ops) = (&subject.steps, &subject.facts.routine.ops);
    let has_lines = steps.iter().any(|step| step.line.is_some());
    let mut segments = Vec::with_capacity(steps.len() / 4);
    let (mut start, mut summary) = (0, Summary::EMPTY);
    for (position, (step, op)) in steps.iter().zip(ops).enumerate() {
        if step.runs > summary.peak {
            summary.peak = step.runs;
        }
        if position > start && subject.facts.is_join(position) {
            summary.add_sources(subject.facts.sources(position));
        }
        if !op.goes_on() {
            summary.reach = op.action.targets().fold(summary.reach, Position::max);
        }
        let end = position + 1;
        let is_cut = match steps.get(end) {
            None => true,
            Some(next) if has_lines => next.line != step.line || next.line.is_none(),
            Some(_) => subject.facts.states.depth(end) == 0 || subject.is_glue(end),
        };
        if is_cut {
            segments.push(Segment {
                start,
                end,
                scope_end: u32::MAX,
                summary,
                sources_of_start: subject.facts.sources(start),
            });
            (start, summary) = (end, Summary::EMPTY);
        }
    }
    find_scopes(subject, &mut segments);
    count_lines(subject, &mut segments);
    segments
}

fn count_lines(subject: &Subject<'_>, segments: &mut [Segment]) {
    let mut by_line = Vec::with_capacity(segments.len());
    for (number, segment) in segments.iter().enumerate() {
        by_line.extend(subject.steps[segment.start].line.map(|line| (line, number)));
    }
    by_line.sort();
    let mut before = 0;
    for on_one_line in by_line.chunk_by(|a, b| a.0 == b.0) {
        let length = |segment: &Segment| (segment.end - segment.start) as u32;
        let through = before
            + on_one_line
                .iter()
                .map(|&(_, number)| length(&segments[number]))
                .sum::<u32>();
        for &(_, number) in on_one_line {
            let segment = &mut segments[number];
            segment.summary.before = before;
            segment.summary.through = through;
            segment.summary.count = length(segment);
        }
        before = through;
    }
}

/// Sets the `scope_end` of the segments, in one sweep over them and the variables.
fn find_scopes(subject: &Subject<'_>, segments: &mut [Segment]) {
    let names = subject
        .facts
        .routine
        .local_names
        .iter()
        .filter(|name| !name.is_generic);
    let mut scopes: Vec<Range<u32>> = names.map(|name| name.scope()).collect();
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
