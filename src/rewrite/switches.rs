//! Divides a switch that is too big to stay or to move whole.
//!
//! The cases are taken in the order of their code and cut into groups. Each group gets a switch of its own, right in
//! front of its code, so that the two make a region. The key waits in a new local. If the groups have rising keys, a
//! comparison skips each; if not, each switch has the next as its default.

use super::builder::{Builder, Label};
use super::workshop::Workshop;
use crate::class::Opcode;
use crate::class::write::Full;
use crate::flow::{Action, Catch, Facts, Frame, Kind, Position, Routine, Switch, Type};

/// What stays of a case when its code has moved.
const CALL_BYTES: u32 = 10;

/// The switch that would leave the most behind if all its cases moved, if that is more than `most_bytes`.
pub(super) fn most_burdensome(facts: &Facts<'_>, most_bytes: u32) -> Option<Position> {
    let burden = |position: Position| {
        let Action::Switch(switch) = &facts.routine.ops[position].action else {
            return None;
        };
        let mut targets: Vec<_> = switch.cases.iter().map(|&(_, target)| target).collect();
        targets.sort_unstable();
        targets.dedup();
        let table = facts.bytes(position..position + 1);
        Some((table + CALL_BYTES * targets.len() as u32, position))
    };
    let (bytes, position) = (0..facts.routine.ops.len()).filter_map(burden).max()?;
    if bytes > most_bytes {
        Some(position)
    } else {
        None
    }
}

/// The new local in which the key of a divided switch waits.
pub(super) struct Key {
    slot: u16,
    /// The types once it is there.
    pub frame: Frame,
}

impl Key {
    pub(super) fn of(facts: &Facts<'_>, switch: Position) -> Result<Self, Full> {
        let slot = u16::try_from(facts.routine.slots() + 1).map_err(|_| Full)? - 1;
        let mut frame = facts.live_frame(switch);
        frame.stack.pop();
        frame.set_local(slot, Type::Int);
        Ok(Self { slot, frame })
    }

    pub(super) fn store(&self, builder: &mut Builder) {
        builder.add(Action::Store(Kind::Int, self.slot));
    }

    pub(super) fn skip_above(
        &self,
        highest: i32,
        target: Label,
        builder: &mut Builder,
        workshop: &mut Workshop<'_>,
    ) -> Result<(), Full> {
        builder.add(Action::Load(Kind::Int, self.slot));
        builder.add(workshop.number(highest)?);
        builder.add(Action::Jump(Opcode::IF_ICMPGT, target));
        Ok(())
    }

    pub(super) fn switch(&self, switch: Switch, builder: &mut Builder) {
        builder.add(Action::Load(Kind::Int, self.slot));
        builder.add(Action::Switch(Box::new(switch)));
    }
}

struct Group {
    /// Its switch goes in front of this instruction.
    place: Position,
    cases: Vec<(i32, Position)>,
}

