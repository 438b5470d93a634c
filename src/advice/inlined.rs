//! The bodies of Kotlin's inline functions.

use std::collections::BTreeMap;

use super::body::Body;
use super::{Findings, Purpose};
use crate::class::Error;

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let mut calls = BTreeMap::new();
    for (at, line) in body
        .lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.is_inlined)
    {
        findings.mark(at..at + 1, Purpose::Inlined);
        calls.entry(line.number).or_insert((at, at)).1 = at;
    }
    // What moves is the whole call, with its arguments and the lambdas between its parts.
    for (line, (first, last)) in calls {
        let start = (0..first)
            .rfind(|&at| body.lines[at].number != line)
            .map_or(0, |before| before + 1);
        body.spend(first - start)?;
        findings.offer(
            Purpose::Inlined,
            "inline call",
            body.statement(start)?.start..body.statement(last)?.end,
        );
    }
    Ok(())
}
