//! Brings one method within a limit, in rounds.
//!
//! Each round analyses the routine afresh and moves the regions that are chosen. The calls that it leaves are ordinary
//! code to the next round, so a very long method ends as a tree of helpers. A round that cannot save enough first
//! divides a switch that is in the way.

use super::caller::{self, Call};
use super::choose::{self, Cuts, Search};
use super::protocol::Protocol;
use super::refusal::Refusal;
use super::workshop::{Declaration, Workshop};
use super::{helper, switches, tables};
use crate::class::Member;
use crate::flow::selection::{Offer, saved};
use crate::flow::{Facts, Growth, Routine, loop_depths};

/// C2 stops inlining when a method and its inlined callees reach 8000 bytes. At this size, half of that is left.
const ROOMY_BYTES: u32 = 4000;

/// Each round but those that divide a switch makes the routine much smaller.
const MOST_ROUNDS: usize = 200;

/// How often a helper that came out too big is split itself.
const DEEPEST_RETRY: usize = 6;

pub(super) struct Splitter<'s, 'a> {
    pub workshop: &'s mut Workshop<'a>,
    pub method: &'s Member<'a>,
    pub limit: u32,
    pub helpers: Vec<(Declaration, Routine)>,
}

/// What one round made of a routine.
enum Round {
    Divided(Routine),
    Moved(Routine),
    Stuck,
}

impl Splitter<'_, '_> {
    pub(super) fn split(&mut self, routine: Routine) -> Result<Routine, Refusal> {
        self.shrink(routine, self.limit.min(ROOMY_BYTES), 0)
    }

    fn shrink(
        &mut self,
        mut routine: Routine,
        largest_helper: u32,
        retries: usize,
    ) -> Result<Routine, Refusal> {
        let goal = self.limit.min(ROOMY_BYTES);
        let mut size = routine.size();
        for _ in 0..MOST_ROUNDS {
            if size <= goal {
                break;
            }
            let size_before = size;
            let (next, has_moved) = match self.round(&routine, goal, largest_helper, retries)? {
                Round::Divided(divided) => (divided, false),
                Round::Moved(rest) => (rest, true),
                Round::Stuck => break,
            };
            routine = next;
            size = routine.size();
            // Prices are estimates, so the last moves may gain nothing. Their helpers are declared, and stay.
            if has_moved && size >= size_before {
                break;
            }
            // The goal is only roughly aimed at, and the last few bytes can be dear.
            if size <= self.limit && size <= goal + goal / 8 {
                break;
            }
        }
        if size > self.limit {
            Err(Refusal::Stuck(size))
        } else {
            Ok(routine)
        }
    }

    fn round(
        &mut self,
        routine: &Routine,
        goal: u32,
        largest_helper: u32,
        retries: usize,
    ) -> Result<Round, Refusal> {
        let facts = Facts::new(routine, routine.offsets(), &mut self.workshop.symbols)?;
        let loop_depths = loop_depths(routine);
        let needed = facts.size() - goal;
        let mut search = Search {
            facts: &facts,
            loop_depths: &loop_depths,
            largest_helper,
            cuts: Cuts::Statements,
        };
        let mut chosen = choose::choose(&search.candidates(self.workshop)?, needed);

        if saved(&chosen) < needed {
            let is_slow = saved(&chosen) < needed / 3;
            let most_bytes = if is_slow { goal / 4 } else { goal / 2 };
            if let Some(divided) = self.divide_switch(&facts, most_bytes, largest_helper * 3 / 4)? {
                return Ok(Round::Divided(divided));
            }
            if is_slow {
                search.cuts = Cuts::Expressions;
                chosen = choose::choose(&search.candidates(self.workshop)?, needed);
            }
        }
        if chosen.is_empty() {
            return Ok(Round::Stuck);
        }
        let calls = self.make_helpers(&chosen, &search, retries)?;
        Ok(Round::Moved(caller::make(&calls, &facts, self.workshop)?))
    }

    /// Divides the switch that would leave the most behind, if that is more than `most_bytes`.
    fn divide_switch(
        &mut self,
        facts: &Facts<'_>,
        most_bytes: u32,
        group_bytes: u32,
    ) -> Result<Option<Routine>, Refusal> {
        let Some(position) = switches::most_burdensome(facts, most_bytes) else {
            return Ok(None);
        };
        if let Some(divided) = tables::divide(facts, position, group_bytes, self.workshop)? {
            return Ok(Some(divided));
        }
        Ok(switches::divide(
            facts,
            position,
            group_bytes,
            self.workshop,
        )?)
    }

    fn make_helpers(
        &mut self,
        chosen: &[Offer],
        search: &Search<'_>,
        retries: usize,
    ) -> Result<Vec<Call>, Refusal> {
        let facts = search.facts;
        let mut growth = Growth::new(facts);
        let mut calls = Vec::new();
        for candidate in chosen {
            let region = growth
                .region(candidate.range.clone())
                .ok_or(Refusal::FailedCheck)?;
            let protocol =
                Protocol::of(&region, facts, self.workshop).ok_or(Refusal::FailedCheck)?;
            let helper::Helper {
                mut routine,
                parameters,
            } = helper::make(&region, &protocol, facts, self.workshop)?;
            let (declaration, instruction) = self.workshop.declare(
                self.method,
                protocol.has_receiver,
                &parameters,
                protocol.result,
            )?;
            if routine.size() > self.limit {
                if retries == DEEPEST_RETRY {
                    return Err(Refusal::Stuck(routine.size()));
                }
                routine = self.shrink(routine, search.largest_helper * 3 / 4, retries + 1)?;
            }
            self.helpers.push((declaration, routine));
            let is_in_loop = choose::is_in_loop(&region, search.loop_depths);
            calls.push(Call {
                region,
                protocol,
                instruction,
                is_in_loop,
            });
        }
        Ok(calls)
    }
}
