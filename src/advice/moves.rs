//! Prices the pieces that could move, and chooses among them.
//!
//! The choice is greedy: the moves that save most are taken, unless they overlap one that is taken
//! already, until the method is small enough. It is made once from the cold moves and once from all.

use std::cmp::Reverse;
use std::ops::Range;

use super::call_price::call_bytes;
use super::findings::{Findings, Piece};
use super::purpose::Purpose;
use super::throws;
use crate::class::Error;
use crate::flow::body::Body;
use crate::flow::switches::{Case, Switch};
use crate::flow::units::{Offset, Position};

/// A smaller gain is not worth a method.
const WORTHWHILE_BYTES: u32 = 4;

#[derive(Clone)]
pub(super) struct Move {
    pub purpose: Purpose,
    pub name: &'static str,
    /// Where it goes, in words.
    pub destination: &'static str,
    pub ranges: Vec<Range<Position>>,
    pub bytes: u32,
    pub saved: u32,
}

/// The fewest moves that bring the method within `limit` or, failing that, all that can be made.
pub(super) fn fewest_moves(
    body: &Body<'_>,
    findings: &Findings,
    limit: u32,
) -> Result<Vec<Move>, Error> {
    let needed = body.code.size().saturating_sub(limit);
    if needed == 0 {
        return Ok(Vec::new());
    }
    let mut moves = Vec::new();
    for piece in &findings.pieces {
        if let Some(priced) = price(body, piece, limit)? {
            moves.push(priced);
        }
    }
    for switch in &findings.switches {
        if !switch.is_on_strings
            && let Some(split) = last_cases(body, switch, limit)?
        {
            moves.push(split);
        }
    }
    moves.retain(|candidate| candidate.saved >= WORTHWHILE_BYTES);
    moves.sort_by_key(|candidate| (Reverse(candidate.saved), candidate.purpose));

    if moves.is_empty() {
        return Ok(moves);
    }
    // Moving hot code adds a call to the hot path, so it is chosen only if it takes fewer moves.
    let cold = choose(
        body,
        moves.iter().filter(|candidate| candidate.purpose.is_cold()),
        needed,
    )?;
    let any = choose(body, moves.iter(), needed)?;
    Ok(std::cmp::min_by_key(cold, any, |chosen| {
        (size_after(body, chosen).max(limit), chosen.len())
    }))
}

pub(super) fn size_after(body: &Body<'_>, moves: &[Move]) -> u32 {
    body.code
        .size()
        .saturating_sub(moves.iter().map(|chosen| chosen.saved).sum())
}

fn price(body: &Body<'_>, piece: &Piece, limit: u32) -> Result<Option<Move>, Error> {
    let mut bytes = 0;
    let mut saved = 0;
    for range in &piece.ranges {
        let length = body.bytes(range.clone());
        // Hot code would only take the problem to the new method.
        if length > limit && !piece.purpose.is_cold() {
            return Ok(None);
        }
        let Some(call) = call_bytes(body, range, None)? else {
            return Ok(None);
        };
        bytes += length;
        saved += length.saturating_sub(call);
    }
    let destination = if piece.purpose == Purpose::ThrowPath {
        "a method that returns the exception"
    } else {
        "a method of its own"
    };
    Ok(Some(Move {
        purpose: piece.purpose,
        name: piece.name,
        destination,
        ranges: piece.ranges.clone(),
        bytes,
        saved,
    }))
}

/// Moves the last cases to a second switch, which `default` calls: as few as are enough, or as many as fit there.
fn last_cases(body: &Body<'_>, switch: &Switch, limit: u32) -> Result<Option<Move>, Error> {
    /// The new switch's padding can differ from the prediction, and the next edit should not undo the gain.
    const HEADROOM: u32 = 8;
    let is_written_default =
        |case: &Case| case.is_default && !throws::is_generated(body, &case.code);
    let mut best = None;
    for first_moved in (1..switch.cases.len().saturating_sub(1)).rev() {
        let (kept, moved) = switch.cases.split_at(first_moved);
        let range = moved[0].code.start..switch.end;
        let code_bytes = body.bytes(range.clone());
        // The new method starts by loading the key, in one byte.
        let new_method_bytes = 1 + switch_bytes(moved, 1) + code_bytes;
        if new_method_bytes > limit || kept.iter().any(is_written_default) {
            break;
        }
        body.spend(switch.cases.len())?;
        let Some(call) = call_bytes(body, &range, Some(switch))? else {
            continue;
        };
        let old_table = body.bytes(switch.at..switch.at + 1);
        let new_table = switch_bytes(kept, body.offset(switch.at));
        let bytes = code_bytes + old_table.saturating_sub(new_table);
        let saved = bytes.saturating_sub(call);
        best = Some(Move {
            purpose: Purpose::SwitchTable,
            name: "end of the switch",
            destination: "a second switch in a method that the default case calls",
            ranges: vec![range],
            bytes,
            saved,
        });
        if body.code.size().saturating_sub(saved) + HEADROOM <= limit {
            break;
        }
    }
    Ok(best)
}

/// The length of the instruction that javac makes for these cases at this offset.
fn switch_bytes(cases: &[Case], offset: Offset) -> u32 {
    let keys = || cases.iter().flat_map(|case| &case.keys);
    let count = keys().count() as u64;
    let span = match (keys().min(), keys().max()) {
        (Some(low), Some(high)) => u64::from(high.abs_diff(*low)) + 1,
        _ => 0,
    };
    // It weighs words of space against three times the comparisons.
    let table_cost = (4 + span) + 3 * 3;
    let lookup_cost = (3 + 2 * count) + 3 * count;
    let words = if count > 0 && table_cost <= lookup_cost {
        3 + span
    } else {
        2 + 2 * count
    };
    let opcode_and_padding = (offset + 1).next_multiple_of(4) - offset;
    opcode_and_padding + 4 * words as u32
}

/// The best moves that do not overlap, until they save enough.
fn choose<'m>(
    body: &Body<'_>,
    ranked: impl Iterator<Item = &'m Move>,
    needed: u32,
) -> Result<Vec<Move>, Error> {
    let mut chosen = Vec::new();
    let mut saved = 0;
    let mut is_taken = vec![false; body.len()];
    for candidate in ranked {
        if saved >= needed {
            break;
        }
        body.spend(candidate.ranges.iter().map(Range::len).sum())?;
        let overlaps = |range: &Range<Position>| is_taken[range.clone()].contains(&true);
        if candidate.ranges.iter().any(overlaps) {
            continue;
        }
        for range in &candidate.ranges {
            is_taken[range.clone()].fill(true);
        }
        saved += candidate.saved;
        chosen.push(candidate.clone());
    }
    Ok(chosen)
}
