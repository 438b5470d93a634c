//! Gathers the moves that could be made, and chooses the cheapest that are enough.

use std::cmp::Reverse;

use super::candidate::{Candidate, RARE, WORTHWHILE_BYTES, rare_enough};
use super::statements::Runs;
use super::subject::Subject;
use super::{cases, pieces};
use crate::class::Error;
use crate::flow::Growth;
use crate::flow::selection::{self, Offer};
use crate::hotspot::HUGE_METHOD_LIMIT;

/// Nobody makes more by hand.
const MOST_MOVES: usize = 16;

/// The cheapest moves that bring the method within the limit or, failing that, those that save most. The largest
/// comes first.
pub(super) fn choose(subject: &Subject<'_>) -> Result<Vec<Candidate>, Error> {
    let excess = subject.size() - subject.limit;
    // A prediction can be a few bytes out, and the next edit should not undo the gain.
    let needed = excess + subject.limit / 64;
    let mut growth = Growth::new(&subject.facts);
    let mut found = Vec::new();
    pieces::find(subject, &mut growth, &mut found)?;
    cases::find(subject, &mut growth, &mut found)?;
    let mut runs = Runs::new(
        subject,
        needed,
        (needed / (2 * MOST_MOVES as u32)).min(subject.limit / 3),
    );
    runs.find(&mut growth, &mut found)?;
    if subject.limit >= HUGE_METHOD_LIMIT {
        return Ok(select(subject, &mut found, needed));
    }

    runs.find_long(0.0..RARE, &mut growth, &mut found)?;
    let chosen = select(subject, &mut found, needed);
    if saved(&chosen) >= excess {
        return Ok(chosen);
    }
    runs.find_long(RARE..rare_enough(subject), &mut growth, &mut found)?;
    Ok(select(subject, &mut found, needed))
}

fn select(subject: &Subject<'_>, found: &mut [Candidate], needed: u32) -> Vec<Candidate> {
    found.sort_by_key(|candidate| candidate.range.start);
    let (scattered, single): (Vec<_>, Vec<_>) = found
        .iter()
        .partition(|candidate| candidate.ranges().count() > 1);
    let mut chosen = complete(subject, Vec::new(), &single, needed);
    // The copies of a finally block move together, so the selection cannot weigh them; the largest is tried by itself.
    if let Some(finally) = scattered
        .into_iter()
        .max_by_key(|candidate| candidate.saved)
    {
        let rank = |set: &[Candidate]| {
            let cost: f32 = set.iter().map(|candidate| candidate.cost(subject)).sum();
            (needed.saturating_sub(saved(set)), cost)
        };
        let with_finally = complete(subject, vec![finally.clone()], &single, needed);
        if rank(&with_finally) < rank(&chosen) {
            chosen = with_finally;
        }
    }
    chosen.sort_by_key(|candidate| Reverse(candidate.saved));
    chosen.truncate(MOST_MOVES);
    chosen
}

fn saved(set: &[Candidate]) -> u32 {
    set.iter().map(|candidate| candidate.saved).sum()
}

/// Adds to `chosen` the cheapest of `others` that it takes to save `needed` bytes.
fn complete(
    subject: &Subject<'_>,
    mut chosen: Vec<Candidate>,
    others: &[&Candidate],
    needed: u32,
) -> Vec<Candidate> {
    let still_needed = needed.saturating_sub(saved(&chosen));
    if still_needed == 0 {
        return chosen;
    }
    let mut taken: Vec<_> = chosen
        .iter()
        .flat_map(|candidate| candidate.ranges())
        .collect();
    taken.sort_by_key(|range| range.start);
    let is_free = |other: &&Candidate| {
        let before_end = taken.partition_point(|range| range.start < other.range.end);
        taken[..before_end]
            .last()
            .is_none_or(|range| range.end <= other.range.start)
    };
    let free: Vec<&Candidate> = others.iter().copied().filter(is_free).collect();
    let offer = |candidate: &&Candidate| Offer {
        range: candidate.range.clone(),
        saved: candidate.saved,
        cost: candidate.cost(subject),
    };
    let offers: Vec<Offer> = free.iter().map(offer).collect();
    let cheapest = selection::cheapest(&offers, still_needed, WORTHWHILE_BYTES - 1);
    chosen.extend(cheapest.into_iter().map(|number| free[number].clone()));
    chosen
}
