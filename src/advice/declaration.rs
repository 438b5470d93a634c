//! The declaration of the method that a move makes, in Java's syntax.
//!
//! Names and types come from the tables of local variables. Without those, types are the verifier's, and variables are
//! called after their slots.

use super::call::Ending;
use super::candidate::{Candidate, Shape};
use super::cases;
use super::purpose::Purpose;
use super::subject::Subject;
use super::types::Types;
use crate::class::signature::{short_result, short_type, type_parameters};
use crate::class::{LocalName, Opcode, access, descriptor};
use crate::flow::{Destination, Growth, Position, Region, Value};

/// A variable as its source declares it.
struct Declared {
    type_name: String,
    name: String,
}

/// `private void skip(Page page, int index)`; `None` if the move makes no method.
pub(super) fn declaration(
    subject: &Subject<'_>,
    chosen: &Candidate,
    types: &Types<'_>,
    taken_names: &mut Vec<String>,
) -> Option<String> {
    let ending = chosen.call?.ending;
    let mut growth = Growth::new(&subject.facts);
    let mut parameters = Vec::new();
    let mut entry = chosen.range.start;
    let region = if let Shape::LastCases { switch, first_case } = chosen.shape {
        let switch = &subject.findings.switches[switch];
        entry = subject.position_at(subject.body.offset(switch.at));
        if cases::key_variable(subject, switch).is_none() {
            parameters.push(format!("{} key", key_type(subject, switch.at)));
        }
        cases::region_of(subject, &mut growth, switch, first_case)?
    } else {
        growth.region(chosen.range.clone())?
    };
    let mut inputs = region.inputs.clone();
    inputs.sort_by_key(|input| slot_of(subject, input));
    for input in &inputs {
        let Declared { type_name, name } = variable(subject, types, input, entry);
        parameters.push(format!("{type_name} {name}"));
    }

    let (result, result_name) = result(subject, types, &region, ending);
    let name = unused(name(subject, chosen, ending, result_name), taken_names);
    let rest = format!("{result} {name}({})", parameters.join(", "));
    let modifier = if subject.method.access() & access::STATIC == 0 {
        ""
    } else {
        "static "
    };
    Some(format!(
        "private {modifier}{}{rest}",
        generics(subject, &rest)
    ))
}

fn slot_of(subject: &Subject<'_>, value: &Value) -> Option<u16> {
    Some(subject.facts.variables.list[value.variable?].1)
}

fn key_type(subject: &Subject<'_>, switch: Position) -> String {
    let last_calls = (switch.saturating_sub(2)..switch).filter_map(|at| subject.body.call(at));
    let of_enum = last_calls.clone().find(|call| call.name == "ordinal");
    match of_enum {
        Some(call) => short_type(&format!("L{};", call.class.decode())),
        None => int_type_given_by(
            subject,
            subject.position_at(subject.body.offset(switch - 1)),
        ),
    }
    .unwrap_or_else(|| "int".to_owned())
}

/// The result type, and the name of the variable that gets the result.
fn result(
    subject: &Subject<'_>,
    types: &Types<'_>,
    region: &Region,
    ending: Ending,
) -> (String, Option<String>) {
    let target = region
        .exits
        .iter()
        .rev()
        .find_map(|exit| match exit.destination {
            Destination::Jump(target) => Some(target),
            _ => None,
        });
    let target = subject.past_gotos(target.unwrap_or(region.range.start));
    let type_name = match ending {
        Ending::GoesOn(None) => Some("void".to_owned()),
        Ending::MayReturn => Some("boolean".to_owned()),
        Ending::Returns => short_result(&own_signature(subject)),
        Ending::Throws => Some(thrown_type(subject, types, region)),
        Ending::GoesOn(Some(value)) if value.variable.is_some() => {
            let Declared { type_name, name } = variable(subject, types, &value, target);
            let has_names = !subject.facts.routine.local_names.is_empty();
            return (type_name, Some(name).filter(|_| has_names));
        }
        Ending::GoesOn(Some(_)) => match types.on_stack(target) {
            int if int == "int" => int_type_given_by(subject, region.range.end - 1),
            other => Some(other),
        },
    };
    (type_name.unwrap_or_else(|| "int".to_owned()), None)
}

