//! Asserts: from the test of the class's flag to the throw of the `AssertionError`.

use super::body::Body;
use super::{Findings, Purpose};
use crate::class::{Error, Flow, Opcode};

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let (mut asserts, mut start, mut has_error) = (Vec::new(), None, false);
    for (at, instruction) in body.instructions.iter().enumerate() {
        match (instruction.opcode, start) {
            (Opcode::GETSTATIC, _) if is_guard(body, at) => (start, has_error) = (Some(at), false),
            (Opcode::INVOKESPECIAL, Some(_)) => {
                has_error = body.member(at).is_some_and(|new| new.class == "java/lang/AssertionError")
            }
            (Opcode::ATHROW, Some(first)) if has_error => {
                asserts.push(first..at + 1);
                start = None;
            }
            _ => {}
        }
    }
    asserts.iter().for_each(|assert| findings.mark(assert.clone(), Purpose::Assert));
    findings.offer_runs(Purpose::Assert, ["assert", "run of asserts"], &asserts);
    Ok(())
}

fn is_guard(body: &Body<'_>, at: usize) -> bool {
    body.opcode(at + 1).flow() == Flow::Branch
        && body.member(at).is_some_and(|flag| flag.name == "$assertionsDisabled" || flag.class == "kotlin/_Assertions")
}
