//! The switch statements of a method: their extent and their cases.
//!
//! Bytecode has only the table of jumps. Compilers lay the cases out one after the other, so each
//! reaches to the next target, and the last to where the `break`s go. javac turns a switch on
//! strings into two: the first looks up the hash code and finds a number for the second.

use std::collections::BTreeMap;
use std::ops::Range;

use super::body::Body;
use super::graph::falls_through;
use super::units::Position;
use crate::class::{Error, Flow, Opcode};

pub(crate) struct Switch {
    /// Where its key starts to be computed.
    pub start: Position,
    /// The switch instruction.
    pub at: Position,
    /// Past its last case.
    pub end: Position,
    /// In the order of their code.
    pub cases: Vec<Case>,
    /// Whether it is the first of the two that make a switch on strings.
    pub is_hash_lookup: bool,
    pub is_on_strings: bool,
}

pub(crate) struct Case {
    /// None for the default case.
    pub keys: Vec<i32>,
    pub is_default: bool,
    pub code: Range<Position>,
}

pub(crate) fn all(body: &Body<'_>) -> Result<Vec<Switch>, Error> {
    let mut switches: Vec<Switch> = Vec::new();
    for at in (1..body.len()).filter(|&at| body.flow(at) == Flow::Switch) {
        let mut switch = Switch::read(body, at)?;
        if let Some(lookup) = switches.last_mut()
            && lookup.is_on_strings
            && lookup.end + 1 == at
        {
            lookup.is_hash_lookup = true;
            // Before the lookup, the string and the number are stored.
            switch.start = body.statement(lookup.start.saturating_sub(3))?.start;
            switch.is_on_strings = true;
        }
        switches.push(switch);
    }
    Ok(switches)
}

/// Whether this is the switch that Kotlin puts at the top of a `suspend fun`.
pub(crate) fn is_on_coroutine_state(body: &Body<'_>, at: Position) -> bool {
    body.is_coroutine
        && at > 0
        && body.flow(at) == Flow::Switch
        && body.opcode(at - 1) == Opcode::GETFIELD
        && body
            .member(at - 1)
            .is_some_and(|field| field.name == "label")
}

impl Switch {
    fn read(body: &Body<'_>, at: Position) -> Result<Self, Error> {
        let jumps = body.code.cases(&body.instructions[at]);
        let default = jumps.last().map_or(0, |&(_, target)| body.position(target));
        let mut keys_by_target = BTreeMap::<Position, Vec<i32>>::new();
        for (key, target) in jumps {
            let target = body.position(target);
            // A case that only continues a loop has no code here.
            if target <= at {
                continue;
            }
            let keys = keys_by_target.entry(target).or_default();
            if let Some(key) = key
                && target != default
            {
                keys.push(key);
            }
        }
        let last_case = keys_by_target.keys().last().copied().unwrap_or(at + 1);
        let end = find_end(body, at, last_case, last_case == default);
        body.spend(end - at)?;

        let mut cases: Vec<Case> = Vec::new();
        for (start, keys) in keys_by_target {
            if start >= end {
                break;
            }
            if let Some(previous) = cases.last_mut() {
                previous.code.end = start;
            }
            cases.push(Case {
                keys,
                is_default: start == default,
                code: start..end,
            });
        }
        Ok(Self {
            start: body.statement(at - 1)?.start,
            at,
            end,
            cases,
            is_hash_lookup: false,
            is_on_strings: body.calls(at - 1, "hashCode"),
        })
    }
}

/// Where the cases meet again or, if they all return, where the last one does.
fn find_end(
    body: &Body<'_>,
    switch: Position,
    last_case: Position,
    last_is_default: bool,
) -> Position {
    let targets = (switch..last_case).filter_map(|at| body.target(at));
    if let Some(nearest_break) = targets.filter(|&target| target >= last_case).min() {
        return nearest_break;
    }
    // Without a default in the source, the default is the code after the switch.
    if last_is_default && falls_through(body.opcode(last_case - 1)) {
        return last_case;
    }
    let mut furthest_target = last_case;
    for at in last_case..body.len() {
        if at >= furthest_target && !falls_through(body.opcode(at)) {
            return at + 1;
        }
        furthest_target = furthest_target.max(body.target(at).unwrap_or(0));
    }
    body.len()
}