/// The verifier takes a boolean or a char for an int, but a call or a field tells them apart.
fn int_type_given_by(subject: &Subject<'_>, position: Position) -> Option<String> {
    let member = subject
        .body
        .pool
        .member(subject.action(position).constant()?)
        .ok()?;
    let descriptor = member.descriptor.decode();
    short_result(&descriptor).or_else(|| short_type(&descriptor))
}

fn thrown_type(subject: &Subject<'_>, types: &Types<'_>, region: &Region) -> String {
    let throws = region
        .range
        .clone()
        .filter(|&position| subject.action(position).opcode() == Some(Opcode::ATHROW));
    let mut names: Vec<String> = throws.map(|position| types.on_stack(position)).collect();
    names.dedup();
    match names.pop() {
        Some(only) if names.is_empty() => only,
        _ => "RuntimeException".to_owned(),
    }
}

fn own_signature(subject: &Subject<'_>) -> String {
    let generic = subject.method.attributes().text("Signature");
    generic
        .unwrap_or(subject.method.descriptor())
        .decode()
        .into_owned()
}

fn variable(
    subject: &Subject<'_>,
    types: &Types<'_>,
    value: &Value,
    position: Position,
) -> Declared {
    let slot = slot_of(subject, value).unwrap_or_default();
    let offset = subject.facts.offsets[position];
    let covers = |name: &&LocalName| {
        name.slot == slot
            && (name.start.into()..u32::from(name.start) + u32::from(name.length)).contains(&offset)
    };
    let text = |index| Some(subject.body.pool.utf8(index).ok()?.decode());
    let names = subject.facts.routine.local_names.iter();
    let named = names
        .filter(covers)
        .max_by_key(|name| name.is_generic)
        .and_then(|name| {
            Some(Declared {
                type_name: short_type(&text(name.type_text)?)?,
                name: text(name.name)?.into_owned(),
            })
        });
    named.unwrap_or_else(|| Declared {
        type_name: parameter_type(subject, slot).unwrap_or_else(|| types.of_local(position, slot)),
        name: format!("local{slot}"),
    })
}

fn parameter_type(subject: &Subject<'_>, slot: u16) -> Option<String> {
    let own = subject.method.descriptor().decode();
    let mut next_slot = i32::from(subject.method.access() & access::STATIC == 0);
    for parameter in descriptor::parameter_types(&own) {
        if next_slot == i32::from(slot) {
            return short_type(parameter);
        }
        next_slot += descriptor::slots(parameter.as_bytes());
    }
    None
}

/// The method's own type parameters, if the new one mentions any: `<T extends Number> `.
fn generics(subject: &Subject<'_>, declared: &str) -> String {
    let signature = own_signature(subject);
    let parameters = type_parameters(&signature).unwrap_or_default();
    let is_mentioned = |name: &str| {
        declared
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == name)
    };
    if !parameters.iter().any(|(name, _)| is_mentioned(name)) {
        return String::new();
    }
    let declarations: Vec<String> = parameters
        .into_iter()
        .map(|(_, declaration)| declaration)
        .collect();
    format!("<{}> ", declarations.join(", "))
}

fn name(
    subject: &Subject<'_>,
    chosen: &Candidate,
    ending: Ending,
    result: Option<String>,
) -> String {
    let own = subject.method.name().decode();
    // `<init>`, and `lambda$run$0`.
    let own = own
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .find(|word| !word.is_empty())
        .unwrap_or("do");
    if let Some(variable) = result {
        let mut letters = variable.chars();
        let capital: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .collect();
        return format!("compute{capital}{}", letters.as_str());
    }
    let suffix = match (&chosen.shape, ending) {
        (_, Ending::Throws) => "Failure",
        (
            Shape::Piece {
                purpose: Purpose::Assert,
                ..
            },
            _,
        ) => "Checks",
        (
            Shape::Piece {
                purpose: Purpose::Logging,
                ..
            },
            _,
        ) => "Log",
        (Shape::LastCases { .. }, _) => "Others",
        _ => "Part",
    };
    format!("{own}{suffix}")
}

fn unused(name: String, taken: &mut Vec<String>) -> String {
    let uses = taken.iter().filter(|known| **known == name).count();
    taken.push(name.clone());
    if uses == 0 {
        name
    } else {
        format!("{name}{}", uses + 1)
    }
}
