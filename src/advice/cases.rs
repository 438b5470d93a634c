//! Moves within a switch: its last cases go to a second switch, or a key that stretches its table to the default.

use std::ops::Range;

use super::call::Call;
use super::candidate::{Candidate, Shape, largest_helper};
use super::subject::Subject;
use crate::class::{Error, Flow, Opcode};
use crate::flow::switches::{Case, Switch};
use crate::flow::units::Offset;
use crate::flow::{Action, Growth, Position, Region, Value, access_length};

/// The bytes to store a key in a new variable and load it again.
const KEEPING_KEY: u32 = 4;

pub(super) fn find(
    subject: &Subject<'_>,
    growth: &mut Growth<'_, '_>,
    found: &mut Vec<Candidate>,
) -> Result<(), Error> {
    for (number, switch) in subject.findings.switches.iter().enumerate() {
        let table = subject.range_of(&(switch.at..switch.at + 1));
        if table.is_empty() || switch.is_on_strings || subject.steps[table.start].is_generated {
            continue;
        }
        if !subject.cuts_inlined_code(&table) {
            last_cases(subject, number, growth, found)?;
            far_keys(subject, switch, found);
        }
    }
    Ok(())
}

/// The key of a string or an enum is a number that the source does not show.
pub(super) fn has_keys_of_source(subject: &Subject<'_>, switch: &Switch) -> bool {
    !switch.is_on_strings && !(switch.start..switch.at).any(|at| subject.body.calls(at, "ordinal"))
}

/// The variable that is switched on, if the key is no more than that or its place in an enum.
pub(super) fn key_variable(subject: &Subject<'_>, switch: &Switch) -> Option<Value> {
    let mut variable = None;
    for position in subject.range_of(&(switch.start..switch.at)) {
        match subject.action(position) {
            Action::Load(..) if variable.is_none() => {
                let used = subject.facts.variables.used_at(position)?;
                variable = Some(Value {
                    variable: Some(used),
                    value_type: subject.facts.live_type(used, position)?,
                });
            }
            Action::Plain {
                opcode: Opcode::GETSTATIC | Opcode::IALOAD,
                ..
            } if !has_keys_of_source(subject, switch) => {}
            Action::Plain {
                opcode: Opcode::INVOKEVIRTUAL,
                ..
            } if subject.body.calls(subject.in_body(position), "ordinal") => {}
            _ => return None,
        }
    }
    variable
}

/// The cases from `first` on, with their key among the inputs if it is a variable.
pub(super) fn region_of(
    subject: &Subject<'_>,
    growth: &mut Growth<'_, '_>,
    switch: &Switch,
    first: usize,
) -> Option<Region> {
    let range = without_break(
        subject,
        subject.range_of(&(switch.cases[first].code.start..switch.end)),
    );
    let at = subject.position_of(switch.at);
    let mut region = growth.region_of_cases(range, at)?;
    if let Some(key) = key_variable(subject, switch) {
        let is_this = key
            .variable
            .is_some_and(|key| subject.facts.variables.list[key].1 == 0)
            && subject.facts.has_this(at);
        region.inputs.retain(|input| input.variable != key.variable);
        if !is_this {
            region.inputs.insert(0, key);
        }
    }
    Some(region)
}

fn without_break(subject: &Subject<'_>, range: Range<Position>) -> Range<Position> {
    match range.end.checked_sub(1).map(|last| subject.action(last)) {
        Some(&Action::Jump(Opcode::GOTO, target))
            if !range.is_empty() && !range.contains(&target) =>
        {
            range.start..range.end - 1
        }
        _ => range,
    }
}

fn last_cases(
    subject: &Subject<'_>,
    number: usize,
    growth: &mut Growth<'_, '_>,
    found: &mut Vec<Candidate>,
) -> Result<(), Error> {
    let (body, switch) = (subject.body, &subject.findings.switches[number]);
    let at = subject.position_of(switch.at);
    let is_closed = closed_tails(subject, switch);
    let is_written_default =
        |case: &Case| case.is_default && !subject.findings.is_generated[case.code.start];
    let key_bytes = if key_variable(subject, switch).is_some() {
        0
    } else {
        KEEPING_KEY + 2
    };
    let (mut entries, mut next_bytes) = (0.0, 0);
    for first_case in (1..switch.cases.len()).rev() {
        let (kept, moved) = switch.cases.split_at(first_case);
        let start = subject.position_of(moved[0].code.start);
        entries += subject
            .facts
            .routine
            .ops
            .get(start)
            .map_or(0.0, |op| op.entries);
        let code_bytes = body.bytes(moved[0].code.start..switch.end);
        if moved.len() < 2 || code_bytes < next_bytes || !is_closed[first_case] {
            continue;
        }
        body.spend(switch.cases.len() + switch.end - moved[0].code.start)?;
        // The new method starts by loading the key, in one byte.
        let helper_bytes = 1 + switch_bytes(keys_of(moved), 1) + code_bytes;
        if helper_bytes > largest_helper(entries, subject) || kept.iter().any(is_written_default) {
            break;
        }
        let Some(region) = region_of(subject, growth, switch, first_case) else {
            continue;
        };
        let Some(call) = Call::of(&region, subject) else {
            continue;
        };
        let new_table = switch_bytes(keys_of(kept), body.offset(switch.at));
        let bytes = subject.facts.bytes(region.range.clone())
            + subject.facts.bytes(at..at + 1).saturating_sub(new_table);
        let candidate = Candidate {
            shape: Shape::LastCases {
                switch: number,
                first_case,
            },
            bytes,
            saved: bytes.saturating_sub(call.bytes + key_bytes),
            call: Some(call),
            helper_bytes,
            entries,
            peak: subject.peak(region.range.clone()).max(entries),
            range: region.range,
        };
        if candidate.makes_sense(subject) {
            next_bytes = code_bytes + code_bytes / 16;
            found.push(candidate);
        }
    }
    Ok(())
}

