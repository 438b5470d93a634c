//! The size of a method after some moves, with what they change in the code that stays.
//!
//! A switch is padded to a multiple of four bytes. And a variable that leaves with its code frees a slot, so that
//! later ones move down, perhaps into the first four, which take a byte less to use.

use std::ops::Range;

use super::candidate::Candidate;
use super::subject::Subject;
use crate::class::Flow;
use crate::flow::{Action, Kind, Position, access_length};

/// A slot that a move frees for the rest of a block.
struct Freed {
    slot: u16,
    width: u16,
    scope: Range<Position>,
}

pub(super) fn size_after(subject: &Subject<'_>, moves: &[Candidate]) -> u32 {
    let facts = &subject.facts;
    // Each range, with the bytes that it saves.
    let mut ranges = Vec::new();
    for chosen in moves {
        let count = chosen.ranges().count() as u32;
        let mut share = chosen.saved / count + chosen.saved % count;
        for range in chosen.ranges() {
            ranges.push((range.clone(), share));
            share = chosen.saved / count;
        }
    }
    ranges.sort_by_key(|(range, _)| range.start);
    let freed: Vec<Freed> = ranges
        .iter()
        .flat_map(|(range, _)| freed_by(subject, range))
        .collect();

    // How far the code has moved towards the start.
    let mut shift = 0i64;
    let mut waiting = ranges.into_iter().peekable();
    let mut position = 0;
    while position < subject.steps.len() {
        if let Some((range, saved)) = waiting.next_if(|(range, _)| range.start == position) {
            shift += i64::from(saved);
            position = range.end;
            continue;
        }
        match *subject.action(position) {
            _ if freed.is_empty() && subject.flow(position) != Flow::Switch => {}
            Action::Switch(_) => {
                let padding = |offset: i64| (-offset - 1).rem_euclid(4);
                let offset = i64::from(facts.offsets[position]);
                shift += padding(offset) - padding(offset - shift);
            }
            Action::Load(_, slot) | Action::Store(_, slot) => {
                let below = freed
                    .iter()
                    .filter(|freed| freed.slot < slot && freed.scope.contains(&position));
                let new_slot = slot.saturating_sub(below.map(|freed| freed.width).sum());
                shift += i64::from(access_length(slot) - access_length(new_slot));
            }
            _ => {}
        }
        position += 1;
    }
    (i64::from(subject.size()) - shift).max(0) as u32
}

/// The variables that are declared in `range` and stay in scope behind it, unused. Far from the first four slots,
/// they make no difference.
fn freed_by(subject: &Subject<'_>, range: &Range<Position>) -> Vec<Freed> {
    const NEAR_SLOTS: u16 = 8;
    let offsets = &subject.facts.offsets;
    let mut freed = Vec::new();
    for name in &subject.facts.routine.local_names {
        let Range { start, end } = name.scope();
        let is_left_behind =
            offsets[range.start] < start && start <= offsets[range.end] && offsets[range.end] < end;
        if name.is_generic
            || name.slot >= NEAR_SLOTS
            || !is_left_behind
            || freed.iter().any(|known: &Freed| known.slot == name.slot)
        {
            continue;
        }
        let scope = range.end..subject.position_at(end).min(subject.steps.len());
        let uses_slot = |position| {
            subject
                .action(position)
                .local()
                .is_some_and(|(_, slot)| slot == name.slot)
        };
        if !scope.clone().any(uses_slot) {
            let descriptor = subject.body.pool.utf8(name.type_text).unwrap_or_default();
            freed.push(Freed {
                slot: name.slot,
                width: Kind::of_descriptor(descriptor.0).slots(),
                scope,
            });
        }
    }
    freed
}
