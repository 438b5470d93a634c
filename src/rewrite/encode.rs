//! From a routine to the parts of a Code attribute.

use super::refusal::Refusal;
use super::workshop::Workshop;
use crate::class::write::{NewCode, NewFrame};
use crate::class::{FrameItem, Handler, Line, Lines, LocalName, Opcode};
use crate::flow::{Action, Kind, Position, Routine, Switch, Type, values, verify};

/// The longest method in which every jump is a near one.
pub(super) const LONGEST_ROUTINE: u32 = i16::MAX as u32;

/// `lines` are those of the original method. The routine has at most [`LONGEST_ROUTINE`] bytes.
pub(super) fn encode(
    routine: &Routine,
    lines: &Lines,
    declares_frames: bool,
    workshop: &mut Workshop<'_>,
) -> Result<NewCode, Refusal> {
    let offsets: Vec<u16> = routine
        .offsets()
        .into_iter()
        .map(|offset| offset as u16)
        .collect();
    let verified = verify(routine, &mut workshop.symbols).map_err(|_| Refusal::FailedCheck)?;
    let mut code = NewCode {
        max_stack: verified
            .deepest_stack
            .try_into()
            .map_err(|_| Refusal::TooTangled)?,
        max_locals: routine
            .slots()
            .try_into()
            .map_err(|_| Refusal::TooTangled)?,
        ..NewCode::default()
    };
    for (position, op) in routine.ops.iter().enumerate() {
        put_action(&mut code.bytecode, &op.action, &offsets);
        if let Some(number) = lines
            .at(op.origin)
            .filter(|&number| code.lines.last().is_none_or(|last| last.number != number))
        {
            code.lines.push(Line {
                offset: offsets[position],
                number,
            });
        }
    }
    for catch in &routine.catches {
        code.handlers.push(Handler {
            start: offsets[catch.covered.start],
            end: offsets[catch.covered.end],
            target: offsets[catch.handler],
            catches: catch.class_index,
        });
    }
    code.local_names = local_names(routine, &offsets, code.max_locals, workshop);
    if declares_frames {
        code.frames = frames(routine, &offsets, workshop)?;
    }
    Ok(code)
}

fn put_action(out: &mut Vec<u8>, action: &Action, offsets: &[u16]) {
    let start = out.len() as i32;
    let distance = |target: Position| i32::from(offsets[target]) - start;
    match *action {
        Action::Plain {
            opcode, operands, ..
        } => {
            out.push(opcode.byte());
            out.extend(&operands[..usize::from(opcode.length()) - 1]);
        }
        Action::Load(kind, slot) => put_access(out, Opcode::ILOAD, Opcode::ILOAD_0, kind, slot),
        Action::Store(kind, slot) => put_access(out, Opcode::ISTORE, Opcode::ISTORE_0, kind, slot),
        Action::Ret(slot) => put_with_slot(out, Opcode::RET.byte(), slot),
        Action::Increment(slot, step) => match (u8::try_from(slot), i8::try_from(step)) {
            (Ok(slot), Ok(step)) => out.extend([Opcode::IINC.byte(), slot, step.cast_unsigned()]),
            _ => {
                out.extend([Opcode::WIDE.byte(), Opcode::IINC.byte()]);
                out.extend(slot.to_be_bytes());
                out.extend(step.to_be_bytes());
            }
        },
        Action::Jump(opcode, target) => {
            out.push(opcode.byte());
            out.extend((distance(target) as i16).to_be_bytes());
        }
        Action::Switch(ref switch) => put_switch(out, switch, distance),
    }
}

/// `general` and `first_short` are the opcodes for an int.
fn put_access(out: &mut Vec<u8>, general: Opcode, first_short: Opcode, kind: Kind, slot: u16) {
    if slot < 4 {
        out.push(first_short.byte() + 4 * kind as u8 + slot as u8);
    } else {
        put_with_slot(out, general.byte() + kind as u8, slot);
    }
}

fn put_with_slot(out: &mut Vec<u8>, opcode: u8, slot: u16) {
    match u8::try_from(slot) {
        Ok(slot) => out.extend([opcode, slot]),
        Err(_) => {
            out.extend([Opcode::WIDE.byte(), opcode]);
            out.extend(slot.to_be_bytes());
        }
    }
}