/// For each case, whether no earlier one falls or jumps into it or a later one.
fn closed_tails(subject: &Subject<'_>, switch: &Switch) -> Vec<bool> {
    let end = subject.position_of(switch.end);
    let mut furthest = 0;
    let mut is_closed = Vec::with_capacity(switch.cases.len());
    for case in &switch.cases {
        let code = subject.range_of(&case.code);
        is_closed.push(furthest < code.start);
        for position in code {
            let action = subject.action(position);
            let next = Some(position + 1).filter(|_| action.falls_through());
            furthest = action
                .targets()
                .chain(next)
                .filter(|&target| target < end)
                .fold(furthest, usize::max);
        }
    }
    is_closed
}

/// The lowest and the highest key can each make a table much longer than the others need.
fn far_keys(subject: &Subject<'_>, switch: &Switch, found: &mut Vec<Candidate>) {
    let body = subject.body;
    if body.opcode(switch.at) != Opcode::TABLESWITCH || !has_keys_of_source(subject, switch) {
        return;
    }
    let keys = keys_of(&switch.cases);
    let range = subject.range_of(&(switch.at..switch.at + 1));
    let bytes = subject.facts.bytes(range.clone());
    let load_bytes = match key_variable(subject, switch).and_then(|key| key.variable) {
        Some(variable) => access_length(subject.facts.variables.list[variable].1),
        None => KEEPING_KEY + 2,
    };
    for far in [keys.clone().min(), keys.clone().max()]
        .into_iter()
        .flatten()
    {
        let Some(case) = switch.cases.iter().find(|case| case.keys.contains(&far)) else {
            continue;
        };
        let stands_alone = |at: Position| {
            matches!(
                body.flow(at),
                Flow::Goto | Flow::Return | Flow::Throw | Flow::Switch
            )
        };
        if !stands_alone(case.code.start - 1) || !stands_alone(case.code.end - 1) {
            continue;
        }
        let copy_bytes = if case.keys.len() > 1 {
            body.bytes(case.code.clone())
        } else {
            0
        };
        let test_bytes = load_bytes + constant_bytes(far) + 3;
        let new_table = switch_bytes(
            keys.clone().filter(|&key| key != far),
            body.offset(switch.at),
        );
        let candidate = Candidate {
            shape: Shape::FarKey(far),
            range: range.clone(),
            bytes,
            saved: bytes.saturating_sub(new_table + test_bytes + copy_bytes),
            call: None,
            helper_bytes: 0,
            entries: 0.0,
            peak: 0.0,
        };
        // A change to a table has to be worth the oddity.
        if candidate.saved >= 32 {
            found.push(candidate);
        }
    }
}

fn constant_bytes(number: i32) -> u32 {
    match number {
        0 => 0,
        -1..=5 => 1,
        -128..=127 => 2,
        _ => 3,
    }
}

fn keys_of(cases: &[Case]) -> impl Iterator<Item = i32> + Clone {
    cases.iter().flat_map(|case| case.keys.iter().copied())
}

/// The length of the instruction that javac makes for these keys at this offset.
fn switch_bytes(keys: impl Iterator<Item = i32> + Clone, offset: Offset) -> u32 {
    let count = keys.clone().count() as u64;
    let span = match (keys.clone().min(), keys.max()) {
        (Some(low), Some(high)) => u64::from(high.abs_diff(low)) + 1,
        _ => 0,
    };
    // It weighs words of space against three times the comparisons.
    let table_cost = (4 + span) + 3 * 3;
    let lookup_cost = (3 + 2 * count) + 3 * count;
    let words = if count > 0 && table_cost <= lookup_cost {
        3 + span
    } else {
        2 + 2 * count
    };
    let opcode_and_padding = (offset + 1).next_multiple_of(4) - offset;
    opcode_and_padding + 4 * words as u32
}
