//! The class names of one class, and what its instructions take from the stack and leave on it.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::types::{ClassId, Kind, Type};
use crate::class::{ClassFile, Error, Opcode, Pool, Tag, descriptor};

/// What an instruction does to the stack.
#[derive(Debug, Clone, Default)]
pub(crate) struct Effect {
    /// The values that it needs, the deepest first.
    pub takes: Vec<Type>,
    pub gives: Option<Type>,
    /// Whether it calls a constructor on the first value.
    pub initializes: bool,
    pub slots_taken: u16,
    pub slots_given: u16,
}

impl Effect {
    pub(crate) fn new(takes: Vec<Type>, gives: Option<Type>) -> Self {
        let slots_taken = takes
            .iter()
            .fold(0u16, |slots, value| slots.saturating_add(value.slots()));
        Self {
            takes,
            gives,
            initializes: false,
            slots_taken,
            slots_given: gives.map_or(0, Type::slots),
        }
    }
}

/// A position in the list of effects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct EffectId(u32);

impl EffectId {
    /// For an instruction whose opcode says it all.
    pub(crate) fn of_opcode(opcode: Opcode) -> Self {
        Self(opcode.byte().into())
    }
}

/// The effects that the opcode table gives.
static BY_OPCODE: std::sync::LazyLock<Vec<Effect>> = std::sync::LazyLock::new(|| {
    let of_letter = |letter: u8| match letter {
        b'I' => Type::Int,
        b'J' => Type::Long,
        b'F' => Type::Float,
        b'D' => Type::Double,
        b'A' => Type::SomeObject,
        _ => Type::Top,
    };
    let effect = |opcode: Opcode| {
        let takes = opcode.takes().bytes().map(of_letter).collect();
        Effect {
            slots_given: opcode
                .gives()
                .bytes()
                .map(|letter| of_letter(letter).slots())
                .sum(),
            ..Effect::new(takes, opcode.gives().bytes().next().map(of_letter))
        }
    };
    Opcode::all().map(effect).collect()
});

/// Of the classes, and of the members, that a big method names.
const USUAL_COUNT: usize = 56;

pub(crate) struct Symbols<'a> {
    pub pool: Pool<'a>,
    /// If not, effects only count slots.
    pub(super) has_types: bool,
    names: Vec<Cow<'a, [u8]>>,
    ids: HashMap<Cow<'a, [u8]>, ClassId>,
    /// Those that come after the effects of the opcodes.
    effects: Vec<Effect>,
    effect_ids: HashMap<(Opcode, u32), EffectId>,
}

impl<'a> Symbols<'a> {
    pub(crate) fn new(class: &ClassFile<'a>) -> Self {
        let known = [
            b"java/lang/Object".as_slice(),
            b"java/lang/Throwable",
            class.name().0,
        ];
        let mut names = Vec::with_capacity(USUAL_COUNT);
        names.extend(known.map(Cow::Borrowed));
        let mut ids = HashMap::with_capacity(USUAL_COUNT);
        ids.extend(
            (0..)
                .zip(&names)
                .map(|(number, name)| (name.clone(), ClassId(number))),
        );
        Self {
            pool: *class.pool(),
            has_types: true,
            names,
            ids,
            effects: Vec::with_capacity(USUAL_COUNT),
            effect_ids: HashMap::with_capacity(USUAL_COUNT),
        }
    }

    /// For a quicker analysis. Its routines have no frames and cannot be verified or
    /// rewritten, and its facts give each variable the widest type of its kind, and each slot of the stack as an int.
    pub(crate) fn without_types(class: &ClassFile<'a>) -> Self {
        Self {
            has_types: false,
            ..Self::new(class)
        }
    }

    /// The name with slashes, or the descriptor of an array type.
    pub(crate) fn name(&self, class: ClassId) -> &[u8] {
        &self.names[class.0 as usize]
    }

    pub(crate) fn class(&mut self, name: impl Into<Cow<'a, [u8]>>) -> ClassId {
        let name = name.into();
        if let Some(&id) = self.ids.get(&*name) {
            return id;
        }
        let id = ClassId(self.names.len() as u32);
        self.names.push(name.clone());
        self.ids.insert(name, id);
        id
    }

    pub(crate) fn class_at(&mut self, index: u16) -> Result<ClassId, Error> {
        let name = self.pool.class(index)?;
        Ok(self.class(name.0))
    }

    /// The type of a field descriptor; `None` for `V` and for what is malformed.
    pub(crate) fn type_of(&mut self, descriptor: &'a [u8]) -> Option<Type> {
        match descriptor {
            [b'L', name @ .., b';'] => Some(Type::Object(self.class(name))),
            [b'[', ..] => Some(Type::Object(self.class(descriptor))),
            _ => Some(Kind::of_descriptor(descriptor))
                .filter(|&kind| kind != Kind::Reference)
                .map(Kind::widest),
        }
    }

    /// The parameters and the result of a method descriptor.
    pub(crate) fn signature(&mut self, method: &'a [u8]) -> (Vec<Type>, Option<Type>) {
        let (parameters, result) = descriptor::split(method);
        (
            parameters
                .map(|parameter| self.type_of(parameter).unwrap_or_default())
                .collect(),
            self.type_of(result),
        )
    }

    pub(crate) fn push_descriptor(&self, text: &mut Vec<u8>, value: Type) {
        match value {
            Type::Int => text.push(b'I'),
            Type::Long => text.push(b'J'),
            Type::Float => text.push(b'F'),
            Type::Double => text.push(b'D'),
            Type::Object(class) if self.name(class).starts_with(b"[") => {
                text.extend(self.name(class))
            }
            Type::Object(class) => text.extend([b"L", self.name(class), b";"].concat()),
            _ => self.push_descriptor(text, Type::Object(ClassId::OBJECT)),
        }
    }

