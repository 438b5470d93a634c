//! Asserts: from the test of the class's flag to the throw of the `AssertionError`.

use std::ops::Range;

use super::body::Body;
use super::{Findings, Purpose};
use crate::class::{Error, Flow, Opcode};

const KOTLIN_FLAGS: &str = "kotlin/_Assertions";

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let (mut asserts, mut start, mut has_error) = (Vec::new(), None, false);
    for (at, instruction) in body.instructions.iter().enumerate() {
        match (instruction.opcode, start) {
            (Opcode::GETSTATIC, _) if is_guard(body, at) => {
                (start, has_error) = (Some(first_of(body, at, asserts.last())), false)
            }
            (Opcode::INVOKESPECIAL, Some(_)) => {
                has_error = body
                    .member(at)
                    .is_some_and(|new| new.class == "java/lang/AssertionError")
            }
            (Opcode::ATHROW, Some(first)) if has_error => {
                asserts.push(first..at + 1);
                start = None;
            }
            _ => {}
        }
    }
    asserts
        .iter()
        .for_each(|assert| findings.mark(assert.clone(), Purpose::Assert));
    findings.offer_runs(Purpose::Assert, ["assert", "run of asserts"], &asserts);
    Ok(())
}

fn is_guard(body: &Body<'_>, at: usize) -> bool {
    body.opcode(at + 1).flow() == Flow::Branch
        && body
            .member(at)
            .is_some_and(|flag| flag.name == "$assertionsDisabled" || flag.class == KOTLIN_FLAGS)
}

/// Kotlin works out the condition before it tests the flag.
fn first_of(body: &Body<'_>, guard: usize, previous: Option<&Range<usize>>) -> usize {
    let line = body.lines[guard].number.filter(|_| {
        body.member(guard)
            .is_some_and(|flag| flag.class == KOTLIN_FLAGS)
    });
    let before = (previous.map_or(0, |previous| previous.end)..guard).rev();
    before
        .take_while(|&at| line.is_some() && body.lines[at].number == line)
        .last()
        .unwrap_or(guard)
}
