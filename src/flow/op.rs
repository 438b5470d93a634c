//! Instructions in a form that can be moved: jumps name positions, and no size is fixed.

use super::symbols::{EffectId, Symbols};
use super::types::Kind;
use super::units::Position;
use crate::class::{Flow, Opcode, Operands};

#[derive(Debug, Clone)]
pub(crate) struct Op {
    pub action: Action,
    /// That of the action. It is kept because every pass over the instructions asks for it.
    pub flow: Flow,
    /// The offset in the original method that it has its line and its names from.
    pub origin: u16,
    /// How often it is thought to run for each call of the original method.
    pub runs: f32,
    /// How many of those runs do not come by a jump backwards.
    pub entries: f32,
    /// Whether `runs` comes from a profile, and not from the code's shape.
    pub is_measured: bool,
    /// Whether it has to stay in the original method.
    pub is_pinned: bool,
}

impl Op {
    #[inline(always)]
    pub(super) fn new(action: Action, origin: u16) -> Self {
        Self {
            flow: action.flow(),
            action,
            origin,
            runs: 1.0,
            entries: 1.0,
            is_measured: false,
            is_pinned: false,
        }
    }

    /// Another instruction with the origin and the frequency of this one.
    pub(crate) fn replaced_by(&self, action: Action) -> Self {
        Self {
            flow: action.flow(),
            action,
            is_pinned: false,
            ..*self
        }
    }

    /// Whether it leads to the next instruction and nowhere else.
    pub(crate) fn goes_on(&self) -> bool {
        matches!(self.flow, Flow::Next | Flow::Call)
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    /// All that neither jumps nor uses a local. Of `operands`, it has as many as its opcode takes.
    Plain {
        opcode: Opcode,
        operands: [u8; 4],
        effect: EffectId,
    },
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// A branch, `goto` or `jsr`.
    Jump(Opcode, Position),
    Ret(u16),
    Switch(Box<Switch>),
}

#[derive(Debug, Clone)]
pub(crate) struct Switch {
    /// In the order of their keys. None goes to the default.
    pub cases: Vec<(i32, Position)>,
    pub default: Position,
}

impl Switch {
    /// The bytes of the shorter kind of table for `count` keys from `low` to `high`.
    pub(crate) fn bytes(low: i32, high: i32, count: usize) -> u32 {
        4 * table_words(low, high).min(lookup_words(count)) as u32
    }

    fn table_words(&self) -> u64 {
        match (self.cases.first(), self.cases.last()) {
            (Some(&(low, _)), Some(&(high, _))) => table_words(low, high),
            _ => u64::MAX,
        }
    }

    /// Whether a `tableswitch` is no longer than a `lookupswitch`.
    pub(crate) fn is_dense(&self) -> bool {
        self.table_words() <= lookup_words(self.cases.len())
    }
}

fn table_words(low: i32, high: i32) -> u64 {
    4 + u64::from(high.abs_diff(low))
}

fn lookup_words(count: usize) -> u64 {
    2 + 2 * count as u64
}

impl Action {
    /// An instruction without operands.
    pub(crate) fn plain(opcode: Opcode) -> Self {
        Self::Plain {
            opcode,
            operands: [0; 4],
            effect: EffectId::of_opcode(opcode),
        }
    }

    /// Pushes a number that needs no constant.
    pub(crate) fn small_number(number: i16) -> Self {
        let [high, low] = number.to_be_bytes();
        let (opcode, operands) = match number {
            -1..=5 => (
                Opcode::from_byte(Opcode::ICONST_0.byte().wrapping_add(low)).unwrap_or(Opcode::NOP),
                [0; 4],
            ),
            -128..=127 => (Opcode::BIPUSH, [low, 0, 0, 0]),
            _ => (Opcode::SIPUSH, [high, low, 0, 0]),
        };
        Self::Plain {
            opcode,
            operands,
            effect: EffectId::of_opcode(opcode),
        }
    }

    /// The pool index of an instruction that has one of two bytes.
    pub(crate) fn constant(&self) -> Option<u16> {
        match *self {
            Self::Plain {
                opcode,
                operands: [high, low, ..],
                ..
            } if matches!(
                opcode.operands(),
                Operands::Constant | Operands::PaddedConstant | Operands::Dimensions
            ) =>
            {
                Some(u16::from_be_bytes([high, low]))
            }
            _ => None,
        }
    }

