//! Calls to loggers, with their arguments and their guards.
//!
//! Loggers are known by the shape of their names, since libraries shade and wrap the common ones.

use std::ops::Range;

use super::findings::Findings;
use super::purpose::Purpose;
use crate::class::{Error, Flow, MemberRef, Opcode};
use crate::flow::body::Body;
use crate::flow::units::Position;

const LOGGER_NAMES: [&str; 8] = [
    "Logger",
    "/Log",
    "log4j/Category",
    "/LogBuilder",
    "/LoggingEventBuilder",
    "Logger$Api",
    "/LoggingAdapter",
    "/Logging",
];

const LEVELS: [&str; 16] = [
    "trace", "debug", "info", "warn", "warning", "error", "fatal", "severe", "config", "fine",
    "finer", "finest", "log", "entering", "exiting", "throwing",
];

fn is_logger(call: &MemberRef<'_>) -> bool {
    LOGGER_NAMES
        .iter()
        .any(|name| call.class.0.ends_with(name.as_bytes()))
}

fn is_level(name: &[u8]) -> bool {
    LEVELS
        .iter()
        .any(|level| name.eq_ignore_ascii_case(level.as_bytes()))
}

fn is_log_call(call: &MemberRef<'_>) -> bool {
    if !call.descriptor.0.ends_with(b")V") {
        return false;
    }
    let name = call.name.0;
    if !is_logger(call) {
        // Spark's `logInfo`, which any class may mix in.
        return name.strip_prefix(b"log").is_some_and(is_level);
    }
    match name {
        [] => false,
        // Android's `d` and `e`.
        [_] => true,
        // A letter may follow, as in `debugf`, `infov` and `logp`.
        [stem @ .., _] => is_level(name) || is_level(stem),
    }
}

fn is_guard(call: &MemberRef<'_>) -> bool {
    let name = call.name.0;
    name.starts_with(b"is")
        && (name.ends_with(b"Enabled") || name.starts_with(b"isEnabled") || name == b"isLoggable")
        && is_logger(call)
}

fn logs(body: &Body<'_>, at: Position) -> bool {
    body.call(at).is_some_and(|call| is_log_call(&call))
}

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let found = logging_ranges(body)?;
    for range in &found {
        findings.mark(range.clone(), Purpose::Logging);
        // If something else under a guard cannot move, the calls still can.
        for call in range.clone().filter(|&at| logs(body, at)) {
            findings.offer(Purpose::Logging, "logging", body.statement(call)?);
        }
    }
    findings.offer_runs(Purpose::Logging, "logging", "logging", &found);
    Ok(())
}

/// Each statement that logs, and each guard with what it guards.
fn logging_ranges(body: &Body<'_>) -> Result<Vec<Range<Position>>, Error> {
    let mut found = Vec::new();
    let mut is_ruled_out = vec![false; body.pool.slots()];
    let mut at = 0;
    while at < body.len() {
        let range = match logger_call(body, at, &mut is_ruled_out) {
            Some(call) if is_log_call(&call) => Some(body.statement(at)?),
            Some(_guard) if body.opcode(at + 1) == Opcode::IFEQ => guarded(body, at + 1)?,
            _ => None,
        };
        match range {
            Some(range) => {
                at = range.end;
                found.push(range);
            }
            None => at += 1,
        }
    }
    Ok(found)
}

/// The log call or the guard at a position. A big method calls the same few methods over and over,
/// so `is_ruled_out` remembers the constants that are neither.
#[inline]
fn logger_call<'a>(
    body: &Body<'a>,
    at: Position,
    is_ruled_out: &mut [bool],
) -> Option<MemberRef<'a>> {
    if body.flow(at) != Flow::Call {
        return None;
    }
    let constant = body.code.constant(&body.instructions[at])?;
    let is_ruled_out = is_ruled_out.get_mut(usize::from(constant))?;
    if *is_ruled_out {
        return None;
    }
    let call = body
        .member(at)
        .filter(|call| is_log_call(call) || is_guard(call));
    *is_ruled_out = call.is_none();
    call
}

/// A guard and what it guards, up to the last log call there.
fn guarded(body: &Body<'_>, branch: Position) -> Result<Option<Range<Position>>, Error> {
    let graph = &body.graph;
    let start = body.statement(branch)?.start;
    let skipped_to = match body.target(branch) {
        Some(target) if target > branch => target,
        _ => body.len(),
    };
    // The branch may jump far, past an `else` that it has nothing to do with.
    let is_shared = |at: Position| {
        let entries = graph.incoming(graph.block(at));
        entries.iter().any(|edge| edge.from < graph.block(branch))
    };
    let guarded_end = (branch + 1..skipped_to)
        .find(|&at| is_shared(at) || body.ends_path(at))
        .unwrap_or(skipped_to);
    body.spend(guarded_end - start)?;
    let Some(last_call) = (branch..guarded_end).rfind(|&at| logs(body, at)) else {
        return Ok(None);
    };
    // A loop that logs goes on after its last call.
    let closes_loop = |at: Position| {
        body.target(at)
            .is_some_and(|target| branch < target && target <= last_call)
    };
    let after_call = body.statement(last_call)?.end;
    let end = match (after_call..guarded_end).rfind(|&at| closes_loop(at)) {
        Some(jump_back) => jump_back + 1,
        None => after_call,
    };
    Ok(Some(start..end))
}
