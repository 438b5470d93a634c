//! Divides a big switch table by its keys, where many keys share a few short cases.
//!
//! Such a table maps characters to classes, say. Its keys do not rise with its code, so groups of cases would have to
//! be searched one after another. Here each range of keys gets a switch with its own copies of the cases, and a key
//! costs a few comparisons and one search. The old cases go if nothing else reaches them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use super::builder::Builder;
use super::refusal::Refusal;
use super::switches::Key;
use super::workshop::Workshop;
use crate::class::Opcode;
use crate::flow::{Action, Facts, Position, Routine, Switch, drop_unreachable};

/// Longer cases are not worth copying.
const LONGEST_CASE: u32 = 64;

/// The code of each case, by its start.
type Cases = BTreeMap<Position, Range<Position>>;

/// `None` if the switch at `position` is not of that kind.
pub(super) fn divide(
    facts: &Facts<'_>,
    position: Position,
    group_bytes: u32,
    workshop: &mut Workshop<'_>,
) -> Result<Option<Routine>, Refusal> {
    let source = facts.routine;
    let op = &source.ops[position];
    let Action::Switch(switch) = &op.action else {
        return Ok(None);
    };
    let keys_rise = switch.cases.is_sorted_by_key(|&(_, target)| target);
    if keys_rise || facts.bytes(position..position + 1) <= group_bytes {
        return Ok(None);
    }
    let Some(cases) = short_cases(facts, position) else {
        return Ok(None);
    };
    let groups = groups(facts, switch, &cases, group_bytes);
    if groups.len() < 2 {
        return Ok(None);
    }

    let key = Key::of(facts, position)?;
    let mut builder = Builder::new(source, 0..source.ops.len());
    for (at, op) in source.ops[..position].iter().enumerate() {
        builder.place(at);
        builder.copy(op.clone());
    }
    builder.place(position);
    builder.stand_for(op, op.runs);
    key.store(&mut builder);
    let mut runs = op.runs;
    for (number, keys) in groups.iter().enumerate() {
        let next_group = builder.new_label(Some(key.frame.clone()));
        if number + 1 < groups.len() {
            builder.stand_for(op, runs);
            key.skip_above(keys[keys.len() - 1].0, next_group, &mut builder, workshop)?;
            // Low keys tend to be the common ones.
            runs /= 2.0;
        }
        builder.stand_for(op, runs);
        add_group(
            &mut builder,
            source,
            &key,
            keys,
            switch.default,
            &cases,
            runs,
        );
        builder.place(next_group);
    }
    for (at, op) in source.ops.iter().enumerate().skip(position + 1) {
        builder.place(at);
        builder.copy(op.clone());
    }
    builder.place(source.ops.len());
    builder.catches.clone_from(&source.catches);

    let mut divided = builder.finish(source.outline(), |position| facts.live_frame(position));
    drop_unreachable(&mut divided)?;
    Ok(Some(divided))
}

fn add_group(
    builder: &mut Builder,
    source: &Routine,
    key: &Key,
    keys: &[(i32, Position)],
    default: Position,
    cases: &Cases,
    runs: f32,
) {
    let mut labels = BTreeMap::new();
    for target in keys.iter().map(|&(_, target)| target).chain([default]) {
        labels
            .entry(target)
            .or_insert_with(|| builder.new_label(Some(key.frame.clone())));
    }
    let switch = Switch {
        cases: keys
            .iter()
            .map(|(key, target)| (*key, labels[target]))
            .collect(),
        default: labels[&default],
    };
    key.switch(switch, builder);
    for (target, &label) in &labels {
        builder.place(label);
        let code = &cases[target];
        for op in &source.ops[code.clone()] {
            builder.stand_for(op, runs / labels.len() as f32);
            builder.add(op.action.clone());
        }
        if source.ops[code.end - 1].action.falls_through() {
            builder.add(Action::Jump(Opcode::GOTO, code.end));
        }
    }
}

/// `None` unless every case is short and straight, and has the handlers that the switch has.
fn short_cases(facts: &Facts<'_>, switch: Position) -> Option<Cases> {
    let mut cases = Cases::new();
    for target in facts.routine.ops[switch].action.targets() {
        if let Entry::Vacant(entry) = cases.entry(target) {
            entry.insert(short_case(facts, target)?);
        }
    }
    let first = switch.min(*cases.first_key_value()?.0);
    let end = (switch + 1).max(cases.last_key_value()?.1.end);
    let is_inside = |position: Position| first < position && position < end;
    let has_border = facts
        .routine
        .catches
        .iter()
        .any(|catch| is_inside(catch.covered.start) || is_inside(catch.covered.end));
    if has_border { None } else { Some(cases) }
}

fn short_case(facts: &Facts<'_>, start: Position) -> Option<Range<Position>> {
    for position in start.. {
        let action = &facts.routine.ops[position].action;
        let branches =
            action.targets().next().is_some() && !matches!(action, Action::Jump(Opcode::GOTO, _));
        if branches || !facts.can_move(position) || facts.bytes(start..position) > LONGEST_CASE {
            break;
        }
        if !action.falls_through() || facts.is_join(position + 1) {
            return Some(start..position + 1);
        }
    }
    None
}

/// Runs of keys that take about `group_bytes`, with their table and their cases.
fn groups<'s>(
    facts: &Facts<'_>,
    switch: &'s Switch,
    cases: &Cases,
    group_bytes: u32,
) -> Vec<&'s [(i32, Position)]> {
    let mut groups = Vec::new();
    let mut rest = &switch.cases[..];
    while !rest.is_empty() {
        let mut targets = foldhash::HashSet::default();
        let mut code_bytes = facts.bytes(cases[&switch.default].clone());
        let mut count = 0;
        for &(key, target) in rest {
            if targets.insert(target) {
                code_bytes += facts.bytes(cases[&target].clone());
            }
            if count > 0 && Switch::bytes(rest[0].0, key, count + 1) + code_bytes > group_bytes {
                break;
            }
            count += 1;
        }
        groups.push(&rest[..count]);
        rest = &rest[count..];
    }
    groups
}
