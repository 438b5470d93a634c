//! Runs instructions on types in place of values, as the JVM's verifier does.
//!
//! Without a class hierarchy it cannot tell whether one class is a subtype of another. It assumes so, and keeps a
//! list of those assumptions if asked.

use super::flaw::Flaw;
use super::op::{Action, Op};
use super::routine::Routine;
use super::symbols::{EffectId, Symbols};
use super::types::{ClassId, Frame, Kind, Type, push_slots};
use crate::class::{Flow, Opcode};

pub(super) struct Machine<'s, 'a> {
    pub frame: Frame,
    /// Whether the type of a local has changed since this was last cleared.
    pub has_new_locals: bool,
    /// Pairs of a class and one that it was used as.
    pub assumptions: Option<Vec<(ClassId, ClassId)>>,
    symbols: &'s mut Symbols<'a>,
    routine: &'s Routine,
}

/// The verifier would refuse the code.
pub(super) struct Refused;

impl<'s, 'a> Machine<'s, 'a> {
    pub(super) fn new(routine: &'s Routine, symbols: &'s mut Symbols<'a>) -> Self {
        Self {
            frame: routine.entry.clone(),
            has_new_locals: true,
            assumptions: None,
            symbols,
            routine,
        }
    }

    pub(super) fn enter(&mut self, frame: &Frame) {
        if self.frame.locals != frame.locals {
            self.frame.locals.clone_from(&frame.locals);
            self.has_new_locals = true;
        }
        self.frame.stack.clone_from(&frame.stack);
    }

    pub(super) fn step(&mut self, op: &Op) -> Result<(), Flaw> {
        self.run(op)
            .map_err(|Refused| Flaw::Unverifiable(op.origin))
    }

    fn run(&mut self, op: &Op) -> Result<(), Refused> {
        match op.action {
            Action::Plain { opcode, effect, .. } => self.run_plain(opcode, effect, op.origin),
            Action::Load(kind, slot) => {
                let value = self.frame.local(slot);
                require(
                    value.kind() == kind && value != Type::Top && value != Type::ReturnAddress,
                )?;
                push_slots(&mut self.frame.stack, value);
                Ok(())
            }
            Action::Store(kind, slot) => {
                let value = self.pop(kind)?;
                if self.frame.local(slot) != value {
                    self.frame.set_local(slot, value);
                    self.has_new_locals = true;
                }
                Ok(())
            }
            Action::Increment(slot, _) => require(self.frame.local(slot) == Type::Int),
            Action::Ret(slot) => require(self.frame.local(slot) == Type::ReturnAddress),
            Action::Jump(Opcode::JSR, _) => {
                self.frame.stack.push(Type::ReturnAddress);
                Ok(())
            }
            Action::Jump(opcode, _) => self.take(EffectId::of_opcode(opcode), 0),
            Action::Switch(_) => self.pop(Kind::Int).map(drop),
        }
    }

    fn pop(&mut self, kind: Kind) -> Result<Type, Refused> {
        let below = self
            .frame
            .stack
            .len()
            .checked_sub(kind.slots().into())
            .ok_or(Refused)?;
        let value = self.frame.stack[below];
        self.frame.stack.truncate(below);
        require(value.kind() == kind && value != Type::Top)?;
        Ok(value)
    }

    /// Pops all that an effect takes but its first `spared` values.
    fn take(&mut self, effect: EffectId, spared: usize) -> Result<(), Refused> {
        for number in (spared..self.symbols.effect(effect).takes.len()).rev() {
            let wanted = self.symbols.effect(effect).takes[number];
            let value = self.pop(wanted.kind())?;
            self.use_as(value, wanted)?;
        }
        Ok(())
    }

    pub(super) fn use_as(&mut self, value: Type, wanted: Type) -> Result<(), Refused> {
        match (value, wanted) {
            _ if value == wanted => Ok(()),
            (_, Type::Top) => Ok(()),
            (Type::Object(class), Type::Object(other)) => {
                if let Some(assumptions) = self
                    .assumptions
                    .as_mut()
                    .filter(|_| other != ClassId::OBJECT)
                {
                    assumptions.push((class, other));
                }
                Ok(())
            }
            (_, Type::Object(_) | Type::SomeObject) => require(value.is_initialized_reference()),
            _ => Err(Refused),
        }
    }

