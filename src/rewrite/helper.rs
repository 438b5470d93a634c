//! Makes the method that a region moves to.
//!
//! It has the region's instructions with their variables renumbered, behind code that gives the parameters their
//! types, and before a few instructions for each exit that hand on its values.

use super::builder::{Builder, Label};
use super::protocol::{Carried, Protocol};
use super::workshop::Workshop;
use crate::class::write::Full;
use crate::class::{Flow, LocalName, Opcode};
use crate::flow::{
    Action, Catch, ClassId, Destination, Exit, Facts, Frame, Kind, Op, Position, Region, Routine,
    Type, Value, push_slots, return_opcode, returned_constant,
};

pub(super) struct Helper {
    pub routine: Routine,
    /// Without the receiver.
    pub parameters: Vec<Type>,
}

pub(super) fn make(
    region: &Region,
    protocol: &Protocol,
    facts: &Facts<'_>,
    workshop: &mut Workshop<'_>,
) -> Result<Helper, Full> {
    let layout = Layout::new(region, protocol, facts, workshop);
    let mut maker = Maker {
        region,
        protocol,
        facts,
        layout: &layout,
        builder: Builder::new(facts.routine, region.range.clone()),
        exit_labels: Vec::new(),
    };
    maker.label_exits();
    maker.take_inputs(workshop)?;
    let end_of_body = maker.copy_body();
    maker.add_exits();
    maker.add_catches(end_of_body);

    let outline = Routine {
        entry: layout.entry.clone(),
        result: protocol.result,
        has_fixed_this: protocol.has_receiver,
        local_names: layout.local_names(region, protocol, facts, workshop),
        ..Routine::default()
    };
    let routine = maker.builder.finish(outline, |position| {
        layout.frame(position, &region.variables, region, facts)
    });
    Ok(Helper {
        routine,
        parameters: layout.parameters,
    })
}

/// The helper's locals: the receiver, the inputs, the carriers, the other variables, and room for one more value.
struct Layout {
    parameters: Vec<Type>,
    entry: Frame,
    /// The receiver and the carriers, which every frame has.
    constant: Frame,
    input_slots: Vec<u16>,
    carrier_slots: [u16; Kind::ALL.len()],
    /// By variable.
    slots: foldhash::HashMap<usize, u16>,
    spare_slot: u16,
}

impl Layout {
    fn new(
        region: &Region,
        protocol: &Protocol,
        facts: &Facts<'_>,
        workshop: &mut Workshop<'_>,
    ) -> Self {
        let (mut parameters, mut entry, mut constant) =
            (Vec::new(), Frame::default(), Frame::default());
        let (mut input_slots, mut carrier_slots, mut slots) = (
            Vec::new(),
            [0; Kind::ALL.len()],
            foldhash::HashMap::default(),
        );
        if protocol.has_receiver {
            entry.locals.push(Type::Object(ClassId::OWN));
            constant.locals.push(Type::Object(ClassId::OWN));
            slots.extend(
                region
                    .variables
                    .iter()
                    .filter(|&&variable| facts.variables.list[variable].1 == 0)
                    .map(|&this| (this, 0)),
            );
        }
        for input in &region.inputs {
            let declared = workshop
                .passing
                .declared(input.value_type, &workshop.symbols)
                .unwrap_or_default();
            let slot = entry.locals.len() as u16;
            input_slots.push(slot);
            slots.extend(input.variable.map(|variable| (variable, slot)));
            parameters.push(declared);
            push_slots(&mut entry.locals, declared);
        }
        for kind in protocol.carrier_kinds() {
            let (slot, array) = (entry.locals.len() as u16, workshop.array_type(kind));
            carrier_slots[kind as usize] = slot;
            constant.set_local(slot, array);
            parameters.push(array);
            entry.locals.push(array);
        }
        let mut spare_slot = entry.locals.len() as u16;
        for &variable in &region.variables {
            slots.entry(variable).or_insert_with(|| {
                let (kind, _) = facts.variables.list[variable];
                spare_slot += kind.slots();
                spare_slot - kind.slots()
            });
        }
        Self {
            parameters,
            entry,
            constant,
            input_slots,
            carrier_slots,
            slots,
            spare_slot,
        }
    }

