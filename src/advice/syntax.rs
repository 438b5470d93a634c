//! Tells the regions that are whole statements in the source from those that only look so in bytecode.

use std::ops::Range;

use super::call::{Call, Ending};
use super::subject::Subject;
use crate::class::Flow;
use crate::flow::{Destination, Position, Region};

pub(super) fn is_whole(subject: &Subject<'_>, region: &Region, call: Call) -> bool {
    !continues_outer_loop(subject, region)
        && !ends_in_loop_head(subject, region.range.end)
        && !is_half_a_statement(subject, region, call)
}

pub(super) fn starts_block(subject: &Subject<'_>, start: Position) -> bool {
    start == 0
        || subject.facts.is_join(start)
        || subject.flow(start - 1) == Flow::Branch
        || subject.facts.is_handler(start - 1)
        || !subject.facts.can_move(start - 1)
}

pub(super) fn ends_block(subject: &Subject<'_>, end: Position) -> bool {
    subject.facts.is_join(end) || !subject.facts.can_move(end) || subject.is_glue(end)
}

/// A closing jump or return stays where it is, unless it closes a loop of the run or is that loop's last `break`.
pub(super) fn ends_in_glue(subject: &Subject<'_>, start: Position, end: Position) -> bool {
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

/// Whether the code before `end` is the first part of a `for` whose head takes several lines: it declares a variable
/// that lives just as long as the loop at `end`.
fn ends_in_loop_head(subject: &Subject<'_>, end: Position) -> bool {
    if end == subject.steps.len() || subject.facts.last_source(end) <= end {
        return false;
    }
    let offsets = &subject.facts.offsets;
    let scope = offsets[end]..offsets[subject.facts.last_source(end) + 1];
    let mut names = subject.facts.routine.local_names.iter();
    names.any(|name| name.scope() == scope)
}
