//! Asserts: from the test of the class's flag to the throw of the `AssertionError`.

use std::ops::Range;

use super::findings::Findings;
use super::purpose::Purpose;
use crate::class::{Flow, Opcode};
use crate::flow::body::Body;
use crate::flow::units::Position;

const KOTLIN_FLAGS: &str = "kotlin/_Assertions";

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) {
    let mut asserts: Vec<Range<Position>> = Vec::new();
    let mut open_assert = None;
    let mut has_error = false;
    for (at, instruction) in body.instructions.iter().enumerate() {
        match (instruction.opcode, open_assert) {
            (Opcode::GETSTATIC, _) if is_guard(body, at) => {
                let earliest = asserts.last().map_or(0, |previous| previous.end);
                open_assert = Some(start_of(body, at, earliest));
                has_error = false;
            }
            (Opcode::INVOKESPECIAL, Some(_)) => {
                has_error = body
                    .member(at)
                    .is_some_and(|new| new.class == "java/lang/AssertionError");
            }
            (Opcode::ATHROW, Some(start)) if has_error => {
                findings.mark(start..at + 1, Purpose::Assert);
                asserts.push(start..at + 1);
                open_assert = None;
            }
            _ => {}
        }
    }
    findings.offer_runs(Purpose::Assert, "assert", "run of asserts", &asserts);
}

fn is_guard(body: &Body<'_>, at: Position) -> bool {
    body.flow(at + 1) == Flow::Branch
        && body
            .member(at)
            .is_some_and(|flag| flag.name == "$assertionsDisabled" || flag.class == KOTLIN_FLAGS)
}

/// Kotlin works out the condition before it tests the flag, so its assert starts with its line.
fn start_of(body: &Body<'_>, guard: Position, earliest: Position) -> Position {
    let is_kotlin = body
        .member(guard)
        .is_some_and(|flag| flag.class == KOTLIN_FLAGS);
    let line = body.lines[guard].number;
    if !is_kotlin || line.is_none() {
        return guard;
    }
    let mut start = guard;
    while start > earliest && body.lines[start - 1].number == line {
        start -= 1;
    }
    start
}
