//! `jcmd Compiler.codelist`.
//!
//! ```text
//! 65 4 0 demo.Workload.mix(J)J [0x00007fc244ec7010, 0x00007fc244ec71c0 - 0x00007fc244ec7430]
//! ```
//!
//! That is the id, the tier, the state, the method, and where its header starts and its code lies.

use super::numbers::hexadecimal;
use crate::jit::compilation::{Compiler, Outcome};
use crate::jit::reading::Reading;
use crate::jit::records::CompilationRecord;

pub(super) fn read_line(reading: &mut Reading, line: &str) -> Option<()> {
    let (fields, addresses) = line
        .trim_ascii_end()
        .strip_suffix(']')?
        .rsplit_once(" [0x")?;
    let (_header, code) = addresses.split_once(", ")?;
    let (start, end) = code.split_once(" - ")?;
    let start = hexadecimal(start)?;
    let end = hexadecimal(end)?;

    let (id, rest) = fields.trim_ascii_start().split_once(' ')?;
    let (tier, rest) = rest.split_once(' ')?;
    let id = id.parse().ok()?;
    let tier = tier.parse().ok()?;
    let (outcome, signature) = split_state(rest);
    let (qualified_name, descriptor) = signature.split_at(signature.rfind('(')?);
    let (class, name) = qualified_name.rsplit_once('.')?;
    let method = reading.methods.id(class, name, Some(descriptor), None);
    reading.compile(CompilationRecord {
        compiler: Some(Compiler::of_tier(tier)),
        tier: Some(tier),
        outcome: Some(outcome),
        machine_code: end.checked_sub(start).and_then(|size| size.try_into().ok()),
        address: start.try_into().ok(),
        ..CompilationRecord::new(id, method)
    });
    Some(())
}

/// The oldest lists have no state. The numbers for dead code differ between JDKs, but 0 is live in all.
fn split_state(text: &str) -> (Outcome, &str) {
    let Some((state, rest)) = text.split_once(' ') else {
        return (Outcome::Compiled, text);
    };
    match state.parse::<i8>() {
        Ok(1..) => (Outcome::NotEntrant, rest),
        Ok(_) => (Outcome::Live, rest),
        Err(_) => (Outcome::Compiled, text),
    }
}
