//! Puts the chosen moves into words.

use std::cmp::Reverse;
use std::ops::Range;

use super::largest_parts::largest_parts;
use super::moves::{self, Move};
use crate::flow::body::Body;
use crate::flow::switches::Switch;
use crate::flow::units::Position;

/// How many moves, parts and cases are shown when the limit cannot be reached.
const SHOWN: usize = 3;

/// How to shrink a method.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The moves that are enough, largest first. If there are none such, a line that says so, the best moves
    /// and the largest parts. Empty for a method within the limit.
    pub suggestions: Vec<Suggestion>,
    /// The predicted size after those moves, or after all possible ones if they are not enough.
    /// `None` if the method is too tangled to tell.
    pub size_after: Option<u32>,
}

/// One piece of advice.
#[derive(Debug, Clone)]
pub struct Suggestion {
    /// A purpose's label for a move; otherwise `not-enough`, `heavy-lines`, `heavy-case` or `too-tangled`.
    pub kind: &'static str,
    /// `40-42`: source lines or, without debug information, offsets.
    pub lines: Option<String>,
    /// The bytes that the code takes now.
    pub bytes: Option<u32>,
    /// What a move saves after paying for the call.
    pub saved: Option<u32>,
    /// The size after this move and those before it.
    pub size_after: Option<u32>,
    /// All of it in a sentence.
    pub text: String,
}

pub(super) const TOO_TANGLED: &str = "the method is too tangled to find moves in";

impl Suggestion {
    /// One that is about no code in particular.
    fn remark(kind: &'static str, text: String) -> Self {
        Self {
            kind,
            lines: None,
            bytes: None,
            saved: None,
            size_after: None,
            text,
        }
    }
}

pub(super) fn too_tangled() -> Plan {
    Plan {
        suggestions: vec![Suggestion::remark("too-tangled", TOO_TANGLED.to_owned())],
        size_after: None,
    }
}

pub(super) fn plan(body: &Body<'_>, switches: &[Switch], chosen: &[Move], limit: u32) -> Plan {
    let size_after = moves::size_after(body, chosen);
    if size_after <= limit {
        return Plan {
            suggestions: describe_moves(body, chosen),
            size_after: Some(size_after),
        };
    }
    let mut suggestions = vec![Suggestion {
        size_after: Some(size_after),
        ..Suggestion::remark("not-enough", not_enough(body, chosen))
    }];
    suggestions.extend(describe_moves(body, &chosen[..chosen.len().min(SHOWN)]));
    for part in largest_parts(body).iter().take(SHOWN) {
        suggestions.push(describe_part(body, part));
    }
    suggestions.extend(largest_cases(body, switches));
    Plan {
        suggestions,
        size_after: Some(size_after),
    }
}

pub(super) fn top_suggestion(body: &Body<'_>, chosen: &[Move], limit: u32) -> Option<String> {
    if moves::size_after(body, chosen) > limit {
        let largest = describe_part(body, largest_parts(body).first()?);
        return Some(format!("{}; {}", not_enough(body, chosen), largest.text));
    }
    let first = describe_move(body, chosen.first()?, body.code.size()).text;
    if chosen.len() == 1 {
        return Some(first);
    }
    Some(format!("{first} (the first of {} moves)", chosen.len()))
}

fn not_enough(body: &Body<'_>, chosen: &[Move]) -> String {
    if chosen.is_empty() {
        return "no move is enough: nothing here can move as it stands".to_owned();
    }
    let size = moves::size_after(body, chosen);
    format!("no move is enough: all of them together leave {size} bytes")
}

/// Where some code is.
struct Place {
    /// `40-42`
    numbers: String,
    /// `lines 40-42`
    phrase: String,
}

impl Place {
    fn of(body: &Body<'_>, range: &Range<Position>) -> Self {
        let lines = || {
            body.lines[range.clone()]
                .iter()
                .filter_map(|line| line.number)
        };
        match (lines().min(), lines().max()) {
            (Some(first), Some(last)) => Self::new("line", first.into(), last.into()),
            _ => Self::new(
                "offset",
                body.offset(range.start),
                body.offset(range.end) - 1,
            ),
        }
    }

    fn new(unit: &str, first: u32, last: u32) -> Self {
        if first == last {
            Self {
                numbers: first.to_string(),
                phrase: format!("{unit} {first}"),
            }
        } else {
            Self {
                numbers: format!("{first}-{last}"),
                phrase: format!("{unit}s {first}-{last}"),
            }
        }
    }
}

fn describe_moves(body: &Body<'_>, moves: &[Move]) -> Vec<Suggestion> {
    let mut suggestions = Vec::new();
    let mut size = body.code.size();
    for chosen in moves {
        suggestions.push(describe_move(body, chosen, size));
        size = size.saturating_sub(chosen.saved);
    }
    suggestions
}

fn describe_move(body: &Body<'_>, chosen: &Move, size_before: u32) -> Suggestion {
    let place = Place::of(body, &chosen.ranges[0]);
    let size_after = size_before.saturating_sub(chosen.saved);
    let copies = match chosen.ranges.len() {
        1 => String::new(),
        count => format!(" in its {count} copies"),
    };
    let text = format!(
        "the {} at {} takes {} bytes{copies}; moved to {}, {size_before} becomes {size_after}",
        chosen.name, place.phrase, chosen.bytes, chosen.destination
    );
    Suggestion {
        kind: chosen.purpose.label(),
        lines: Some(place.numbers),
        bytes: Some(chosen.bytes),
        saved: Some(chosen.saved),
        size_after: Some(size_after),
        text,
    }
}

fn describe_part(body: &Body<'_>, part: &Range<Position>) -> Suggestion {
    describe_size(body, "heavy-lines", "the code", part)
}

fn describe_size(
    body: &Body<'_>,
    kind: &'static str,
    name: &str,
    range: &Range<Position>,
) -> Suggestion {
    let place = Place::of(body, range);
    let bytes = body.bytes(range.clone());
    let text = format!("{name} at {} takes {bytes} bytes", place.phrase);
    Suggestion {
        lines: Some(place.numbers),
        bytes: Some(bytes),
        ..Suggestion::remark(kind, text)
    }
}

fn largest_cases(body: &Body<'_>, switches: &[Switch]) -> Vec<Suggestion> {
    let mut cases = Vec::new();
    for switch in switches {
        cases.extend(switch.cases.iter().map(|case| (switch, case)));
    }
    cases.sort_by_key(|(_, case)| Reverse(body.bytes(case.code.clone())));

    let mut suggestions = Vec::new();
    for (switch, case) in cases.into_iter().take(SHOWN) {
        let name = match case.keys.first() {
            _ if case.is_default => "the default case".to_owned(),
            Some(key) if has_keys_of_source(body, switch) => format!("case {key}"),
            _ => "the case".to_owned(),
        };
        suggestions.push(describe_size(body, "heavy-case", &name, &case.code));
    }
    suggestions
}

/// The key of a string or an enum is a number that the source does not show.
fn has_keys_of_source(body: &Body<'_>, switch: &Switch) -> bool {
    !switch.is_on_strings && !(switch.start..switch.at).any(|at| body.calls(at, "ordinal"))
}
