//! Makes what is left of a routine when regions have moved to helpers.
//!
//! Each region gives way to a call, and to code that takes the helper's values and goes on where its exit leads.
//! Frames lose the variables that are never read again, since a helper does not hand those back.

use foldhash::HashMap;

use super::builder::{Builder, Label};
use super::protocol::{Carried, Protocol};
use super::workshop::Workshop;
use crate::class::Opcode;
use crate::class::write::Full;
use crate::flow::{
    Action, Catch, Destination, Exit, Facts, Frame, Kind, Position, Region, Routine, Switch, Value,
    return_opcode,
};

/// A region, and how to call its helper.
pub(super) struct Call {
    pub region: Region,
    pub protocol: Protocol,
    pub instruction: Action,
    pub is_in_loop: bool,
}

/// `calls` are in the order of their regions.
pub(super) fn make(
    calls: &[Call],
    facts: &Facts<'_>,
    workshop: &mut Workshop<'_>,
) -> Result<Routine, Full> {
    let source = facts.routine;
    let mut maker = Maker {
        facts,
        builder: Builder::new(source, 0..source.ops.len()),
        next_slot: source.slots().try_into().map_err(|_| Full)?,
        temporaries: HashMap::default(),
        lasting: Vec::new(),
        landings: HashMap::default(),
    };
    maker.make_lasting_carriers(calls, workshop)?;
    maker.add_landings(calls);
    let mut waiting = calls.iter().peekable();
    let mut position = 0;
    while position < source.ops.len() {
        maker.start(position);
        match waiting.next_if(|call| call.region.range.start == position) {
            Some(call) => {
                maker.call(call, workshop)?;
                position = call.region.range.end;
            }
            None => {
                maker.builder.copy(source.ops[position].clone());
                position += 1;
            }
        }
    }
    maker.builder.place(position);
    maker.add_catches(calls);

    let Maker {
        builder, lasting, ..
    } = maker;
    Ok(builder.finish(source.outline(), |position| {
        frame_with(facts, position, &lasting)
    }))
}

/// A carrier in a local of the caller.
#[derive(Clone, Copy)]
struct Carrier {
    kind: Kind,
    slot: u16,
    array: crate::flow::Type,
}

fn frame_with(facts: &Facts<'_>, position: Position, carriers: &[Carrier]) -> Frame {
    let mut frame = facts.live_frame(position);
    for carrier in carriers {
        frame.set_local(carrier.slot, carrier.array);
    }
    frame
}

/// What a new local is for. All calls share them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Temporary {
    LastingCarrier(usize),
    Carrier(usize),
    /// A value of the stack, by its depth, while the receiver goes below it.
    Operand(usize),
}

struct Maker<'m> {
    facts: &'m Facts<'m>,
    builder: Builder,
    next_slot: u16,
    temporaries: HashMap<Temporary, u16>,
    /// The carriers of the calls in loops. They are made once, at the start.
    lasting: Vec<Carrier>,
    /// C1 refuses a handler that is also jumped to, so exceptions land on a `nop` in front of such a one.
    landings: HashMap<Position, Label>,
}

