//! Finds all regions with one start, by adding an instruction at a time.
//!
//! A handler outside the region can stay around the call if it covers the whole region, reads nothing that the region
//! writes, and comes after every handler that cannot. Any other becomes an exit: the region catches the exception
//! itself, and hands it on like any value.

use std::ops::Range;

use super::facts::Facts;
use super::op::{Action, Op};
use super::region::{Destination, Exit, Region, Value, returned_constant};
use super::types::values;
use super::units::Position;
use super::variables::{Access, USES, Variable, WRITES};
use crate::class::Flow;

/// A region with more ways out costs more to leave than it saves.
const MOST_EXITS: usize = 24;

/// A run of instructions that is being made longer.
pub(crate) struct Growth<'f, 'r> {
    facts: &'f Facts<'r>,
    range: Range<Position>,
    /// Its start or, for a run of cases, their switch.
    entry: Position,
    floor: usize,
    /// The last instruction that jumps into the run anywhere but at its start.
    last_source: Position,
    used: Vec<Variable>,
    /// Those of them that are live at the start, but for `this`.
    inputs: Vec<Value>,
    written: Vec<Variable>,
    /// For each variable, the bits of all accesses to it.
    usage: Vec<u8>,
    /// The targets outside the run.
    jumps: Vec<Position>,
    is_in_jumps: Vec<bool>,
    returns: Vec<Destination>,
    /// The rows of the exception table that cover any of the run, in order.
    catches: Vec<usize>,
    /// All rows, by the start of their range.
    catches_by_start: Vec<usize>,
    next_catch: usize,
}

impl<'f, 'r> Growth<'f, 'r> {
    pub(crate) fn new(facts: &'f Facts<'r>) -> Self {
        let catches = &facts.routine.catches;
        let mut catches_by_start: Vec<usize> = (0..catches.len()).collect();
        catches_by_start.sort_by_key(|&row| catches[row].covered.start);
        Self {
            facts,
            range: 0..0,
            entry: 0,
            floor: 0,
            last_source: 0,
            used: Vec::new(),
            inputs: Vec::new(),
            written: Vec::new(),
            usage: vec![0; facts.variables.list.len().max(1)],
            jumps: Vec::new(),
            is_in_jumps: vec![false; facts.routine.ops.len() + 1],
            returns: Vec::new(),
            catches: Vec::new(),
            catches_by_start,
            next_catch: 0,
        }
    }

    /// Starts again with an empty run.
    pub(crate) fn start_at(&mut self, start: Position) {
        for variable in self.used.drain(..) {
            self.usage[variable] = 0;
        }
        for target in self.jumps.drain(..) {
            self.is_in_jumps[target] = false;
        }
        self.inputs.clear();
        self.written.clear();
        self.returns.clear();
        self.range = start..start;
        self.entry = start;
        self.floor = self.facts.states.depth(start);
        self.last_source = start;

        let all = &self.facts.routine.catches;
        self.next_catch = self
            .catches_by_start
            .partition_point(|&row| all[row].covered.start < start);
        self.catches.clear();
        self.catches.extend(
            self.catches_by_start[..self.next_catch]
                .iter()
                .filter(|&&row| all[row].covered.end > start),
        );
        self.catches.sort_unstable();
    }

    pub(crate) fn end(&self) -> Position {
        self.range.end
    }

    pub(crate) fn bytes(&self) -> u32 {
        self.facts.bytes(self.range.clone())
    }

    /// The slots of the stack that the run takes.
    pub(crate) fn slots_taken(&self) -> usize {
        self.facts.states.depth(self.range.start) - self.floor
    }

    /// The slots that the run leaves on the stack for the next instruction.
    pub(crate) fn slots_left(&self) -> usize {
        if self.falls_out() {
            self.facts
                .states
                .depth(self.range.end)
                .saturating_sub(self.floor)
        } else {
            0
        }
    }

    fn falls_out(&self) -> bool {
        let last = &self.facts.routine.ops[self.range.end - 1];
        last.goes_on() || last.action.falls_through()
    }

