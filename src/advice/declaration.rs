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
use crate::class::{Flow, LocalName, MemberRef, access, descriptor};
use crate::flow::{Catch, Destination, Growth, Position, Region, Value};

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
        entry = subject.position_of(switch.at);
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
        // Scala's tail calls write to the slot of `this`.
        if name != "this" {
            parameters.push(format!("{type_name} {name}"));
        }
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
        "private {modifier}{}{rest}{}",
        generics(subject, &rest),
        throws_clause(subject, &region, ending)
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
        None => int_type_given_by(subject, subject.position_of(switch - 1)),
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
        Ending::Throws => thrown_type(subject, types, region),
        Ending::GoesOn(Some(value)) if value.variable.is_some() => {
            let Declared { type_name, name } = variable(subject, types, &value, target);
            let is_named = !name.contains('$')
                && name != unnamed(slot_of(subject, &value).unwrap_or_default());
            return (type_name, Some(name).filter(|_| is_named));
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

fn thrown_type(subject: &Subject<'_>, types: &Types<'_>, region: &Region) -> Option<String> {
    let throw = region
        .range
        .clone()
        .find(|&position| subject.flow(position) == Flow::Throw)?;
    Some(types.on_stack(throw))
}

/// What the code may throw: all that its method declares or catches around it, if it throws or calls into code that
/// might. Which of them it needs would take a class path to tell.
fn throws_clause(subject: &Subject<'_>, region: &Region, ending: Ending) -> String {
    let pool = subject.body.pool;
    let may_throw = |position: Position| match subject.flow(position) {
        Flow::Throw => !matches!(ending, Ending::Throws),
        _ => subject
            .body
            .call(subject.in_body(position))
            .is_some_and(|call| !throws_nothing(call)),
    };
    let declared = subject
        .method
        .attributes()
        .named("Exceptions")
        .map_or(&[][..], |list| list.bytes());
    let declared = declared
        .as_chunks()
        .0
        .iter()
        .skip(1)
        .map(|&index| u16::from_be_bytes(index));
    let around = subject.facts.routine.catches.iter().filter(|catch| {
        catch.covered.contains(&region.range.start) && !region.range.contains(&catch.handler)
    });
    let cleans_up = |catch: &&Catch| subject.steps[catch.handler].is_generated;
    let caught = around
        .filter(|catch| !cleans_up(catch))
        .map(|catch| catch.class_index);
    let mut names = Vec::new();
    for class in declared
        .chain(caught)
        .filter_map(|index| pool.class(index).ok())
    {
        let name = short_type(&format!("L{};", class.decode())).unwrap_or_default();
        if name != "RuntimeException" && !name.ends_with("Error") && !names.contains(&name) {
            names.push(name);
        }
    }
    if names.is_empty() || !region.range.clone().any(may_throw) {
        return String::new();
    }
    format!(" throws {}", names.join(", "))
}

fn throws_nothing(call: MemberRef<'_>) -> bool {
    let is_of = |class: &str| call.class.0.strip_prefix(b"java/lang/") == Some(class.as_bytes());
    ["StringBuilder", "Math", "Character", "Integer", "Long"]
        .into_iter()
        .any(is_of)
        || (call.name == "<init>" && call.class.0.ends_with(b"Exception"))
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
    let covers = |name: &&LocalName| name.slot == slot && name.scope().contains(&offset);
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
        name: unnamed(slot),
    })
}

fn unnamed(slot: u16) -> String {
    format!("local{slot}")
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
