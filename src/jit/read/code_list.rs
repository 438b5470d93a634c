//! `jcmd Compiler.codelist`.
//!
//! ```text
//! 65 4 0 demo.Workload.mix(J)J [0x00007fc244ec7010, 0x00007fc244ec71c0 - 0x00007fc244ec7430]
//! ```

use super::numbers::hexadecimal;
use crate::jit::compilation::{Compilation, Compiler, Outcome};
use crate::jit::reading::Reading;

pub(super) fn read_line(reading: &mut Reading, line: &str) -> Option<()> {
    let (left, addresses) = line
        .trim_ascii_end()
        .strip_suffix(']')?
        .rsplit_once(" [0x")?;
    let (start, end) = addresses.split_once(", ")?.1.split_once(" - ")?;
    let (start, end) = (hexadecimal(start)?, hexadecimal(end)?);
    let (id, left) = left.trim_ascii_start().split_once(' ')?;
    let (tier, left) = left.split_once(' ')?;
    // The oldest lists have no state. The numbers for dead code differ between JDKs, but 0 is live in all.
    let stated = left
        .split_once(' ')
        .and_then(|(state, method)| Some((state.parse::<i8>().ok()?, method)));
    let outcome = stated.map_or(Outcome::Compiled, |(state, _)| {
        if state > 0 {
            Outcome::NotEntrant
        } else {
            Outcome::Live
        }
    });
    let method = stated.map_or(left, |(_, method)| method);
    let (method, descriptor) = method.split_at(method.rfind('(')?);
    let (class, name) = method.rsplit_once('.')?;
    let (id, tier) = (id.parse().ok()?, tier.parse().ok()?);
    let method = reading.methods.id(class, name, Some(descriptor), None);
    reading.compile(Compilation {
        compiler: Some(Compiler::of_tier(tier)),
        tier: Some(tier),
        outcome: Some(outcome),
        machine_code: end.checked_sub(start).and_then(|size| size.try_into().ok()),
        address: start.try_into().ok(),
        ..Compilation::new(id, method)
    });
    Some(())
}
