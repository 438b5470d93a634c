//! Gathers the moves that could be made, and chooses the cheapest that are enough.

use std::cmp::Reverse;

use super::candidate::{Candidate, WORTHWHILE_BYTES};
use super::subject::Subject;
use super::{cases, pieces, statements};
use crate::class::Error;
use crate::flow::Growth;
use crate::flow::selection::{self, Offer};

/// Nobody makes more by hand.
const MOST_MOVES: usize = 16;

/// The cheapest moves that bring the method within the limit or, failing that, those that save most. The largest
/// comes first.
pub(super) fn choose(subject: &Subject<'_>) -> Result<Vec<Candidate>, Error> {
    let mut growth = Growth::new(&subject.facts);
    let mut found = Vec::new();
    pieces::find(subject, &mut growth, &mut found)?;
    cases::find(subject, &mut growth, &mut found)?;
    statements::find(subject, &mut growth, &mut found)?;
    subject.body.spend(found.len())?;
    found.sort_by_key(|candidate| candidate.range.start);

    // A prediction can be a few bytes out, and the next edit should not undo the gain.
    let headroom = subject.limit / 64;
    let needed = subject.size() - subject.limit + headroom;
    let (scattered, single): (Vec<_>, Vec<_>) = found
        .iter()
        .partition(|candidate| candidate.ranges().count() > 1);
    let mut chosen = complete(subject, Vec::new(), &single, needed);
    // The copies of a finally block move together, so the selection cannot weigh them; the largest is tried by itself.
    if let Some(finally) = scattered
        .into_iter()
        .max_by_key(|candidate| candidate.saved)
    {
        let rank = |set: &[&Candidate]| {
            let cost: f32 = set.iter().map(|candidate| candidate.cost(subject)).sum();
            (needed.saturating_sub(saved(set)), cost)
        };
        let with_finally = complete(subject, vec![finally], &single, needed);
        if rank(&with_finally) < rank(&chosen) {
            chosen = with_finally;
        }
    }
    chosen.sort_by_key(|candidate| Reverse(candidate.saved));
    chosen.truncate(MOST_MOVES);
    Ok(chosen.into_iter().cloned().collect())
}

fn saved(set: &[&Candidate]) -> u32 {
    set.iter().map(|candidate| candidate.saved).sum()
}

/// Adds to `chosen` the cheapest of `others` that it takes to save `needed` bytes.
fn complete<'c>(
    subject: &Subject<'_>,
    mut chosen: Vec<&'c Candidate>,
    others: &[&'c Candidate],
    needed: u32,
) -> Vec<&'c Candidate> {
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
    chosen.extend(cheapest.into_iter().map(|number| free[number]));
    chosen
}
