//! The local variables of a routine, and where each may still be read.
//!
//! A variable is a slot with one kind of value, so a slot that is used for an int and later for a long is two. Every
//! instruction in the range of a handler counts as a way into that handler.

use super::flaw::{Flaw, within_limit};
use super::op::Action;
use super::routine::Routine;
use super::types::Kind;
use super::units::Position;

/// A position in the list of variables.
pub(crate) type Variable = usize;

const WORD_BITS: usize = u64::BITS as usize;

pub(crate) struct Variables {
    pub list: Vec<(Kind, u16)>,
    /// The variable that each instruction uses.
    used: Vec<Option<u32>>,
    words: usize,
    /// A set of `words` words for each position.
    live: Vec<u64>,
}

impl Variables {
    pub(crate) fn new(routine: &Routine) -> Result<Self, Flaw> {
        let mut list = Vec::new();
        let mut by_slot = vec![[None; Kind::ALL.len()]; routine.slots()];
        let mut used = Vec::with_capacity(routine.ops.len());
        for op in &routine.ops {
            used.push(op.action.local().map(|(kind, slot)| {
                *by_slot[usize::from(slot)][kind as usize].get_or_insert_with(|| {
                    list.push((kind, slot));
                    list.len() as u32 - 1
                })
            }));
        }
        let words = list.len().div_ceil(WORD_BITS).max(1);
        let mut variables = Self {
            list,
            used,
            words,
            live: vec![0; words * routine.ops.len()],
        };
        let mut steps = 0;
        while variables.spread(routine) {
            steps += words * (routine.ops.len() + routine.coverage());
            within_limit(steps / 4)?;
        }
        Ok(variables)
    }

    /// One pass from the end to the start. Returns whether another could find more.
    fn spread(&mut self, routine: &Routine) -> bool {
        let return_points = routine.return_points();
        let mut has_grown = false;
        let mut has_jump_back = !return_points.is_empty();
        let mut by_handler: Vec<_> = routine.catches.iter().collect();
        by_handler.sort_by_key(|catch| catch.handler);
        for word in 0..self.words {
            let mut waiting = by_handler.iter().rev().peekable();
            for (position, op) in routine.ops.iter().enumerate().rev() {
                let at = |position: Position| self.live[position * self.words + word];
                let mut live = if op.action.falls_through() {
                    at(position + 1)
                } else {
                    0
                };
                match &op.action {
                    Action::Jump(..) | Action::Switch(_) => {
                        for target in op.action.targets() {
                            has_jump_back |= target <= position;
                            live |= at(target);
                        }
                    }
                    Action::Ret(_) => {
                        live = return_points
                            .iter()
                            .fold(live, |live, &point| live | at(point))
                    }
                    _ => {}
                }
                if let Some(variable) = self
                    .used_at(position)
                    .filter(|variable| variable / WORD_BITS == word)
                {
                    let bit = 1 << (variable % WORD_BITS);
                    live = if matches!(op.action, Action::Store(..)) {
                        live & !bit
                    } else {
                        live | bit
                    };
                }
                has_grown |= self.add(position, word, live);
                // A handler mostly stands behind what it covers, which this pass has yet to reach.
                while let Some(catch) = waiting.next_if(|catch| catch.handler == position) {
                    has_jump_back |= catch.covered.end > position;
                    let live = self.live[position * self.words + word];
                    for covered in catch.covered.clone() {
                        has_grown |= self.add(covered, word, live);
                    }
                }
            }
        }
        has_grown && has_jump_back
    }

    fn add(&mut self, position: Position, word: usize, live: u64) -> bool {
        let known = &mut self.live[position * self.words + word];
        let is_more = live & !*known != 0;
        *known |= live;
        is_more
    }

    pub(crate) fn used_at(&self, position: Position) -> Option<Variable> {
        self.used[position].map(|variable| variable as usize)
    }

    /// Whether the value that `variable` has before `position` may be read.
    pub(crate) fn is_live(&self, variable: Variable, position: Position) -> bool {
        self.live[position * self.words + variable / WORD_BITS] >> (variable % WORD_BITS) & 1 == 1
    }

    pub(crate) fn live_at(&self, position: Position) -> impl Iterator<Item = Variable> {
        let words = self.live[position * self.words..][..self.words]
            .iter()
            .enumerate();
        words.flat_map(|(number, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| number * WORD_BITS + rest.trailing_zeros() as usize)
        })
    }
}
