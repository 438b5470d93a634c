//! The code that closes the resources of a `try`, or of Kotlin's `use`. Only the compiler wrote it.
//!
//! It is known by a line that both closes something and notes a suppressed exception. The handlers on such a line are
//! the compiler's, and so is the closing that follows the ranges that they cover.

use super::findings::Findings;
use super::purpose::Purpose;
use crate::flow::Position;
use crate::flow::body::Body;

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) {
    let line_of = |at: Position| body.lines[at].number;
    let in_handlers = || (0..body.len()).filter(|&at| findings.purposes[at] == Purpose::Handler);
    let mut closing_lines = Vec::new();
    let mut last_close = None;
    for at in in_handlers() {
        let Some(call) = body.call(at) else { continue };
        if call.name == "close" {
            last_close = Some(line_of(at));
        }
        let is_suppressing = call.name == "addSuppressed" && last_close == Some(line_of(at));
        if is_suppressing || call.name == "$closeResource" || call.name == "closeFinally" {
            closing_lines.push(line_of(at));
        }
    }
    if closing_lines.is_empty() {
        return;
    }
    closing_lines.sort_unstable();
    let generated: Vec<Position> = in_handlers()
        .filter(|&at| closing_lines.binary_search(&line_of(at)).is_ok())
        .collect();
    for at in generated {
        findings.is_generated[at] = true;
    }
    for catch in &body.graph.catches {
        if findings.is_generated[catch.target] {
            mark_closing(body, findings, catch.covered.end);
        }
    }
}

/// A test for null, and the call of `close`.
fn mark_closing(body: &Body<'_>, findings: &mut Findings, start: Position) {
    const LONGEST: usize = 4;
    let end = body.len().min(start + LONGEST);
    if let Some(call) = (start..end).find(|&at| body.calls(at, "close")) {
        findings.is_generated[start..=call].fill(true);
    }
}