    /// Adds the instructions before `end`. Returns false if no region with this start can have them.
    #[inline]
    pub(crate) fn grow_to(&mut self, end: Position) -> bool {
        let facts = self.facts;
        let (mut position, mut floor) = (self.range.end, self.floor as u32);
        let points = facts.points.get(position..end).unwrap_or_default();
        for (point, access) in points.iter().zip(&facts.variables.accesses[position..]) {
            if !point.is_straight && !self.note_control(position) {
                break;
            }
            floor = floor.min(point.floor);
            if access.bits & !self.usage[access.variable as usize] != 0 {
                self.note_access(*access);
            }
            position += 1;
        }
        (self.range.end, self.floor) = (position, floor as usize);
        position >= end
    }

    /// Adds the next instruction, in the same way.
    pub(crate) fn grow(&mut self) -> bool {
        self.grow_to(self.range.end + 1)
    }

    /// Notes the ways into and out of the next instruction. Returns false if it cannot be added.
    fn note_control(&mut self, position: Position) -> bool {
        let point = &self.facts.points[position];
        if !point.can_move {
            return false;
        }
        if position == self.range.start {
            // An exception must find the first instruction of its handler where the exception table says.
            if point.is_handler {
                return false;
            }
        } else if (point.first_source as Position) < self.entry {
            return false;
        } else {
            self.last_source = self.last_source.max(point.last_source as Position);
        }
        if std::mem::take(&mut self.is_in_jumps[position]) {
            self.jumps.retain(|&target| target != position);
        }
        self.note_exits(position);
        self.note_catches(position);
        true
    }

    fn note_exits(&mut self, position: Position) {
        let Op { action, flow, .. } = &self.facts.routine.ops[position];
        if matches!(action, Action::Jump(..) | Action::Switch(_)) {
            for target in action.targets() {
                if !(self.range.start..=position).contains(&target)
                    && !std::mem::replace(&mut self.is_in_jumps[target], true)
                {
                    self.jumps.push(target);
                }
            }
        } else if *flow == Flow::Return {
            let constant = if position > self.range.start {
                returned_constant(self.facts, position - 1)
            } else {
                None
            };
            let destination = constant.map_or(Destination::Return, Destination::ReturnConstant);
            if !self.returns.contains(&destination) {
                self.returns.push(destination);
            }
        }
    }

    fn note_access(&mut self, access: Access) {
        let variable = access.variable as Variable;
        let new_bits = access.bits & !self.usage[variable];
        self.usage[variable] |= access.bits;
        if new_bits & WRITES != 0 {
            self.written.push(variable);
        }
        if new_bits & USES == 0 {
            return;
        }
        self.used.push(variable);
        let (_, slot) = self.facts.variables.list[variable];
        let is_this = slot == 0 && self.facts.has_this(self.range.start);
        if !is_this && let Some(value_type) = self.facts.live_type(variable, self.entry) {
            self.inputs.push(Value {
                variable: Some(variable),
                value_type,
            });
        }
    }

    fn note_catches(&mut self, position: Position) {
        let all = &self.facts.routine.catches;
        while let Some(&row) = self
            .catches_by_start
            .get(self.next_catch)
            .filter(|&&row| all[row].covered.start == position)
        {
            self.catches
                .insert(self.catches.partition_point(|&earlier| earlier < row), row);
            self.next_catch += 1;
        }
    }

    /// Whether nothing jumps into the middle of the run, and it has few enough ways out.
    pub(crate) fn is_closed(&self) -> bool {
        self.last_source < self.range.end && self.jumps.len() <= MOST_EXITS
    }