    pub(crate) fn flow(&self) -> Flow {
        match self {
            Self::Plain { opcode, .. } | Self::Jump(opcode, _) => opcode.flow(),
            Self::Load(..) | Self::Store(..) | Self::Increment(..) => Flow::Next,
            Self::Ret(_) => Flow::SubroutineReturn,
            Self::Switch(_) => Flow::Switch,
        }
    }

    /// Whether the next instruction can run after it, or after the subroutine that it calls.
    pub(crate) fn falls_through(&self) -> bool {
        matches!(
            self.flow(),
            Flow::Next | Flow::Call | Flow::Branch | Flow::Subroutine
        )
    }

    /// The slots that it takes from the stack, and leaves there for the next instruction.
    #[inline]
    pub(crate) fn slots(&self, symbols: &Symbols<'_>) -> (u16, u16) {
        let effect = match *self {
            Self::Plain { effect, .. } => symbols.effect(effect),
            Self::Jump(opcode, _) => symbols.effect(EffectId::of_opcode(opcode)),
            Self::Load(kind, _) => return (0, kind.slots()),
            Self::Store(kind, _) => return (kind.slots(), 0),
            Self::Switch(_) => return (1, 0),
            Self::Increment(..) | Self::Ret(_) => return (0, 0),
        };
        (effect.slots_taken, effect.slots_given)
    }

    /// The opcode of a plain instruction.
    pub(crate) fn opcode(&self) -> Option<Opcode> {
        match self {
            Self::Plain { opcode, .. } => Some(*opcode),
            _ => None,
        }
    }

    /// The local that it uses.
    pub(crate) fn local(&self) -> Option<(Kind, u16)> {
        match *self {
            Self::Load(kind, slot) | Self::Store(kind, slot) => Some((kind, slot)),
            Self::Increment(slot, _) => Some((Kind::Int, slot)),
            Self::Ret(slot) => Some((Kind::Reference, slot)),
            _ => None,
        }
    }

    pub(crate) fn writes_local(&self) -> bool {
        matches!(self, Self::Store(..) | Self::Increment(..))
    }

    pub(crate) fn set_slot(&mut self, new: u16) {
        if let Self::Load(_, slot)
        | Self::Store(_, slot)
        | Self::Increment(slot, _)
        | Self::Ret(slot) = self
        {
            *slot = new;
        }
    }

    /// Where it jumps to. A position may come up repeatedly.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Position> {
        let (cases, last) = match self {
            Self::Jump(_, target) => (&[][..], Some(*target)),
            Self::Switch(switch) => (&switch.cases[..], Some(switch.default)),
            _ => (&[][..], None),
        };
        cases.iter().map(|&(_, target)| target).chain(last)
    }

    pub(crate) fn change_targets(&mut self, change: impl Fn(Position) -> Position) {
        match self {
            Self::Jump(_, target) => *target = change(*target),
            Self::Switch(switch) => {
                switch.default = change(switch.default);
                for (_, target) in &mut switch.cases {
                    *target = change(*target);
                }
            }
            _ => {}
        }
    }

    /// Its length in bytes, if it stands at `offset` and no jump is far.
    pub(crate) fn length(&self, offset: u32) -> u32 {
        match self {
            Self::Plain { opcode, .. } => opcode.length().into(),
            Self::Load(_, slot) | Self::Store(_, slot) => access_length(*slot),
            Self::Ret(slot) => access_length(*slot).max(2),
            Self::Increment(slot, step)
                if u8::try_from(*slot).is_ok() && i8::try_from(*step).is_ok() =>
            {
                3
            }
            Self::Increment(..) => 6,
            Self::Jump(..) => 3,
            Self::Switch(switch) => {
                let words = switch.table_words().min(lookup_words(switch.cases.len())) as u32;
                (offset + 1).next_multiple_of(4) - offset + 4 * words
            }
        }
    }
}

/// The bytes to load or store a local.
pub(crate) fn access_length(slot: u16) -> u32 {
    match slot {
        0..=3 => 1,
        4..=255 => 2,
        _ => 4,
    }
}
