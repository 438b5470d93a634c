//! Makes a plan of the chosen moves.

use std::cmp::Reverse;
use std::ops::Range;

use super::candidate::Candidate;
use super::cases::has_keys_of_source;
use super::largest_parts::largest_parts;
use super::subject::Subject;
use super::suggestion::{NOT_ENOUGH, Place, Plan, Suggestion};
use super::types::Types;
use super::{layout, wording};
use crate::flow::Position;

/// How many moves, parts and cases are shown when the limit cannot be reached.
const SHOWN: usize = 3;

pub(super) fn too_tangled() -> Plan {
    let text = "the method is too tangled to find moves in".to_owned();
    Plan {
        suggestions: vec![Suggestion::remark("too-tangled", text)],
        size_after: None,
        moves: 0,
    }
}

/// With `is_brief`, it has only the suggestions that its headline needs.
pub(super) fn plan(subject: &Subject<'_>, chosen: &[Candidate], is_brief: bool) -> Plan {
    let size_after = layout::size_after(subject, chosen);
    if size_after <= subject.limit {
        return Plan {
            suggestions: describe_moves(
                subject,
                if is_brief {
                    &chosen[..chosen.len().min(1)]
                } else {
                    chosen
                },
            ),
            moves: chosen.len(),
            size_after: Some(size_after),
        };
    }
    let outcome = match chosen.len() {
        0 => {
            "no run of statements fits a method with one way out and at most one result".to_owned()
        }
        1 => format!("the best move leaves {size_after} bytes"),
        count => format!("the best {count} moves leave {size_after} bytes"),
    };
    let text = format!("no move by hand is enough: {outcome}");
    let mut suggestions = vec![Suggestion {
        size_after: Some(size_after),
        ..Suggestion::remark(NOT_ENOUGH, text)
    }];
    if !is_brief {
        suggestions.extend(describe_moves(subject, &chosen[..chosen.len().min(SHOWN)]));
    }
    for part in largest_parts(subject.body).iter().take(SHOWN) {
        suggestions.push(describe_size(subject, "heavy-lines", "the code", part));
    }
    suggestions.extend(largest_cases(subject));
    Plan {
        suggestions,
        size_after: Some(size_after),
        moves: chosen.len(),
    }
}

fn describe_moves(subject: &Subject<'_>, moves: &[Candidate]) -> Vec<Suggestion> {
    let (mut suggestions, mut names) = (Vec::new(), Vec::new());
    let types = Types::new(subject);
    let mut before = subject.size();
    for (number, chosen) in moves.iter().enumerate() {
        let after = layout::size_after(subject, &moves[..=number]);
        suggestions.push(wording::describe(
            subject,
            chosen,
            [before, after],
            &types,
            &mut names,
        ));
        before = after;
    }
    suggestions
}

fn describe_size(
    subject: &Subject<'_>,
    kind: &'static str,
    name: &str,
    range: &Range<Position>,
) -> Suggestion {
    let body = subject.body;
    let written = range
        .clone()
        .filter(|&at| !subject.findings.is_generated[at]);
    let lines = written.filter_map(|at| body.lines[at].number);
    let place = match (lines.clone().min(), lines.max()) {
        (Some(first), Some(last)) => Place::Lines(first..=last),
        _ => Place::Offsets(body.offset(range.start)..=body.offset(range.end) - 1),
    };
    let bytes = body.bytes(range.clone());
    let text = format!("{name} at {} takes {bytes} bytes", place.phrase());
    Suggestion {
        place: Some(place),
        bytes: Some(bytes),
        ..Suggestion::remark(kind, text)
    }
}

fn largest_cases(subject: &Subject<'_>) -> Vec<Suggestion> {
    let mut cases = Vec::new();
    for switch in &subject.findings.switches {
        // Nothing shows where a closing default ends and the code behind its switch begins.
        let written = switch
            .cases
            .iter()
            .filter(|case| !case.is_default || case.code.end < switch.end);
        cases.extend(written.map(|case| (switch, case)));
    }
    cases.sort_by_key(|(_, case)| Reverse(subject.body.bytes(case.code.clone())));

    let mut suggestions = Vec::new();
    for (switch, case) in cases.into_iter().take(SHOWN) {
        let name = match case.keys.first() {
            _ if case.is_default => "the default case".to_owned(),
            Some(key) if has_keys_of_source(subject, switch) => format!("case {key}"),
            _ => "the case".to_owned(),
        };
        suggestions.push(describe_size(subject, "heavy-case", &name, &case.code));
    }
    suggestions
}
