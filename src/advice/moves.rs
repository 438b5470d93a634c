//! Prices the pieces that could move, and chooses among them.

use std::cmp::Reverse;
use std::ops::Range;

use super::body::Body;
use super::outline::call_bytes;
use super::switches::{self, Switch};
use super::{Findings, Piece, Purpose};
use crate::class::Error;

/// A smaller gain is not worth a method.
const WORTHWHILE_BYTES: u32 = 4;

#[derive(Clone)]
pub(super) struct Move {
    pub purpose: Purpose,
    pub name: &'static str,
    /// Where it goes, in words.
    pub destination: &'static str,
    pub ranges: Vec<Range<usize>>,
    pub bytes: u32,
    pub saved: u32,
}

/// The fewest moves that bring the method within `limit` or, failing that, all that can be made.
pub(super) fn fewest_moves(
    body: &Body<'_>,
    Findings {
        pieces, switches, ..
    }: &Findings,
    limit: u32,
) -> Result<Vec<Move>, Error> {
    let Some(needed @ 1..) = body.code.size().checked_sub(limit) else {
        return Ok(Vec::new());
    };
    let mut moves = pieces
        .iter()
        .filter_map(|piece| price(body, piece, limit).transpose())
        .collect::<Result<Vec<_>, _>>()?;
    for switch in switches.iter().filter(|switch| !switch.is_on_strings) {
        moves.extend(last_cases(body, switch, limit)?);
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
    let (mut bytes, mut saved) = (0, 0);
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
    let keys = |cases: &[switches::Case]| {
        cases
            .iter()
            .flat_map(|case| case.keys.iter().copied())
            .collect::<Vec<_>>()
    };
    let mut best = None;
    for first in (1..switch.cases.len().saturating_sub(1)).rev() {
        let (kept, moved) = switch.cases.split_at(first);
        let range = moved[0].code.start..switch.end;
        let new_method =
            body.bytes(range.clone()) + switches::instruction_length(&keys(moved), 1) + 1;
        if new_method > limit
            || kept
                .iter()
                .any(|case| case.is_default && !super::throws::is_generated(body, &case.code))
        {
            break;
        }
        body.spend(switch.cases.len())?;
        let Some(call) = call_bytes(body, &range, Some(switch.start..switch.at + 1))? else {
            continue;
        };
        let table =
            body.bytes(switch.at..switch.at + 1)
                .saturating_sub(switches::instruction_length(
                    &keys(kept),
                    body.offset(switch.at),
                ));
        let bytes = body.bytes(range.clone()) + table;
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

/// The best moves that do not overlap, until they save enough.
fn choose<'m>(
    body: &Body<'_>,
    ranked: impl Iterator<Item = &'m Move>,
    needed: u32,
) -> Result<Vec<Move>, Error> {
    let (mut chosen, mut saved, mut is_taken) = (Vec::new(), 0, vec![false; body.len()]);
    for candidate in ranked {
        if saved >= needed {
            break;
        }
        body.spend(candidate.ranges.iter().map(Range::len).sum())?;
        if candidate
            .ranges
            .iter()
            .all(|range| !is_taken[range.clone()].contains(&true))
        {
            candidate
                .ranges
                .iter()
                .for_each(|range| is_taken[range.clone()].fill(true));
            saved += candidate.saved;
            chosen.push(candidate.clone());
        }
    }
    Ok(chosen)
}