fn put_switch(out: &mut Vec<u8>, switch: &Switch, distance: impl Fn(Position) -> i32) {
    let mut words = vec![distance(switch.default)];
    match (switch.cases.first(), switch.cases.last()) {
        (Some(&(low, _)), Some(&(high, _))) if switch.is_dense() => {
            out.push(Opcode::TABLESWITCH.byte());
            words.extend([low, high]);
            let mut cases = switch.cases.iter().peekable();
            for key in low..=high {
                let case = cases.next_if(|&&(next, _)| next == key);
                words.push(distance(case.map_or(switch.default, |&(_, target)| target)));
            }
        }
        _ => {
            out.push(Opcode::LOOKUPSWITCH.byte());
            words.push(switch.cases.len() as i32);
            words.extend(
                switch
                    .cases
                    .iter()
                    .flat_map(|&(key, target)| [key, distance(target)]),
            );
        }
    }
    out.resize(out.len().next_multiple_of(4), 0);
    out.extend(words.into_iter().flat_map(i32::to_be_bytes));
}

fn local_names(
    routine: &Routine,
    offsets: &[u16],
    slots: u16,
    workshop: &Workshop<'_>,
) -> Vec<LocalName> {
    let pool = &workshop.symbols.pool;
    let has_slot = |name: &&LocalName| {
        let kind = Kind::of_descriptor(pool.utf8(name.type_text).unwrap_or_default().0);
        u32::from(name.slot) + u32::from(kind.slots()) <= slots.into()
    };
    let (mut names, mut first) = (Vec::new(), 0);
    // Origins rise, but start again with each set of copied cases.
    for run in routine.ops.chunk_by(|a, b| a.origin <= b.origin) {
        let offset_of =
            |origin: u32| offsets[first + run.partition_point(|op| u32::from(op.origin) < origin)];
        for name in routine.local_names.iter().filter(has_slot) {
            let start = offset_of(name.start.into());
            let length = offset_of(name.scope().end) - start;
            if length > 0 {
                names.push(LocalName {
                    start,
                    length,
                    ..*name
                });
            }
        }
        first += run.len();
    }
    // The JVM refuses two rows for one variable, and a generic type for a variable that has no plain one.
    let variable = |name: &LocalName| (name.start, name.length, name.name, name.slot);
    let mut seen = foldhash::HashSet::default();
    names.retain(|name| seen.insert((name.is_generic, variable(name))));
    names.retain(|name| seen.contains(&(false, variable(name))));
    names
}

fn frames(
    routine: &Routine,
    offsets: &[u16],
    workshop: &mut Workshop<'_>,
) -> Result<Vec<NewFrame>, Refusal> {
    let creations = routine
        .ops
        .iter()
        .zip(offsets)
        .filter(|(op, _)| op.action.opcode() == Some(Opcode::NEW));
    let creations: foldhash::HashMap<u16, u16> =
        creations.map(|(op, &offset)| (op.origin, offset)).collect();
    let mut items = |slots: &[Type]| -> Result<Vec<FrameItem>, Refusal> {
        let mut items = Vec::with_capacity(slots.len());
        for value in values(slots) {
            items.push(match value {
                Type::Top => FrameItem::Top,
                Type::Int => FrameItem::Integer,
                Type::Long => FrameItem::Long,
                Type::Float => FrameItem::Float,
                Type::Double => FrameItem::Double,
                Type::Null => FrameItem::Null,
                Type::Object(class) => FrameItem::Object(workshop.class_index(class)?),
                Type::UninitializedThis => FrameItem::UninitializedThis,
                Type::Uninitialized(origin) => {
                    FrameItem::Uninitialized(*creations.get(&origin).ok_or(Refusal::FailedCheck)?)
                }
                Type::SomeObject | Type::ReturnAddress => return Err(Refusal::FailedCheck),
            });
        }
        Ok(items)
    };
    let mut frames = Vec::with_capacity(routine.frames.len());
    for (position, frame) in &routine.frames {
        frames.push(NewFrame {
            offset: offsets[*position],
            locals: items(&frame.locals)?,
            stack: items(&frame.stack)?,
        });
    }
    Ok(frames)
}
