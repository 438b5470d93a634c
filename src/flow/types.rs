//! The types that the JVM's verifier gives to values.

use crate::class::Opcode;

/// A class or an array type, by its position in [`Symbols`](super::Symbols).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ClassId(pub u32);

impl ClassId {
    pub(crate) const OBJECT: Self = Self(0);
    pub(crate) const THROWABLE: Self = Self(1);
    /// The class that is being analysed.
    pub(crate) const OWN: Self = Self(2);
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// Nothing usable, or the second slot of a long or a double.
    #[default]
    Top,
    Int,
    Long,
    Float,
    Double,
    Null,
    Object(ClassId),
    /// An object whose class only a class hierarchy could tell. As a demand: any object.
    SomeObject,
    UninitializedThis,
    /// With the origin of the `new` that made it.
    Uninitialized(u16),
    ReturnAddress,
}

/// The families of loads, stores and returns, in the order of their opcodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] = [
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
        Self::Reference,
    ];

    pub(crate) fn slots(self) -> u16 {
        if matches!(self, Self::Long | Self::Double) {
            2
        } else {
            1
        }
    }

    /// The kind of a field descriptor or a generic signature.
    pub(crate) fn of_descriptor(descriptor: &[u8]) -> Self {
        match descriptor.first() {
            Some(b'I' | b'Z' | b'B' | b'C' | b'S') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            _ => Self::Reference,
        }
    }

    pub(crate) fn array_load(self) -> Opcode {
        [
            Opcode::IALOAD,
            Opcode::LALOAD,
            Opcode::FALOAD,
            Opcode::DALOAD,
            Opcode::AALOAD,
        ][self as usize]
    }

    pub(crate) fn array_store(self) -> Opcode {
        [
            Opcode::IASTORE,
            Opcode::LASTORE,
            Opcode::FASTORE,
            Opcode::DASTORE,
            Opcode::AASTORE,
        ][self as usize]
    }

    /// The type that any initialised value of this kind has.
    pub(crate) fn widest(self) -> Type {
        match self {
            Self::Int => Type::Int,
            Self::Long => Type::Long,
            Self::Float => Type::Float,
            Self::Double => Type::Double,
            Self::Reference => Type::Object(ClassId::OBJECT),
        }
    }
}

impl Type {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            _ => Kind::Reference,
        }
    }

    pub(crate) fn slots(self) -> u16 {
        self.kind().slots()
    }

    pub(crate) fn is_initialized_reference(self) -> bool {
        matches!(self, Self::Null | Self::Object(_) | Self::SomeObject)
    }
}

/// The types at one point of a method, a type for each slot.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    /// Those past the end are [`Type::Top`].
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
}

impl Frame {
    pub(crate) fn local(&self, slot: u16) -> Type {
        self.locals
            .get(usize::from(slot))
            .copied()
            .unwrap_or_default()
    }

    pub(crate) fn set_local(&mut self, slot: u16, value: Type) {
        let (slot, slots) = (usize::from(slot), usize::from(value.slots()));
        if self.locals.len() < slot + slots {
            self.locals.resize(slot + slots, Type::Top);
        }
        if slot > 0 && self.locals[slot - 1].slots() == 2 {
            self.locals[slot - 1] = Type::Top;
        }
        self.locals[slot + slots - 1] = Type::Top;
        self.locals[slot] = value;
    }
}

/// Adds a value to a list of slots.
pub(crate) fn push_slots(slots: &mut Vec<Type>, value: Type) {
    slots.push(value);
    if value.slots() == 2 {
        slots.push(Type::Top);
    }
}

/// The values in a list of slots.
pub(crate) fn values(mut slots: &[Type]) -> impl Iterator<Item = Type> {
    std::iter::from_fn(move || {
        let value = *slots.first()?;
        slots = slots.get(usize::from(value.slots())..).unwrap_or_default();
        Some(value)
    })
}
