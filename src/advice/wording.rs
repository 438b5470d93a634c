//! Puts one move into words.

use std::ops::Range;

use super::call::Ending;
use super::candidate::{Candidate, RARE, Shape};
use super::cases;
use super::declaration::declaration;
use super::heat::Heat;
use super::purpose::Purpose;
use super::subject::Subject;
use super::suggestion::{Place, Suggestion};
use super::types::Types;
use crate::class::Flow;
use crate::flow::Position;
use crate::flow::switches::Switch;

/// `sizes` are those of the method before and after the move.
pub(super) fn describe(
    subject: &Subject<'_>,
    chosen: &Candidate,
    sizes: [u32; 2],
    types: &Types<'_>,
    taken_names: &mut Vec<String>,
) -> Suggestion {
    let [before, after] = sizes;
    let place = place(subject, chosen);
    let signature = declaration(subject, chosen, types, taken_names);
    let heat = chosen.call.map(|_| Heat::of(subject, chosen));
    let mut text = match (&signature, heat, &chosen.shape) {
        (Some(signature), Some(heat), _) => format!(
            "{} → {signature}: {} takes {} bytes{}{}",
            place.phrase(),
            what(subject, chosen),
            chosen.bytes,
            heat.phrase(subject.has_profile),
            how(subject, chosen)
        ),
        (_, _, &Shape::FarKey(key)) => format!(
            "{}: the table of the switch takes {} bytes, because it has to reach case {}; test for that in the default case",
            place.phrase(),
            chosen.bytes,
            spelled(key)
        ),
        _ => place.phrase(),
    };
    text += &format!("; {before} becomes {after}");
    if matches!(chosen.shape, Shape::LastCases { .. }) && !matches!(heat, Some(Heat::Measured(_))) {
        text += " (if these cases are common, swap them with rare ones)";
    }
    if chosen.helper_bytes > subject.limit && chosen.entries >= RARE {
        text += ", but the new method is over the limit too, so this pays only if it seldom runs";
    }
    Suggestion {
        place: Some(place),
        bytes: Some(chosen.bytes),
        saved: Some(before.saturating_sub(after)),
        size_after: Some(after),
        signature,
        heat,
        ..Suggestion::remark(kind(subject, chosen), text)
    }
}

fn kind(subject: &Subject<'_>, chosen: &Candidate) -> &'static str {
    match chosen.shape {
        Shape::Piece { purpose, .. } => purpose.label(),
        Shape::LastCases { .. } | Shape::FarKey(_) => Purpose::SwitchTable.label(),
        Shape::Statements => {
            let mut purposes = subject.steps[chosen.range.clone()]
                .iter()
                .map(|step| step.purpose);
            let first = purposes
                .next()
                .filter(|&first| first != Purpose::Other && purposes.all(|other| other == first));
            first.map_or("statements", Purpose::label)
        }
    }
}

fn place(subject: &Subject<'_>, chosen: &Candidate) -> Place {
    let Some((mut first, last)) = subject.lines(chosen.range.clone()) else {
        let offsets = &subject.facts.offsets;
        return Place::Offsets(offsets[chosen.range.start]..=offsets[chosen.range.end] - 1);
    };
    if let Shape::LastCases { switch, first_case } = chosen.shape {
        first = label_line(
            subject,
            &subject.findings.switches[switch],
            first_case,
            first,
        );
    }
    Place::Lines(first..=last.max(closing_line(subject, chosen)))
}

/// Labels have no code and so no lines. They are taken to stand just above their code, one on a line, as far as the
/// case before them leaves room.
fn label_line(subject: &Subject<'_>, switch: &Switch, case: usize, code_line: u16) -> u16 {
    let lines_before = &subject.body.lines[switch.cases[case - 1].code.clone()];
    let taken = lines_before
        .iter()
        .filter_map(|line| line.number)
        .filter(|&line| line <= code_line)
        .max();
    let labels = switch.cases[case].keys.len().max(1) as u16;
    code_line
        .saturating_sub(labels)
        .max(taken.unwrap_or(0).saturating_add(1))
        .min(code_line)
}

/// A `break`, `continue` or `return` inside the code, or the brace that closes a loop, may be its last line.
fn closing_line(subject: &Subject<'_>, chosen: &Candidate) -> u16 {
    let mut range = chosen.range.clone();
    let takes_next = match chosen.call.map(|call| call.ending) {
        _ if range.end == subject.steps.len() || subject.facts.is_join(range.end) => false,
        Some(Ending::Returns) => subject.facts.routine.result.is_some(),
        _ => {
            matches!(chosen.shape, Shape::LastCases { .. }) && subject.flow(range.end) == Flow::Goto
        }
    };
    range.end += usize::from(takes_next);
    let jumps = range.filter(|&position| subject.is_glue(position));
    let lines = jumps.filter_map(|position| subject.body.lines[subject.in_body(position)].number);
    lines.max().unwrap_or(0)
}

fn what(subject: &Subject<'_>, chosen: &Candidate) -> String {
    match &chosen.shape {
        Shape::Piece { name, copies, .. } if copies.is_empty() => format!("the {name}"),
        Shape::Piece { name, copies, .. } => {
            format!("the {name}, in its {} copies,", copies.len() + 1)
        }
        &Shape::LastCases { switch, first_case } => {
            let switch = &subject.findings.switches[switch];
            match switch.cases[first_case].keys.first() {
                Some(&key) if cases::has_keys_of_source(subject, switch) => {
                    format!("the switch from case {} on", spelled(key))
                }
                _ => format!(
                    "the end of the switch, with {} cases,",
                    switch.cases.len() - first_case
                ),
            }
        }
        _ => format!("the {}", name_of_statements(subject, chosen)),
    }
}

fn name_of_statements(subject: &Subject<'_>, chosen: &Candidate) -> &'static str {
    let Range { start, end } = chosen.range;
    let leaves_value = matches!(chosen.call.map(|call| call.ending), Some(Ending::GoesOn(Some(value))) if value.variable.is_none());
    let is_loop = subject.action(end - 1).targets().any(|target: Position| {
        (start..end).contains(&target) && subject.steps[target].line == subject.steps[start].line
    });
    let starts_block = start > 0
        && (subject.flow(start - 1) == Flow::Branch || !subject.action(start - 1).falls_through());
    let ends_block = subject.facts.is_join(end) || subject.is_glue(end);
    if leaves_value {
        "expression"
    } else if is_loop {
        "loop"
    } else if end + 1 >= subject.steps.len() {
        "rest of the method"
    } else if starts_block && ends_block {
        "branch"
    } else {
        "code"
    }
}

/// How the new method is called, where its declaration does not make that plain.
fn how(subject: &Subject<'_>, chosen: &Candidate) -> &'static str {
    match (&chosen.shape, chosen.call.map(|call| call.ending)) {
        (&Shape::LastCases { switch, .. }, _) => {
            match cases::key_variable(subject, &subject.findings.switches[switch]) {
                Some(_) => "; make it a second switch, which a new default case calls",
                None => {
                    "; keep the key in a variable, and make this a second switch, which a new default case calls"
                }
            }
        }
        (_, Some(Ending::Throws)) => "; let it return the exception",
        (_, Some(Ending::MayReturn)) => "; let it say whether to return",
        _ => "",
    }
}

/// A key may be a character: `37 ('%')`.
fn spelled(key: i32) -> String {
    match u8::try_from(key) {
        Ok(byte) if byte.is_ascii_graphic() => format!("{key} ('{}')", char::from(byte)),
        _ => key.to_string(),
    }
}