    /// The frame for a position of the source, with those of `variables` that are live there.
    fn frame(
        &self,
        position: Position,
        variables: &[usize],
        region: &Region,
        facts: &Facts<'_>,
    ) -> Frame {
        let stack = facts
            .states
            .stack(position)
            .get(region.floor..)
            .unwrap_or_default();
        let mut frame = Frame {
            locals: self.constant.locals.clone(),
            stack: stack.to_vec(),
        };
        for variable in variables {
            if let Some(value) = facts.live_type(*variable, position) {
                frame.set_local(self.slots[variable], value);
            }
        }
        frame
    }

    fn local_names(
        &self,
        region: &Region,
        protocol: &Protocol,
        facts: &Facts<'_>,
        workshop: &Workshop<'_>,
    ) -> Vec<LocalName> {
        let (mut first, mut last) = (u16::MAX, 0);
        for op in &facts.routine.ops[region.range.clone()] {
            first = first.min(op.origin);
            last = last.max(op.origin);
        }
        let new_slots: foldhash::HashMap<(Kind, u16), u16> = self
            .slots
            .iter()
            .map(|(&variable, &slot)| (facts.variables.list[variable], slot))
            .collect();
        let mut names = Vec::new();
        for name in &facts.routine.local_names {
            if name.start > last || name.scope().end <= first.into() {
                continue;
            }
            let descriptor = workshop
                .symbols
                .pool
                .utf8(name.type_text)
                .unwrap_or_default();
            let is_this = protocol.has_receiver && name.slot == 0;
            let slot = if is_this {
                Some(&0)
            } else {
                new_slots.get(&(Kind::of_descriptor(descriptor.0), name.slot))
            };
            names.extend(slot.map(|&slot| LocalName { slot, ..*name }));
        }
        names
    }
}

struct Maker<'m> {
    region: &'m Region,
    protocol: &'m Protocol,
    facts: &'m Facts<'m>,
    layout: &'m Layout,
    builder: Builder,
    exit_labels: Vec<ExitLabel>,
}

struct ExitLabel {
    label: Label,
    is_used: bool,
}

