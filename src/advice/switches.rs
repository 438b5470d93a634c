//! Switches: their tables, their extent and their cases.

use std::collections::BTreeMap;
use std::ops::Range;

use super::body::Body;
use super::graph::falls_through;
use super::{Findings, Purpose};
use crate::class::{Error, Flow, Opcode};

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let mut switches = all(body)?;
    switches
        .iter()
        .for_each(|switch| findings.mark(switch.at..switch.at + 1, Purpose::SwitchTable));
    switches.retain(|switch| !switch.is_hash_lookup && !is_on_coroutine_state(body, switch.at));
    for switch in &switches {
        // If every other case returns, nothing shows where the switch ends and the rest of the method starts.
        let has_tail = switch.cases.last().is_some_and(|last| {
            last.is_default
                && body.ends_path(last.code.start - 1)
                && body.ends_path(last.code.end - 1)
        });
        findings.offer(
            Purpose::SwitchTable,
            if has_tail {
                "switch, with all that its default leads to,"
            } else {
                "switch"
            },
            switch.start..switch.end,
        );
    }
    findings.switches = switches;
    Ok(())
}

/// Whether the instruction at a position is the switch that Kotlin puts at the top of a `suspend fun`.
pub(super) fn is_on_coroutine_state(body: &Body<'_>, at: usize) -> bool {
    at > 0
        && body.opcode(at).flow() == Flow::Switch
        && body.opcode(at - 1) == Opcode::GETFIELD
        && body
            .member(at - 1)
            .is_some_and(|field| field.name == "label")
}

pub(super) struct Switch {
    /// Where its key starts to be computed.
    pub start: usize,
    /// The switch instruction.
    pub at: usize,
    /// Past its last case.
    pub end: usize,
    pub cases: Vec<Case>,
    /// javac turns a switch on strings into two. The first finds a number for the second.
    is_hash_lookup: bool,
    pub is_on_strings: bool,
}

pub(super) struct Case {
    pub keys: Vec<i32>,
    pub is_default: bool,
    pub code: Range<usize>,
}

fn all(body: &Body<'_>) -> Result<Vec<Switch>, Error> {
    let mut switches: Vec<Switch> = Vec::new();
    for at in (1..body.len()).filter(|&at| body.opcode(at).flow() == Flow::Switch) {
        let mut switch = Switch::at(body, at)?;
        if let Some(lookup) = switches
            .last_mut()
            .filter(|lookup| lookup.is_on_strings && lookup.end + 1 == at)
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

impl Switch {
    fn at(body: &Body<'_>, at: usize) -> Result<Self, Error> {
        let jumps = body.code.cases(&body.instructions[at]);
        let default = jumps.last().map_or(0, |&(_, target)| body.position(target));
        let mut keys_by_target = BTreeMap::<usize, Vec<i32>>::new();
        for (key, target) in jumps
            .into_iter()
            .map(|(key, target)| (key, body.position(target)))
            .filter(|&(_, target)| target > at)
        {
            keys_by_target
                .entry(target)
                .or_default()
                .extend(key.filter(|_| target != default));
        }
        let last = keys_by_target.keys().last().copied().unwrap_or(at + 1);
        let end = end(body, at, last, last == default)?;
        let starts: Vec<usize> = keys_by_target
            .keys()
            .copied()
            .filter(|&start| start < end)
            .chain([end])
            .collect();
        let cases = keys_by_target.into_values().zip(starts.windows(2));
        Ok(Self {
            start: body.statement(at - 1)?.start,
            at,
            end,
            cases: cases
                .map(|(keys, pair)| Case {
                    keys,
                    is_default: pair[0] == default,
                    code: pair[0]..pair[1],
                })
                .collect(),
            is_hash_lookup: false,
            is_on_strings: body
                .call(at - 1)
                .is_some_and(|call| call.name == "hashCode"),
        })
    }
}

/// Where the cases meet again or, if they all return, where the last one does.
fn end(
    body: &Body<'_>,
    switch: usize,
    last_case: usize,
    last_is_default: bool,
) -> Result<usize, Error> {
    let breaks = (switch..last_case)
        .filter_map(|at| body.target(at))
        .filter(|&target| target >= last_case);
    let falls_out = last_is_default && falls_through(body.opcode(last_case - 1));
    let mut furthest = last_case;
    let end = breaks
        .min()
        .or(falls_out.then_some(last_case))
        .unwrap_or_else(|| {
            let is_last = |&at: &usize| {
                let is_over = at >= furthest && !falls_through(body.opcode(at));
                furthest = furthest.max(body.target(at).unwrap_or(0));
                is_over
            };
            (last_case..body.len())
                .find(is_last)
                .map_or(body.len(), |last| last + 1)
        });
    body.spend(end - switch)?;
    Ok(end)
}

/// The length of the instruction that javac makes for these keys at this offset.
pub(super) fn instruction_length(keys: &[i32], offset: u32) -> u32 {
    let span = keys
        .iter()
        .max()
        .zip(keys.iter().min())
        .map_or(0, |(high, low)| u64::from(high.abs_diff(*low)) + 1);
    let count = keys.len() as u64;
    // It weighs words of space against three times the comparisons.
    let words = if count > 0 && 4 + span + 3 * 3 <= 3 + 2 * count + 3 * count {
        3 + span
    } else {
        2 + 2 * count
    };
    (offset + 1).next_multiple_of(4) - offset + 4 * words as u32
}
