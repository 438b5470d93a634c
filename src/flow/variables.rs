//! The local variables of a routine, and where each may still be read.
//!
//! A variable is a slot with one kind of value, so a slot that is used for an int and later for a long is two. Every
//! instruction in the range of a handler counts as a way into that handler.

use super::flaw::{Flaw, within_limit};
use super::op::Action;
use super::routine::{Catch, Routine};
use super::types::Kind;
use super::units::Position;

/// A position in the list of variables.
pub(crate) type Variable = usize;

const WORD_BITS: usize = u64::BITS as usize;

/// What an instruction does with a variable, as bits. Loops over many instructions test these without branching.
#[derive(Clone, Copy)]
pub(super) struct Access {
    /// Any, if there are no bits.
    pub variable: u32,
    pub bits: u8,
}

pub(super) const USES: u8 = 1;
pub(super) const WRITES: u8 = 2;
const READS: u8 = 4;

pub(crate) struct Variables {
    pub list: Vec<(Kind, u16)>,
    /// One for each instruction.
    pub(super) accesses: Vec<Access>,
    words: usize,
    /// A set of `words` words for each position.
    live: Vec<u64>,
}

impl Variables {
    /// `stops` are in order, and include the handlers and all instructions that do more than lead to the next.
    pub(super) fn new(routine: &Routine, stops: &[Position]) -> Result<Self, Flaw> {
        let mut list = Vec::new();
        let mut by_slot = Vec::new();
        let mut accesses = Vec::with_capacity(routine.ops.len());
        for op in &routine.ops {
            let Some((kind, slot)) = op.action.local() else {
                accesses.push(Access {
                    variable: 0,
                    bits: 0,
                });
                continue;
            };
            if by_slot.len() <= usize::from(slot) {
                by_slot.resize(usize::from(slot) + 1, [None; Kind::ALL.len()]);
            }
            let variable = *by_slot[usize::from(slot)][kind as usize].get_or_insert_with(|| {
                list.push((kind, slot));
                list.len() as u32 - 1
            });
            let bits = match op.action {
                Action::Store(..) => USES | WRITES,
                Action::Increment(..) => USES | READS | WRITES,
                _ => USES | READS,
            };
            accesses.push(Access { variable, bits });
        }
        let words = list.len().div_ceil(WORD_BITS).max(1);
        let mut variables = Self {
            list,
            accesses,
            words,
            live: vec![0; words * routine.ops.len()],
        };
        let return_points = routine.return_points();
        let mut by_handler: Vec<_> = routine.catches.iter().collect();
        by_handler.sort_by_key(|catch| catch.handler);
        let mut steps = 0;
        for word in 0..words {
            while variables.spread(word, routine, stops, &return_points, &by_handler) {
                steps += routine.ops.len() + routine.coverage();
                within_limit(steps / 4)?;
            }
        }
        Ok(variables)
    }

    /// One pass from the end to the start, for one word of the sets. Returns whether another could find more.
    fn spread(
        &mut self,
        word: usize,
        routine: &Routine,
        stops: &[Position],
        return_points: &[Position],
        by_handler: &[&Catch],
    ) -> bool {
        // The sets that were read before this pass came to them, as they were then.
        let mut read_early = Vec::new();
        let mut has_grown_behind = false;
        let mut handlers = by_handler.iter().rev().peekable();
        let mut stops = stops.iter().rev().peekable();
        let mut live = 0;
        for position in (0..routine.ops.len()).rev() {
            let is_stop = stops.next_if(|&&stop| stop == position).is_some();
            if is_stop {
                let at = |position: Position| self.live[position * self.words + word];
                let action = &routine.ops[position].action;
                if matches!(action, Action::Ret(_)) {
                    live = 0;
                    for &point in return_points {
                        read_early.push((point, at(point)));
                        live |= at(point);
                    }
                } else if !action.falls_through() {
                    live = 0;
                }
                for target in action.targets() {
                    if target <= position {
                        read_early.push((target, at(target)));
                    }
                    live |= at(target);
                }
            }
            let Access { variable, bits } = self.accesses[position];
            let is_in_word = variable as usize / WORD_BITS == word;
            let bit_if = |wanted: u8| {
                u64::from(is_in_word & (bits & wanted != 0)) << (variable as usize % WORD_BITS)
            };
            self.add(position, word, live & !bit_if(WRITES) | bit_if(READS));
            live = self.live[position * self.words + word];
            // A handler mostly stands behind what it covers, which this pass has yet to reach.
            while is_stop && let Some(catch) = handlers.next_if(|catch| catch.handler == position) {
                for covered in catch.covered.clone() {
                    has_grown_behind |= self.add(covered, word, live) && covered > position;
                }
            }
        }
        let has_grown =
            |&(position, read): &(Position, u64)| self.live[position * self.words + word] != read;
        has_grown_behind || read_early.iter().any(has_grown)
    }

    /// Returns whether the set has grown.
    fn add(&mut self, position: Position, word: usize, live: u64) -> bool {
        let known = &mut self.live[position * self.words + word];
        let is_more = live & !*known != 0;
        *known |= live;
        is_more
    }

    pub(crate) fn used_at(&self, position: Position) -> Option<Variable> {
        let Access { variable, bits } = self.accesses[position];
        if bits == 0 {
            None
        } else {
            Some(variable as usize)
        }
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
