//! Finds and prices the regions that could move.
//!
//! Each candidate saves some bytes and costs some time: the price of a call, times how often it is thought to run.

use super::protocol::Protocol;
use super::workshop::Workshop;
use crate::flow::selection::{self, Offer};
use crate::flow::{Destination, Exit, Facts, Flaw, Growth, Position, Region};

/// A smaller gain is not worth a method.
const WORTHWHILE_BYTES: u32 = 6;

/// What any helper costs, even one that never runs, so that there are few.
const TIME_OF_EXISTING: f32 = 0.05;

/// The most values on the stack at either end of a region that is not whole statements.
const MOST_STACK_SLOTS: usize = 2;

/// Real methods take less than a tenth of this.
const MOST_STEPS: usize = 1 << 30;

/// Where a region may start and end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cuts {
    /// Where the stack is empty.
    Statements,
    /// Inside expressions too. There are many more such regions.
    Expressions,
}

pub(super) struct Search<'s> {
    pub facts: &'s Facts<'s>,
    pub loop_depths: &'s [u16],
    pub largest_helper: u32,
    pub cuts: Cuts,
}

impl Search<'_> {
    /// The candidates, in the order of their starts.
    pub(super) fn candidates(&self, workshop: &mut Workshop<'_>) -> Result<Vec<Offer>, Flaw> {
        let (mut growth, mut region) = (Growth::new(self.facts), Region::default());
        let (mut candidates, mut steps) = (Vec::new(), 0);
        for start in 0..self.facts.routine.ops.len() {
            if self.cuts == Cuts::Statements && self.facts.states.depth(start) > 0 {
                continue;
            }
            growth.start_at(start);
            steps += self.facts.routine.catches.len();
            let mut next_bytes = 0;
            let first = candidates.len();
            while growth.grow()
                && growth.bytes() <= self.largest_helper
                && growth.slots_taken() <= MOST_STACK_SLOTS
            {
                steps += 1;
                if !self.is_worth_pricing(&growth, next_bytes) {
                    continue;
                }
                steps += growth.steps_to_describe();
                let bytes = growth.bytes();
                next_bytes = next_bytes.max(bytes + bytes / 24);
                if !growth.describe(&mut region) {
                    continue;
                }
                if let Some(candidate) = self.price(&region, bytes, workshop) {
                    next_bytes = bytes + bytes / 8;
                    keep(&mut candidates, first, candidate, self.facts);
                }
            }
            if steps > MOST_STEPS {
                return Err(Flaw::TooTangled);
            }
        }
        Ok(candidates)
    }

    /// Within straight code, ends that lie close together differ little, so those short of `next_bytes` are skipped.
    fn is_worth_pricing(&self, growth: &Growth<'_, '_>, next_bytes: u32) -> bool {
        let most_left = if self.cuts == Cuts::Statements {
            0
        } else {
            MOST_STACK_SLOTS
        };
        if growth.bytes() < WORTHWHILE_BYTES + 4
            || growth.slots_left() > most_left
            || !growth.is_closed()
        {
            return false;
        }
        let end = growth.end();
        growth.bytes() >= next_bytes || self.facts.is_join(end) || !self.facts.can_move(end)
    }

    fn price(&self, region: &Region, bytes: u32, workshop: &mut Workshop<'_>) -> Option<Offer> {
        let protocol = Protocol::of(region, self.facts, workshop)?;
        let price = protocol.price(region, self.facts, is_in_loop(region, self.loop_depths));
        let saved = bytes
            .checked_sub(price.call_bytes)
            .filter(|&saved| saved >= WORTHWHILE_BYTES)?;
        if bytes + price.helper_bytes > self.largest_helper {
            return None;
        }
        Some(Offer {
            range: region.range.clone(),
            saved,
            cost: TIME_OF_EXISTING + region.entries * price.time,
        })
    }
}

/// Whether the call of a region will be in a loop. A loop that it holds whole does not count.
pub(super) fn is_in_loop(region: &Region, loop_depths: &[u16]) -> bool {
    let is_looping = |position: Position| loop_depths.get(position).is_some_and(|&depth| depth > 0);
    let jumps_back = |exit: &Exit| matches!(exit.destination, Destination::Jump(target) if target < region.range.start);
    is_looping(region.range.start)
        && (is_looping(region.range.end) || region.exits.iter().any(jumps_back))
}

/// Adds a candidate to those with its start, which begin at `first`. It replaces one of nearly its length that is no
/// better, so that a start has few.
fn keep(candidates: &mut Vec<Offer>, first: usize, candidate: Offer, facts: &Facts<'_>) {
    let bytes = |candidate: &Offer| facts.bytes(candidate.range.clone());
    if let [.., older, latest] = &mut candidates[first..]
        && bytes(&candidate) < bytes(older) + bytes(older) / 8
        && candidate.saved >= latest.saved
        && candidate.cost <= latest.cost
    {
        *latest = candidate;
    } else {
        candidates.push(candidate);
    }
}

/// The cheapest candidates that save `needed` bytes or, if none do, those that save the most.
pub(super) fn choose(candidates: &[Offer], needed: u32) -> Vec<Offer> {
    let chosen = selection::cheapest(candidates, needed, WORTHWHILE_BYTES - 1);
    chosen
        .into_iter()
        .map(|number| candidates[number].clone())
        .collect()
}