impl Maker<'_> {
    fn label_exits(&mut self) {
        for exit in &self.region.exits {
            let outputs = self.region.outputs_of(exit);
            let mut frame = self.layout.constant.clone();
            for output in outputs {
                match output.variable {
                    Some(variable) => {
                        frame.set_local(self.layout.slots[&variable], output.value_type)
                    }
                    None => push_slots(&mut frame.stack, output.value_type),
                }
            }
            let is_used = matches!(exit.destination, Destination::Handler(_));
            self.exit_labels.push(ExitLabel {
                label: self.builder.new_label(Some(frame)),
                is_used,
            });
        }
    }

    fn take_inputs(&mut self, workshop: &mut Workshop<'_>) -> Result<(), Full> {
        self.builder.stand_for(
            &self.facts.routine.ops[self.region.range.start],
            self.region.entries,
        );
        for (number, input) in self.region.inputs.iter().enumerate() {
            let (declared, slot) = (
                self.layout.parameters[number],
                self.layout.input_slots[number],
            );
            if input.variable.is_some() && declared == input.value_type {
                continue;
            }
            self.builder.add(Action::Load(declared.kind(), slot));
            self.builder.narrow(declared, input.value_type, workshop)?;
            if input.variable.is_some() {
                self.builder.add(Action::Store(declared.kind(), slot));
            }
        }
        Ok(())
    }

    /// Returns the label behind it.
    fn copy_body(&mut self) -> Label {
        let (region, facts) = (self.region, self.facts);
        let mut has_returned = false;
        for position in region.range.clone() {
            let op = &facts.routine.ops[position];
            self.builder.place(position);
            self.builder.stand_for(op, op.runs);
            if std::mem::take(&mut has_returned) {
                continue;
            }
            let constant =
                returned_constant(facts, position).filter(|_| position + 1 < region.range.end);
            let constant_exit =
                constant.and_then(|opcode| region.exit_to(Destination::ReturnConstant(opcode)));
            has_returned = constant_exit.is_some();
            match constant_exit.or_else(|| self.exit_taken_by(op)) {
                Some(exit) => self.leave_by(exit),
                None => self.copy_op(position, op),
            }
        }
        let end = self.builder.new_label(None);
        self.builder.place(end);
        end
    }

    /// The exit that an instruction always takes.
    fn exit_taken_by(&self, op: &Op) -> Option<usize> {
        match op.action {
            Action::Jump(Opcode::GOTO, target) if !self.region.range.contains(&target) => {
                self.region.exit_to(Destination::Jump(target))
            }
            _ if op.action.flow() == Flow::Return => self.region.exit_to(Destination::Return),
            _ => None,
        }
    }

    fn copy_op(&mut self, position: Position, op: &Op) {
        let mut op = op.clone();
        if let Some(variable) = self.facts.variables.used_at(position) {
            op.action.set_slot(self.layout.slots[&variable]);
        }
        let region = self.region;
        let exit_of = |target| {
            if region.range.contains(&target) {
                None
            } else {
                region.exit_to(Destination::Jump(target))
            }
        };
        for exit in op.action.targets().filter_map(exit_of) {
            self.exit_labels[exit].is_used = true;
        }
        op.action.change_targets(|target| {
            exit_of(target).map_or(target, |exit| self.exit_labels[exit].label)
        });
        self.builder.copy(op);
    }

    /// The code of an exit with nothing to carry is no longer than a jump to it.
    fn leave_by(&mut self, number: usize) {
        let exit = &self.region.exits[number];
        if self.protocol.carried(self.region, exit).next().is_none() {
            self.hand_on(number, exit);
        } else {
            self.exit_labels[number].is_used = true;
            self.builder
                .add(Action::Jump(Opcode::GOTO, self.exit_labels[number].label));
        }
    }

    /// The last exit comes first, since the body may fall into it.
    fn add_exits(&mut self) {
        let mut is_fallen_into = self
            .builder
            .ops
            .last()
            .is_some_and(|last| last.action.falls_through());
        for (number, exit) in self.region.exits.iter().enumerate().rev() {
            if std::mem::take(&mut is_fallen_into) || self.exit_labels[number].is_used {
                self.builder.place(self.exit_labels[number].label);
                self.hand_on(number, exit);
            }
        }
    }

    fn hand_on(&mut self, number: usize, exit: &Exit) {
        let carried: Vec<Carried> = self.protocol.carried(self.region, exit).collect();
        // From the last, since that is the order in which the stack gives its values.
        for &Carried { value, index } in carried.iter().rev() {
            let kind = value.value_type.kind();
            if value.variable.is_none() {
                self.builder
                    .add(Action::Store(kind, self.layout.spare_slot));
            }
            self.builder.add(Action::Load(
                Kind::Reference,
                self.layout.carrier_slots[kind as usize],
            ));
            self.builder.add(Action::small_number(index as i16));
            self.builder.add(Action::Load(kind, self.slot_of(value)));
            self.builder.plain(kind.array_store());
        }
        match self
            .protocol
            .returned
            .map(|position| self.region.outputs[position])
        {
            Some(value) if value.variable.is_some() => self
                .builder
                .add(Action::Load(value.value_type.kind(), self.slot_of(value))),
            None if self.region.exits.len() > 1 => {
                self.builder.add(Action::small_number(number as i16))
            }
            _ => {}
        }
        self.builder.plain(return_opcode(self.protocol.result));
    }

    fn slot_of(&self, value: Value) -> u16 {
        value.variable.map_or(self.layout.spare_slot, |variable| {
            self.layout.slots[&variable]
        })
    }

    fn add_catches(&mut self, end_of_body: Label) {
        let range = &self.region.range;
        for &row in &self.region.own_catches {
            let catch = &self.facts.routine.catches[row];
            let end = if catch.covered.end < range.end {
                catch.covered.end
            } else {
                end_of_body
            };
            let exit = self.region.exit_to(Destination::Handler(catch.handler));
            let handler = exit.map_or(catch.handler, |exit| self.exit_labels[exit].label);
            self.builder.catches.push(Catch {
                covered: catch.covered.start.max(range.start)..end,
                handler,
                ..*catch
            });
        }
    }
}