    /// Where the run jumps or falls to outside itself.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Position> {
        let next = Some(self.range.end).filter(|_| self.falls_out());
        self.jumps.iter().copied().chain(next)
    }

    /// The variables that the run writes and that may be read at `target`.
    pub(crate) fn handed_on(&self, target: Position) -> impl Iterator<Item = Variable> {
        let written = self.written.iter().copied();
        written.filter(move |&variable| self.facts.variables.is_live(variable, target))
    }

    /// Roughly the time that [`Self::describe`] takes.
    pub(crate) fn steps_to_describe(&self) -> usize {
        let exits = 1 + self.jumps.len() + self.catches.len().min(MOST_EXITS);
        self.used.len() + self.catches.len() + (1 + self.written.len()) * exits
    }

    /// Fills `region` with the present run. Returns false if that is no region.
    pub(crate) fn describe(&self, region: &mut Region) -> bool {
        if self.range.is_empty() || !self.is_closed() {
            return false;
        }
        region.range = self.range.clone();
        region.floor = self.floor;
        region.exits.clear();
        region.outputs.clear();
        if !self.add_handler_exits(region) {
            return false;
        }
        for &target in self
            .jumps
            .iter()
            .filter(|&&target| target != self.range.end)
        {
            self.add_exit(region, Destination::Jump(target));
        }
        let goes_on = self.falls_out() || self.is_in_jumps[self.range.end];
        if !self.returns.is_empty() && region.exits.is_empty() && !goes_on {
            self.add_exit(region, Destination::Return);
        } else {
            for &destination in &self.returns {
                self.add_exit(region, destination);
            }
        }
        if goes_on {
            self.add_exit(region, Destination::Jump(self.range.end));
        }
        self.add_inputs(region);
        let first = &self.facts.routine.ops[self.range.start];
        let holds_own_loop = self.facts.last_source(self.range.start) < self.range.end;
        region.entries = if holds_own_loop {
            first.entries
        } else {
            first.runs
        };
        region.exits.len() <= MOST_EXITS
    }

    fn add_inputs(&self, region: &mut Region) {
        let (facts, start) = (self.facts, self.range.start);
        region.variables.clone_from(&self.used);
        region.inputs.clear();
        for value_type in values(&facts.states.stack(start)[self.floor..]) {
            region.inputs.push(Value {
                variable: None,
                value_type,
            });
        }
        region.inputs.extend_from_slice(&self.inputs);
    }

    fn add_handler_exits(&self, region: &mut Region) -> bool {
        let all = &self.facts.routine.catches;
        let covers_all = |row: usize| {
            all[row].covered.start <= self.range.start && all[row].covered.end >= self.range.end
        };
        let can_stay_outside = |row: usize| {
            let handler = all[row].handler;
            covers_all(row)
                && !self.range.contains(&handler)
                && self
                    .written
                    .iter()
                    .all(|&variable| self.facts.live_type(variable, handler).is_none())
        };
        let staying = self
            .catches
            .iter()
            .rev()
            .take_while(|&&row| can_stay_outside(row))
            .count();
        region.own_catches.clear();
        region
            .own_catches
            .extend(&self.catches[..self.catches.len() - staying]);
        for number in 0..region.own_catches.len() {
            let row = region.own_catches[number];
            // An exception empties the stack, so none of it may stay behind.
            if self.floor > 0 {
                return false;
            }
            if self.range.contains(&all[row].handler) {
                continue;
            }
            // The call itself can overflow the stack. A `finally` that was in force there has to run.
            if self.facts.catches_errors[row]
                && all[row].covered.start <= self.range.start
                && !covers_all(row)
            {
                return false;
            }
            let destination = Destination::Handler(all[row].handler);
            if region.exit_to(destination).is_none() {
                self.add_exit(region, destination);
            }
            if region.exits.len() > MOST_EXITS {
                return false;
            }
        }
        true
    }

    fn add_exit(&self, region: &mut Region, destination: Destination) {
        let first = region.outputs.len();
        match destination {
            Destination::Jump(target) | Destination::Handler(target) => {
                for value_type in values(
                    self.facts
                        .states
                        .stack(target)
                        .get(self.floor..)
                        .unwrap_or_default(),
                ) {
                    region.outputs.push(Value {
                        variable: None,
                        value_type,
                    });
                }
                for variable in self.handed_on(target) {
                    if let Some(value_type) = self.facts.live_type(variable, target) {
                        region.outputs.push(Value {
                            variable: Some(variable),
                            value_type,
                        });
                    }
                }
            }
            Destination::Return => {
                region
                    .outputs
                    .extend(self.facts.routine.result.map(|value_type| Value {
                        variable: None,
                        value_type,
                    }));
            }
            Destination::ReturnConstant(_) => {}
        }
        region.exits.push(Exit {
            destination,
            outputs: first..region.outputs.len(),
        });
    }

    /// The region of exactly these instructions, if they are one.
    pub(crate) fn region(&mut self, range: Range<Position>) -> Option<Region> {
        self.region_of_cases(range.clone(), range.start)
    }

    /// The same for some cases of the switch at `entry`, as if they had a switch of their own. The caller has to know
    /// that the other cases do not jump into them.
    pub(crate) fn region_of_cases(
        &mut self,
        range: Range<Position>,
        entry: Position,
    ) -> Option<Region> {
        self.start_at(range.start);
        self.entry = entry;
        let mut region = Region::default();
        if self.grow_to(range.end) && self.describe(&mut region) {
            Some(region)
        } else {
            None
        }
    }
}
