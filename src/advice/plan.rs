//! Puts the chosen moves into words.

use std::cmp::Reverse;
use std::ops::Range;

use super::body::Body;
use super::heavy;
use super::moves::{self, Move};
use super::switches::Switch;

/// How many moves, stretches and cases are shown when the limit cannot be reached.
const SHOWN: usize = 3;

/// How to shrink a method.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The moves that are enough, largest first. If there are none such, a line that says so, the best moves
    /// and the heaviest parts. Empty for a method within the limit.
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

pub(super) fn too_tangled() -> Plan {
    let text = TOO_TANGLED.to_owned();
    let only = Suggestion {
        kind: "too-tangled",
        lines: None,
        bytes: None,
        saved: None,
        size_after: None,
        text,
    };
    Plan {
        suggestions: vec![only],
        size_after: None,
    }
}

pub(super) fn plan(body: &Body<'_>, switches: &[Switch], chosen: &[Move], limit: u32) -> Plan {
    let (mut size, size_after) = (body.code.size(), moves::size_after(body, chosen));
    let described = chosen
        .iter()
        .map(|chosen| describe_move(body, chosen, &mut size));
    if size_after <= limit {
        return Plan {
            suggestions: described.collect(),
            size_after: Some(size_after),
        };
    }
    let text = not_enough(body, chosen);
    let verdict = Suggestion {
        kind: "not-enough",
        lines: None,
        bytes: None,
        saved: None,
        size_after: Some(size_after),
        text,
    };
    let stretches = heavy::stretches(body)
        .into_iter()
        .take(SHOWN)
        .map(|stretch| heavy_part(body, "heavy-lines", "the code", &stretch));
    let suggestions = [verdict]
        .into_iter()
        .chain(described.take(SHOWN))
        .chain(stretches)
        .chain(heaviest_cases(body, switches));
    Plan {
        suggestions: suggestions.collect(),
        size_after: Some(size_after),
    }
}

pub(super) fn top_suggestion(body: &Body<'_>, chosen: &[Move], limit: u32) -> Option<String> {
    if moves::size_after(body, chosen) > limit {
        let heaviest = heavy_part(body, "", "the code", heavy::stretches(body).first()?);
        return Some(not_enough(body, chosen) + "; " + &heaviest.text);
    }
    let first = describe_move(body, chosen.first()?, &mut body.code.size()).text;
    Some(if chosen.len() > 1 {
        format!("{first} (the first of {} moves)", chosen.len())
    } else {
        first
    })
}

fn not_enough(body: &Body<'_>, chosen: &[Move]) -> String {
    match chosen {
        [] => "no move is enough: nothing here can move as it stands".to_owned(),
        _ => format!(
            "no move is enough: all of them together leave {} bytes",
            moves::size_after(body, chosen)
        ),
    }
}

/// `("40-42", "lines 40-42")`
fn place(body: &Body<'_>, range: &Range<usize>) -> (String, String) {
    let lines = body.lines[range.clone()]
        .iter()
        .filter_map(|line| line.number)
        .map(u32::from);
    let (unit, first, last) = match lines.clone().min().zip(lines.max()) {
        Some((first, last)) => ("line", first, last),
        None => (
            "offset",
            body.offset(range.start),
            body.offset(range.end) - 1,
        ),
    };
    let (numbers, plural) = if first == last {
        (first.to_string(), "")
    } else {
        (format!("{first}-{last}"), "s")
    };
    (numbers.clone(), format!("{unit}{plural} {numbers}"))
}

fn describe_move(body: &Body<'_>, chosen: &Move, size: &mut u32) -> Suggestion {
    let Move {
        purpose,
        name,
        destination,
        ranges,
        bytes,
        saved,
    } = chosen;
    let (lines, at) = place(body, &ranges[0]);
    let before = std::mem::replace(size, size.saturating_sub(*saved));
    let copies = if ranges.len() > 1 {
        format!(" in its {} copies", ranges.len())
    } else {
        String::new()
    };
    let text = format!(
        "the {name} at {at} takes {bytes} bytes{copies}; moved to {destination}, {before} becomes {size}"
    );
    Suggestion {
        kind: purpose.label(),
        lines: Some(lines),
        bytes: Some(*bytes),
        saved: Some(*saved),
        size_after: Some(*size),
        text,
    }
}

fn heavy_part(body: &Body<'_>, kind: &'static str, name: &str, range: &Range<usize>) -> Suggestion {
    let ((lines, at), bytes) = (place(body, range), body.bytes(range.clone()));
    let text = format!("{name} at {at} takes {bytes} bytes");
    Suggestion {
        kind,
        lines: Some(lines),
        bytes: Some(bytes),
        saved: None,
        size_after: None,
        text,
    }
}

fn heaviest_cases(body: &Body<'_>, switches: &[Switch]) -> Vec<Suggestion> {
    let mut cases: Vec<_> = switches
        .iter()
        .flat_map(|switch| switch.cases.iter().map(move |case| (switch, case)))
        .collect();
    cases.sort_by_key(|(_, case)| Reverse(body.bytes(case.code.clone())));
    let cases = cases.into_iter().take(SHOWN).map(|(switch, case)| {
        // The key of a string or an enum is a number that the source does not show.
        let is_plain = !switch.is_on_strings
            && !(switch.start..switch.at)
                .any(|at| body.call(at).is_some_and(|call| call.name == "ordinal"));
        let name = match case.keys.first() {
            _ if case.is_default => "the default case".to_owned(),
            Some(key) if is_plain => format!("case {key}"),
            _ => "the case".to_owned(),
        };
        heavy_part(body, "heavy-case", &name, &case.code)
    });
    cases.collect()
}