impl Maker<'_> {
    fn slot_for(&mut self, temporary: Temporary) -> Result<u16, Full> {
        if let Some(&slot) = self.temporaries.get(&temporary) {
            return Ok(slot);
        }
        let slot = self.next_slot;
        self.next_slot = slot
            .checked_add(if matches!(temporary, Temporary::Operand(_)) {
                2
            } else {
                1
            })
            .ok_or(Full)?;
        self.temporaries.insert(temporary, slot);
        Ok(slot)
    }

    fn make_lasting_carriers(
        &mut self,
        calls: &[Call],
        workshop: &mut Workshop<'_>,
    ) -> Result<(), Full> {
        let first = &self.facts.routine.ops[0];
        self.builder.stand_for(first, first.entries);
        for kind in Kind::ALL {
            let lengths = calls
                .iter()
                .filter(|call| call.is_in_loop)
                .map(|call| call.protocol.carriers[kind as usize]);
            if let Some(length @ 1..) = lengths.max() {
                let slot = self.slot_for(Temporary::LastingCarrier(kind as usize))?;
                self.builder.add(workshop.number(length.into())?);
                self.builder.add(workshop.new_array(kind)?);
                self.builder.add(Action::Store(Kind::Reference, slot));
                self.lasting.push(Carrier {
                    kind,
                    slot,
                    array: workshop.array_type(kind),
                });
            }
        }
        Ok(())
    }

    fn add_landings(&mut self, calls: &[Call]) {
        for exit in calls.iter().flat_map(|call| &call.region.exits) {
            if let Destination::Handler(handler) = exit.destination
                && !self.landings.contains_key(&handler)
            {
                let label =
                    self.builder
                        .new_label(Some(frame_with(self.facts, handler, &self.lasting)));
                self.landings.insert(handler, label);
            }
        }
    }

    fn start(&mut self, position: Position) {
        if let Some(&landing) = self.landings.get(&position) {
            let op = &self.facts.routine.ops[position];
            self.builder.stand_for(op, op.runs);
            self.builder.place(landing);
            self.builder.plain(Opcode::NOP);
        }
        self.builder.place(position);
    }

    fn call(&mut self, call: &Call, workshop: &mut Workshop<'_>) -> Result<(), Full> {
        let Call {
            region, protocol, ..
        } = call;
        self.builder
            .stand_for(&self.facts.routine.ops[region.range.start], region.entries);
        if protocol.has_receiver {
            self.put_receiver_below_operands(region)?;
        }
        for variable in region.inputs.iter().filter_map(|input| input.variable) {
            let (kind, slot) = self.facts.variables.list[variable];
            self.builder.add(Action::Load(kind, slot));
        }
        let carriers = self.pass_carriers(call, workshop)?;
        self.builder.add(call.instruction.clone());

        match &region.exits[..] {
            // The helper can only throw, but the verifier does not know that.
            [] => {
                self.builder.plain(Opcode::ACONST_NULL);
                self.builder.plain(Opcode::ATHROW);
                Ok(())
            }
            [only] => self.take_exit(call, only, &carriers, workshop),
            _ => self.choose_exit(call, &carriers, workshop),
        }
    }

    fn put_receiver_below_operands(&mut self, region: &Region) -> Result<(), Full> {
        let on_stack = region
            .inputs
            .iter()
            .filter(|input| input.variable.is_none());
        let operands: Vec<Kind> = on_stack.map(|input| input.value_type.kind()).collect();
        if let [only] = operands[..]
            && only.slots() == 1
        {
            self.builder.add(Action::Load(Kind::Reference, 0));
            self.builder.plain(Opcode::SWAP);
            return Ok(());
        }
        let mut slots = Vec::new();
        for (depth, &kind) in operands.iter().enumerate().rev() {
            let slot = self.slot_for(Temporary::Operand(depth))?;
            self.builder.add(Action::Store(kind, slot));
            slots.push((kind, slot));
        }
        self.builder.add(Action::Load(Kind::Reference, 0));
        for (kind, slot) in slots.into_iter().rev() {
            self.builder.add(Action::Load(kind, slot));
        }
        Ok(())
    }

    fn pass_carriers(
        &mut self,
        call: &Call,
        workshop: &mut Workshop<'_>,
    ) -> Result<Vec<Carrier>, Full> {
        let mut carriers = Vec::new();
        for kind in call.protocol.carrier_kinds() {
            let lasting = self
                .lasting
                .iter()
                .find(|carrier| carrier.kind == kind && call.is_in_loop);
            if let Some(&carrier) = lasting {
                self.builder
                    .add(Action::Load(Kind::Reference, carrier.slot));
                carriers.push(carrier);
                continue;
            }
            let slot = self.slot_for(Temporary::Carrier(kind as usize))?;
            self.builder
                .add(workshop.number(call.protocol.carriers[kind as usize].into())?);
            self.builder.add(workshop.new_array(kind)?);
            self.builder.plain(Opcode::DUP);
            self.builder.add(Action::Store(Kind::Reference, slot));
            carriers.push(Carrier {
                kind,
                slot,
                array: workshop.array_type(kind),
            });
        }
        Ok(carriers)
    }

    /// Branches on the number of the exit. An exit that only jumps needs no code of its own.
    fn choose_exit(
        &mut self,
        call: &Call,
        carriers: &[Carrier],
        workshop: &mut Workshop<'_>,
    ) -> Result<(), Full> {
        let region = &call.region;
        let mut frame = frame_with(
            self.facts,
            region.range.start,
            &[&self.lasting, carriers].concat(),
        );
        frame.stack.truncate(region.floor);
        let bare_target = |exit: &Exit| match exit.destination {
            Destination::Jump(target) if exit.outputs.is_empty() => Some(target),
            _ => None,
        };
        let labels: Vec<Label> = region
            .exits
            .iter()
            .map(|exit| {
                bare_target(exit).unwrap_or_else(|| self.builder.new_label(Some(frame.clone())))
            })
            .collect();

        let mut fallen_into = None;
        if let [first, _] = &region.exits[..] {
            let (opcode, taken) = if bare_target(first).is_some() {
                (Opcode::IFEQ, 0)
            } else {
                (Opcode::IFNE, 1)
            };
            self.builder.add(Action::Jump(opcode, labels[taken]));
            fallen_into = Some(1 - taken);
        } else {
            let (&default, others) = labels.split_last().ok_or(Full)?;
            let cases = (0..).zip(others.iter().copied()).collect();
            self.builder
                .add(Action::Switch(Box::new(Switch { cases, default })));
        }
        for (number, exit) in region.exits.iter().enumerate() {
            if bare_target(exit).is_none() {
                self.builder.place(labels[number]);
            } else if fallen_into != Some(number) {
                continue;
            }
            self.take_exit(call, exit, carriers, workshop)?;
        }
        Ok(())
    }

    fn take_exit(
        &mut self,
        call: &Call,
        exit: &Exit,
        carriers: &[Carrier],
        workshop: &mut Workshop<'_>,
    ) -> Result<(), Full> {
        let Call {
            region, protocol, ..
        } = call;
        if let (Some(position), Some(declared)) = (protocol.returned, protocol.result) {
            self.builder
                .narrow(declared, region.outputs[position].value_type, workshop)?;
            self.keep(region.outputs[position]);
        }
        for Carried { value, index } in protocol.carried(region, exit) {
            let kind = value.value_type.kind();
            let carrier = carriers
                .iter()
                .find(|carrier| carrier.kind == kind)
                .ok_or(Full)?;
            self.builder
                .add(Action::Load(Kind::Reference, carrier.slot));
            self.builder.add(workshop.number(index.into())?);
            self.builder.plain(kind.array_load());
            self.builder
                .narrow(kind.widest(), value.value_type, workshop)?;
            self.keep(value);
            // A lasting carrier would keep the object alive, and with it perhaps all of a list that is being walked.
            if kind == Kind::Reference && call.is_in_loop {
                self.builder
                    .add(Action::Load(Kind::Reference, carrier.slot));
                self.builder.add(workshop.number(index.into())?);
                self.builder.plain(Opcode::ACONST_NULL);
                self.builder.plain(kind.array_store());
            }
        }
        match exit.destination {
            // This exit's code comes last.
            Destination::Jump(target) if target == region.range.end => {}
            Destination::Jump(target) | Destination::Handler(target) => {
                self.builder.add(Action::Jump(Opcode::GOTO, target))
            }
            Destination::Return => self.builder.plain(return_opcode(self.facts.routine.result)),
            Destination::ReturnConstant(opcode) => {
                self.builder.plain(opcode);
                self.builder.plain(return_opcode(self.facts.routine.result));
            }
        }
        Ok(())
    }

    /// Puts the value on top of the stack where it belongs.
    fn keep(&mut self, value: Value) {
        if let Some(variable) = value.variable {
            let (kind, slot) = self.facts.variables.list[variable];
            self.builder.add(Action::Store(kind, slot));
        }
    }

    /// A row goes on covering a call only if it covered the whole region.
    fn add_catches(&mut self, calls: &[Call]) {
        let around = |position: Position| {
            let call =
                calls[..calls.partition_point(|call| call.region.range.start < position)].last()?;
            Some(&call.region.range).filter(|range| position < range.end)
        };
        for catch in &self.facts.routine.catches {
            if around(catch.handler).is_some() {
                continue;
            }
            let start = around(catch.covered.start).map_or(catch.covered.start, |range| range.end);
            let end = around(catch.covered.end).map_or(catch.covered.end, |range| range.start);
            if start < end {
                let landing =
                    |position: Position| self.landings.get(&position).copied().unwrap_or(position);
                self.builder.catches.push(Catch {
                    covered: start..landing(end),
                    handler: landing(catch.handler),
                    ..*catch
                });
            }
        }
    }
}