    pub(crate) fn array_of(&mut self, element: Type) -> Type {
        let mut name = vec![b'['];
        self.push_descriptor(&mut name, element);
        Type::Object(self.class(name))
    }

    /// What `aaload` gives; `None` if `array` is no array of objects.
    pub(crate) fn element_of(&mut self, array: Type) -> Option<Type> {
        let Type::Object(class) = array else {
            return Some(array);
        };
        let name = match self.name(class) {
            [b'[', b'L', name @ .., b';'] => name,
            [b'[', name @ ..] if name.starts_with(b"[") => name,
            _ => return None,
        };
        let known = self.ids.get(name).copied().ok_or_else(|| name.to_vec());
        Some(Type::Object(known.unwrap_or_else(|name| self.class(name))))
    }

    pub(crate) fn effect(&self, id: EffectId) -> &Effect {
        match (id.0 as usize).checked_sub(Opcode::COUNT) {
            Some(position) => &self.effects[position],
            None => &BY_OPCODE[id.0 as usize],
        }
    }

    pub(crate) fn add_effect(&mut self, effect: Effect) -> EffectId {
        self.effects.push(effect);
        EffectId((Opcode::COUNT + self.effects.len() - 1) as u32)
    }

    /// The effect of an instruction that names the constant at `index`. `number` is its type code or its dimensions.
    pub(super) fn effect_of(
        &mut self,
        opcode: Opcode,
        index: u16,
        number: u8,
    ) -> Result<EffectId, Error> {
        let names_member = (Opcode::GETSTATIC..=Opcode::INVOKEDYNAMIC).contains(&opcode);
        if !self.has_types && !names_member && opcode != Opcode::MULTIANEWARRAY {
            return Ok(EffectId::of_opcode(opcode));
        }
        let key = (opcode, u32::from(index) << 8 | u32::from(number));
        if let Some(&id) = self.effect_ids.get(&key) {
            return Ok(id);
        }
        let effect = if self.has_types {
            self.resolve(opcode, index, number)?
        } else {
            let (taken, given) = self.pool.described_slots(opcode, index, number)?;
            let fixed = self.effect(EffectId::of_opcode(opcode));
            Effect {
                slots_taken: fixed.slots_taken.saturating_add(taken),
                slots_given: fixed.slots_given + given,
                ..Effect::default()
            }
        };
        let id = self.add_effect(effect);
        self.effect_ids.insert(key, id);
        Ok(id)
    }

    fn resolve(&mut self, opcode: Opcode, index: u16, number: u8) -> Result<Effect, Error> {
        let (takes, gives) = match opcode {
            Opcode::LDC | Opcode::LDC_W | Opcode::LDC2_W => (vec![], self.constant_type(index)?),
            Opcode::NEW => (vec![], Type::Object(self.class_at(index)?)),
            Opcode::CHECKCAST => (vec![Type::SomeObject], Type::Object(self.class_at(index)?)),
            Opcode::INSTANCEOF => (vec![Type::SomeObject], Type::Int),
            Opcode::MULTIANEWARRAY => (
                vec![Type::Int; number.into()],
                Type::Object(self.class_at(index)?),
            ),
            Opcode::NEWARRAY => {
                let letter = descriptor::array_letter(number).unwrap_or(b'V');
                (
                    vec![Type::Int],
                    Type::Object(self.class(vec![b'[', letter])),
                )
            }
            Opcode::ANEWARRAY => {
                let element = Type::Object(self.class_at(index)?);
                (vec![Type::Int], self.array_of(element))
            }
            Opcode::INVOKEDYNAMIC => {
                let (_name, descriptor) = self.pool.call_site(index)?;
                let (takes, gives) = self.signature(descriptor.0);
                return Ok(Effect::new(takes, gives));
            }
            _ => return self.member_effect(opcode, index),
        };
        Ok(Effect::new(takes, Some(gives)))
    }

    fn member_effect(&mut self, opcode: Opcode, index: u16) -> Result<Effect, Error> {
        let member = self.pool.member(index)?;
        let (mut takes, gives) = match opcode {
            Opcode::GETSTATIC | Opcode::GETFIELD => (vec![], self.type_of(member.descriptor.0)),
            Opcode::PUTSTATIC | Opcode::PUTFIELD => (
                vec![self.type_of(member.descriptor.0).unwrap_or_default()],
                None,
            ),
            _ => self.signature(member.descriptor.0),
        };
        let initializes = member.name == "<init>";
        match opcode {
            Opcode::GETSTATIC | Opcode::PUTSTATIC | Opcode::INVOKESTATIC => {}
            Opcode::INVOKESPECIAL if !initializes => takes.insert(0, Type::Object(ClassId::OWN)),
            _ => takes.insert(0, Type::Object(self.class(member.class.0))),
        }
        Ok(Effect {
            initializes,
            ..Effect::new(takes, gives)
        })
    }

    fn constant_type(&mut self, index: u16) -> Result<Type, Error> {
        let class: &'static [u8] = match self.pool.tag(index)? {
            Tag::Integer => return Ok(Type::Int),
            Tag::Long => return Ok(Type::Long),
            Tag::Float => return Ok(Type::Float),
            Tag::Double => return Ok(Type::Double),
            Tag::Dynamic => {
                let [_, _, descriptor] = self.pool.value(index)?;
                return Ok(self.type_of(descriptor).unwrap_or_default());
            }
            Tag::String => b"java/lang/String",
            Tag::Class => b"java/lang/Class",
            Tag::MethodType => b"java/lang/invoke/MethodType",
            Tag::MethodHandle => b"java/lang/invoke/MethodHandle",
            _ => return Ok(Type::Top),
        };
        Ok(Type::Object(self.class(class)))
    }
}
