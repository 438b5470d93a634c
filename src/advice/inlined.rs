//! The bodies of Kotlin's inline functions.

use std::collections::BTreeMap;
use std::ops::Range;

use super::findings::Findings;
use super::purpose::Purpose;
use crate::class::Error;
use crate::flow::body::Body;
use crate::flow::units::Position;

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let mut inlined_by_line = BTreeMap::<Option<u16>, Range<Position>>::new();
    for (at, line) in body.lines.iter().enumerate() {
        if line.is_inlined {
            findings.mark(at..at + 1, Purpose::Inlined);
            inlined_by_line.entry(line.number).or_insert(at..at).end = at + 1;
        }
    }
    // What moves is the whole call, with its arguments and the lambdas between its parts.
    for (line, inlined) in inlined_by_line {
        let mut line_start = inlined.start;
        while line_start > 0 && body.lines[line_start - 1].number == line {
            line_start -= 1;
        }
        body.spend(inlined.start - line_start)?;
        let first = body.statement(line_start)?;
        let last = body.statement(inlined.end - 1)?;
        findings.offer(Purpose::Inlined, "inline call", first.start..last.end);
    }
    Ok(())
}
