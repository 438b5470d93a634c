//! From a method's bytes to a [`Routine`]. Code that nothing reaches is left out.

use super::flaw::{Flaw, within_limit};
use super::infer;
use super::op::{Action, Op, Switch};
use super::routine::{Catch, Routine};
use super::symbols::{EffectId, Symbols};
use super::types::{ClassId, Frame, Kind, Type, push_slots};
use super::units::Position;
use crate::class::{Code, FrameChange, FrameItem, Instruction, Member, Opcode, Operands, access};

/// The first class version that may have frames, and the first that must.
const FRAMES_ALLOWED: u16 = 50;
const FRAMES_REQUIRED: u16 = 51;

pub(crate) struct Lifted {
    pub routine: Routine,
    /// Whether the JVM checks it against declared frames. If not, the routine's frames were inferred.
    pub declares_frames: bool,
}

pub(crate) fn lift<'a>(
    method: &Member<'a>,
    code: &Code<'a>,
    instructions: &[Instruction],
    symbols: &mut Symbols<'a>,
) -> Result<Lifted, Flaw> {
    let places = Places::new(code, instructions);
    let mut routine = Routine {
        local_names: code.local_names(),
        ..Routine::default()
    };
    routine.ops.reserve(instructions.len());
    for instruction in instructions {
        let action = action(code, instruction, &places, symbols)?;
        routine.ops.push(Op::new(action, instruction.offset));
    }
    for row in code.handlers() {
        let class = if row.catches == 0 {
            ClassId::THROWABLE
        } else {
            symbols.class_at(row.catches)?
        };
        let covered = places.at(row.start.into())?..places.end_at(row.end)?;
        routine.catches.push(Catch {
            covered,
            handler: places.at(row.target.into())?,
            class_index: row.catches,
            class,
        });
    }
    within_limit(routine.coverage())?;
    let parameters = set_signature(&mut routine, method, symbols);

    if !symbols.has_types {
        drop_unreachable(&mut routine)?;
        return Ok(Lifted {
            routine,
            declares_frames: false,
        });
    }
    let version = method.class().version();
    let table = if version >= FRAMES_ALLOWED {
        code.frames()?
    } else {
        None
    };
    let could_be_checked = || {
        routine.return_points().is_empty() && (table.is_some() || !routine.joins().contains(&true))
    };
    let declares_frames =
        version >= FRAMES_REQUIRED || (version == FRAMES_ALLOWED && could_be_checked());
    if declares_frames {
        set_frames(
            &mut routine,
            parameters,
            table.unwrap_or_default(),
            &places,
            symbols,
        )?;
    }
    drop_unreachable(&mut routine)?;
    if !declares_frames {
        routine.frames = infer::frames(&routine, symbols)?;
    }
    Ok(Lifted {
        routine,
        declares_frames,
    })
}

/// The position of each offset at which an instruction starts.
struct Places {
    by_offset: Vec<Option<u16>>,
    count: usize,
}

impl Places {
    fn new(code: &Code<'_>, instructions: &[Instruction]) -> Self {
        let mut by_offset = vec![None; code.size() as usize];
        for (position, instruction) in instructions.iter().enumerate() {
            by_offset[usize::from(instruction.offset)] = Some(position as u16);
        }
        Self {
            by_offset,
            count: instructions.len(),
        }
    }

    fn at(&self, offset: i64) -> Result<Position, Flaw> {
        let position = usize::try_from(offset)
            .ok()
            .and_then(|offset| *self.by_offset.get(offset)?);
        position
            .map(Position::from)
            .ok_or(Flaw::Unverifiable(offset.clamp(0, u16::MAX.into()) as u16))
    }

    fn end_at(&self, offset: u16) -> Result<Position, Flaw> {
        if usize::from(offset) == self.by_offset.len() {
            Ok(self.count)
        } else {
            self.at(offset.into())
        }
    }
}

#[inline(always)]
fn action(
    code: &Code<'_>,
    instruction: &Instruction,
    places: &Places,
    symbols: &mut Symbols<'_>,
) -> Result<Action, Flaw> {
    let opcode = instruction.opcode;
    if let Some(local) = code.local(instruction) {
        let kind = |first: Opcode| Kind::ALL[usize::from(local.general.byte() - first.byte())];
        if local.slot >= u16::MAX - 1 {
            return Err(Flaw::TooTangled);
        }
        return Ok(match local.general {
            Opcode::IINC => {
                Action::Increment(local.slot, code.number(instruction).unwrap_or(0) as i16)
            }
            Opcode::RET => Action::Ret(local.slot),
            _ if local.writes() => Action::Store(kind(Opcode::ISTORE), local.slot),
            _ => Action::Load(kind(Opcode::ILOAD), local.slot),
        });
    }
    let effect = match opcode.operands() {
        Operands::Target | Operands::FarTarget => {
            let near = match opcode {
                Opcode::GOTO_W => Opcode::GOTO,
                Opcode::JSR_W => Opcode::JSR,
                _ => opcode,
            };
            return Ok(Action::Jump(
                near,
                places.at(code.target(instruction).unwrap_or(-1))?,
            ));
        }
        Operands::Table | Operands::Lookup => return switch(code, instruction, places),
        Operands::None | Operands::Byte | Operands::Short => EffectId::of_opcode(opcode),
        _ => {
            let number = code.number(instruction).unwrap_or(0) as u8;
            symbols.effect_of(opcode, code.constant(instruction).unwrap_or(0), number)?
        }
    };
    Ok(Action::Plain {
        opcode,
        operands: code.operand_bytes(instruction),
        effect,
    })
}