    fn run_plain(&mut self, opcode: Opcode, effect: EffectId, origin: u16) -> Result<(), Refused> {
        let given = match opcode {
            _ if (Opcode::POP..=Opcode::SWAP).contains(&opcode) => return self.shuffle(opcode),
            _ if opcode.flow() == Flow::Return => return self.leave(opcode),
            _ if self.symbols.effect(effect).initializes => return self.initialize(effect),
            Opcode::ACONST_NULL => Some(Type::Null),
            Opcode::NEW => Some(Type::Uninitialized(origin)),
            Opcode::ATHROW => {
                let thrown = self.pop(Kind::Reference)?;
                return self.use_as(thrown, Type::Object(ClassId::THROWABLE));
            }
            Opcode::AALOAD => {
                self.pop(Kind::Int)?;
                let array = self.pop(Kind::Reference)?;
                Some(self.symbols.element_of(array).ok_or(Refused)?)
            }
            // A constructor may set its own fields before it calls that of its superclass.
            Opcode::PUTFIELD => {
                self.take(effect, 1)?;
                let owner = self.pop(Kind::Reference)?;
                let owner = if owner == Type::UninitializedThis {
                    Type::Object(ClassId::OWN)
                } else {
                    owner
                };
                return self.use_as(owner, self.symbols.effect(effect).takes[0]);
            }
            _ => {
                self.take(effect, 0)?;
                self.symbols.effect(effect).gives
            }
        };
        if let Some(value) = given {
            push_slots(&mut self.frame.stack, value);
        }
        Ok(())
    }

    /// The pops, dups and `swap`, which move slots whatever is in them.
    fn shuffle(&mut self, opcode: Opcode) -> Result<(), Refused> {
        let stack = &mut self.frame.stack;
        let (taken, given) = (opcode.takes().len(), opcode.gives().len());
        let start = stack.len().checked_sub(taken).ok_or(Refused)?;
        require(stack[start] != Type::Top)?;
        if opcode == Opcode::SWAP {
            stack[start..].reverse();
        } else if given == 0 {
            stack.truncate(start);
        } else {
            let copied = given - taken;
            stack.extend_from_within(stack.len() - copied..);
            stack[start..].rotate_right(copied);
        }
        Ok(())
    }

    fn leave(&mut self, opcode: Opcode) -> Result<(), Refused> {
        require(
            opcode == return_opcode(self.routine.result)
                && self.frame.local(0) != Type::UninitializedThis,
        )?;
        let Some(result) = self.routine.result else {
            return Ok(());
        };
        let value = self.pop(result.kind())?;
        self.use_as(value, result)
    }

    fn initialize(&mut self, effect: EffectId) -> Result<(), Refused> {
        self.take(effect, 1)?;
        let unborn = self.pop(Kind::Reference)?;
        let born = match unborn {
            Type::UninitializedThis => Type::Object(ClassId::OWN),
            Type::Uninitialized(_) => *self.symbols.effect(effect).takes.first().ok_or(Refused)?,
            _ => return Err(Refused),
        };
        self.has_new_locals |= self.frame.locals.contains(&unborn);
        for value in self.frame.locals.iter_mut().chain(&mut self.frame.stack) {
            if *value == unborn {
                *value = born;
            }
        }
        Ok(())
    }
}

pub(super) fn require(condition: bool) -> Result<(), Refused> {
    if condition { Ok(()) } else { Err(Refused) }
}

/// The instruction that returns a value of this type, or nothing.
pub(crate) fn return_opcode(result: Option<Type>) -> Opcode {
    const BY_KIND: [Opcode; 5] = [
        Opcode::IRETURN,
        Opcode::LRETURN,
        Opcode::FRETURN,
        Opcode::DRETURN,
        Opcode::ARETURN,
    ];
    result.map_or(Opcode::RETURN, |value| BY_KIND[value.kind() as usize])
}
