//! Calls to loggers, with their arguments and their guards.
//!
//! Loggers are known by the shape of their names, since libraries shade and wrap the common ones.

use std::ops::Range;

use super::body::Body;
use super::{Findings, Purpose};
use crate::class::{Error, Flow, MemberRef, Opcode};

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

fn is_log_call(call: &MemberRef<'_>) -> bool {
    let is_level = |name: &[u8]| {
        LEVELS
            .iter()
            .any(|level| name.eq_ignore_ascii_case(level.as_bytes()))
    };
    let name = call.name.0;
    // `debugf`, `infov` and `logp`; Android's `d` and `e`; Spark's `logInfo`, which any class may mix in.
    call.descriptor.0.ends_with(b")V")
        && if is_logger(call) {
            is_level(name)
                || name
                    .split_last()
                    .is_some_and(|(_, stem)| stem.is_empty() || is_level(stem))
        } else {
            name.strip_prefix(b"log").is_some_and(is_level)
        }
}

fn is_guard(call: &MemberRef<'_>) -> bool {
    let name = call.name.0;
    name.starts_with(b"is")
        && (name.ends_with(b"Enabled") || name.starts_with(b"isEnabled") || name == b"isLoggable")
        && is_logger(call)
}

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    let mut found: Vec<Range<usize>> = Vec::new();
    // A big method calls the same few methods over and over.
    let mut is_ruled_out = vec![false; body.pool.slots()];
    let mut candidate = |at: usize| {
        let index = (body.opcode(at).flow() == Flow::Call)
            .then(|| body.code.constant(&body.instructions[at]))??;
        let is_ruled_out = is_ruled_out
            .get_mut(usize::from(index))
            .filter(|is_ruled_out| !**is_ruled_out)?;
        let call = body
            .member(at)
            .filter(|call| is_log_call(call) || is_guard(call));
        *is_ruled_out = call.is_none();
        call
    };
    let mut at = 0;
    while at < body.len() {
        let range = match candidate(at) {
            Some(call) if is_log_call(&call) => Some(body.statement(at)?),
            Some(call) if is_guard(&call) && body.opcode(at + 1) == Opcode::IFEQ => {
                guarded(body, at + 1)?
            }
            _ => None,
        };
        at = range.as_ref().map_or(at + 1, |range| range.end);
        found.extend(range);
    }
    found
        .iter()
        .for_each(|range| findings.mark(range.clone(), Purpose::Logging));
    // If something else under a guard cannot move, the calls still can.
    for range in &found {
        for call in range
            .clone()
            .filter(|&at| body.call(at).is_some_and(|call| is_log_call(&call)))
        {
            findings.offer(Purpose::Logging, "logging", body.statement(call)?);
        }
    }
    findings.offer_runs(Purpose::Logging, ["logging", "logging"], &found);
    Ok(())
}

/// A guard and what it guards, up to the last log call there.
fn guarded(body: &Body<'_>, branch: usize) -> Result<Option<Range<usize>>, Error> {
    let (graph, start) = (&body.graph, body.statement(branch)?.start);
    // The branch may jump far, past an `else` that it has nothing to do with.
    let is_shared = |at: usize| {
        graph
            .incoming(graph.block(at))
            .iter()
            .any(|edge| edge.from < graph.block(branch))
    };
    let skipped_to = body
        .target(branch)
        .filter(|&target| target > branch)
        .unwrap_or(body.len());
    let end = (branch + 1..skipped_to)
        .find(|&at| is_shared(at) || body.ends_path(at))
        .unwrap_or(skipped_to);
    body.spend(end - start)?;
    let Some(last_call) =
        (branch..end).rfind(|&at| body.call(at).is_some_and(|call| is_log_call(&call)))
    else {
        return Ok(None);
    };
    // A loop that logs goes on after its last call.
    let closes_loop = |&at: &usize| {
        body.target(at)
            .is_some_and(|target| (branch + 1..=last_call).contains(&target))
    };
    let after_call = body.statement(last_call)?.end;
    Ok(Some(
        start
            ..(after_call..end)
                .rfind(closes_loop)
                .map_or(after_call, |at| at + 1),
    ))
}