/// `None` if the switch at `position` makes only one group of `group_bytes`.
pub(super) fn divide(
    facts: &Facts<'_>,
    position: Position,
    group_bytes: u32,
    workshop: &mut Workshop<'_>,
) -> Result<Option<Routine>, Full> {
    let source = facts.routine;
    let Action::Switch(switch) = &source.ops[position].action else {
        return Ok(None);
    };
    let groups = groups(facts, position, switch, group_bytes);
    if groups.len() < 2 {
        return Ok(None);
    }
    let key = Key::of(facts, position)?;
    let mut builder = Builder::new(source, 0..source.ops.len());
    let labels: Vec<Label> = groups
        .iter()
        .map(|_| builder.new_label(Some(key.frame.clone())))
        .collect();
    let has_rising_keys = groups
        .iter()
        .flat_map(|group| &group.cases)
        .is_sorted_by_key(|&(key, _)| key);
    let share = source.ops[position].runs / groups.len() as f32;
    let mut waiting = groups.iter().enumerate().peekable();
    for (at, op) in source.ops.iter().enumerate() {
        while let Some((number, group)) = waiting.next_if(|(_, group)| group.place == at) {
            let runs_from_here = share * (groups.len() - number) as f32;
            builder.stand_for(&source.ops[at - 1], runs_from_here);
            builder.place(labels[number]);
            let mut default = labels.get(number + 1).copied().unwrap_or(switch.default);
            if let Some(&(highest, _)) = group
                .cases
                .last()
                .filter(|_| has_rising_keys && default != switch.default)
            {
                key.skip_above(highest, default, &mut builder, workshop)?;
                builder.stand_for(&source.ops[at - 1], share);
                default = switch.default;
            }
            let cases = group.cases.clone();
            key.switch(Switch { cases, default }, &mut builder);
        }
        builder.place(at);
        if at == position {
            builder.stand_for(op, op.runs);
            key.store(&mut builder);
        } else {
            builder.copy(op.clone());
        }
    }
    builder.place(source.ops.len());
    if waiting.next().is_some() {
        return Ok(None);
    }

    for catch in &source.catches {
        // A range that ends at a group's place must not take in its switch, unless it had the whole switch.
        let inserted = groups.iter().position(|group| {
            group.place == catch.covered.end && !catch.covered.contains(&position)
        });
        let end = inserted.map_or(catch.covered.end, |number| labels[number]);
        builder.catches.push(Catch {
            covered: catch.covered.start..end,
            ..*catch
        });
    }
    Ok(Some(builder.finish(source.outline(), |position| {
        facts.live_frame(position)
    })))
}

fn groups(facts: &Facts<'_>, position: Position, switch: &Switch, group_bytes: u32) -> Vec<Group> {
    let mut cases = switch.cases.clone();
    cases.sort_by_key(|&(key, target)| (target, key));
    let mut groups = Vec::new();
    let (mut place, mut rest) = (position + 1, &cases[..]);
    while !rest.is_empty() {
        let (count, next_place) = next_cut(facts, position, place, rest, group_bytes);
        let mut cases = rest[..count].to_vec();
        cases.sort_unstable();
        groups.push(Group { place, cases });
        place = next_place;
        rest = &rest[count..];
    }
    groups
}

/// How many of `cases` the group at `place` takes, and where the next group goes.
fn next_cut(
    facts: &Facts<'_>,
    switch: Position,
    place: Position,
    cases: &[(i32, Position)],
    group_bytes: u32,
) -> (usize, Position) {
    let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
    let mut clean_cut = None;
    for (count, &(key, target)) in cases.iter().enumerate() {
        let table = Switch::bytes(lowest, highest, count);
        let code = facts.offsets[target].saturating_sub(facts.offsets[place]);
        let starts_case = count > 0 && cases[count - 1].1 != target;
        let cut_here = if starts_case && target > place && can_go_before(facts, switch, target) {
            Some((count, target))
        } else {
            None
        };
        if count > 0 && table + code > group_bytes {
            // Where no case can be parted from the one before it, only the table is divided.
            let table_cut = if table > group_bytes {
                Some((count, place))
            } else {
                None
            };
            if let Some(cut) = clean_cut.or(cut_here).or(table_cut) {
                return cut;
            }
        }
        clean_cut = cut_here.or(clean_cut);
        lowest = lowest.min(key);
        highest = highest.max(key);
    }
    (cases.len(), place)
}

/// Nothing may fall into a new switch, and the frames of the handlers around it must fit.
fn can_go_before(facts: &Facts<'_>, switch: Position, target: Position) -> bool {
    let catches = &facts.routine.catches;
    let handles_switch = |handler| {
        catches
            .iter()
            .any(|catch| catch.handler == handler && catch.covered.contains(&switch))
    };
    let mut around = catches
        .iter()
        .filter(|catch| catch.covered.start < target && target < catch.covered.end);
    !facts.routine.ops[target - 1].action.falls_through()
        && around.all(|catch| handles_switch(catch.handler))
}