fn switch(code: &Code<'_>, instruction: &Instruction, places: &Places) -> Result<Action, Flaw> {
    let jumps = code.cases(instruction);
    let default = places.at(jumps.last().map_or(-1, |&(_, target)| target))?;
    let mut cases = Vec::new();
    for (key, target) in jumps {
        let target = places.at(target)?;
        if let Some(key) = key.filter(|_| target != default) {
            cases.push((key, target));
        }
    }
    if !cases.is_sorted_by(|(a, _), (b, _)| a < b) {
        return Err(Flaw::Unverifiable(instruction.offset));
    }
    Ok(Action::Switch(Box::new(Switch { cases, default })))
}

/// Returns the values that the method starts with.
fn set_signature<'a>(
    routine: &mut Routine,
    method: &Member<'a>,
    symbols: &mut Symbols<'a>,
) -> Vec<Type> {
    let (mut parameters, result) = symbols.signature(method.descriptor().0);
    if method.access() & access::STATIC == 0 {
        let is_unborn = method.name() == "<init>" && method.class().name() != "java/lang/Object";
        parameters.insert(
            0,
            if is_unborn {
                Type::UninitializedThis
            } else {
                Type::Object(ClassId::OWN)
            },
        );
        routine.has_fixed_this = !routine
            .ops
            .iter()
            .any(|op| matches!(op.action, Action::Store(_, 0)));
    }
    routine.entry.locals = in_slots(&parameters);
    routine.result = result;
    parameters
}

fn in_slots(values: &[Type]) -> Vec<Type> {
    let mut slots = Vec::with_capacity(values.len());
    for &value in values {
        push_slots(&mut slots, value);
    }
    slots
}

fn set_frames(
    routine: &mut Routine,
    mut locals: Vec<Type>,
    table: Vec<FrameChange>,
    places: &Places,
    symbols: &mut Symbols<'_>,
) -> Result<(), Flaw> {
    let mut cells = 0;
    for change in table {
        locals.truncate(locals.len().saturating_sub(change.dropped_locals));
        locals.extend(types_of(&change.added_locals, symbols)?);
        let mut frame = Frame {
            locals: in_slots(&locals),
            stack: in_slots(&types_of(&change.stack, symbols)?),
        };
        // A frame may forget `this`, but a helper needs it as its receiver.
        if routine.has_fixed_this && frame.local(0) != Type::UninitializedThis {
            frame.set_local(0, Type::Object(ClassId::OWN));
        }
        cells += frame.locals.len() + frame.stack.len();
        within_limit(cells)?;
        routine
            .frames
            .push((places.at(change.offset.into())?, frame));
    }
    Ok(())
}

fn types_of(items: &[FrameItem], symbols: &mut Symbols<'_>) -> Result<Vec<Type>, Flaw> {
    let mut types = Vec::with_capacity(items.len());
    for &item in items {
        types.push(match item {
            FrameItem::Top => Type::Top,
            FrameItem::Integer => Type::Int,
            FrameItem::Float => Type::Float,
            FrameItem::Double => Type::Double,
            FrameItem::Long => Type::Long,
            FrameItem::Null => Type::Null,
            FrameItem::UninitializedThis => Type::UninitializedThis,
            FrameItem::Object(index) => Type::Object(symbols.class_at(index)?),
            FrameItem::Uninitialized(offset) => Type::Uninitialized(offset),
        });
    }
    Ok(types)
}

fn reachable(routine: &Routine) -> Result<Vec<bool>, Flaw> {
    let mut is_reached = vec![false; routine.ops.len()];
    let mut waiting = vec![0];
    let mut steps = 0;
    while !waiting.is_empty() {
        while let Some(start) = waiting.pop() {
            for (op, is_reached) in routine.ops[start..].iter().zip(&mut is_reached[start..]) {
                if std::mem::replace(is_reached, true) {
                    break;
                }
                if op.goes_on() {
                    continue;
                }
                waiting.extend(op.action.targets());
                if !op.action.falls_through() {
                    break;
                }
            }
        }
        for catch in routine
            .catches
            .iter()
            .filter(|catch| !is_reached[catch.handler])
        {
            if catch.covered.clone().any(|position| is_reached[position]) {
                waiting.push(catch.handler);
            }
        }
        steps += routine.catches.len();
        within_limit(steps)?;
    }
    Ok(is_reached)
}

pub(crate) fn drop_unreachable(routine: &mut Routine) -> Result<(), Flaw> {
    let is_reached = reachable(routine)?;
    if is_reached.contains(&false) {
        // A position that goes becomes that of the next one that stays.
        let mut moved = vec![0];
        for &is_kept in &is_reached {
            moved.push(moved[moved.len() - 1] + usize::from(is_kept));
        }
        let mut flags = is_reached.iter();
        routine.ops.retain(|_| flags.next() == Some(&true));
        for op in &mut routine.ops {
            op.action.change_targets(|target| moved[target]);
        }
        routine.frames.retain(|&(position, _)| is_reached[position]);
        for (position, _) in &mut routine.frames {
            *position = moved[*position];
        }
        for catch in &mut routine.catches {
            catch.covered = moved[catch.covered.start]..moved[catch.covered.end];
            catch.handler = moved[catch.handler];
        }
    }
    routine.catches.retain(|catch| !catch.covered.is_empty());
    match routine.ops.last() {
        Some(last) if last.action.falls_through() => Err(Flaw::Unverifiable(last.origin)),
        _ => Ok(()),
    }
}
