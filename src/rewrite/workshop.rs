//! What is at hand while the methods of one class are split.

use super::passing::Passing;
use crate::class::write::{Full, PoolWriter};
use crate::class::{ClassFile, Member, Opcode, Tag, access};
use crate::flow::{Action, ClassId, Effect, Kind, Symbols, Type};

/// What the names of all helpers have in them.
const MARK: &[u8] = b"$part";

pub(super) struct Workshop<'a> {
    pub class: &'a ClassFile<'a>,
    pub symbols: Symbols<'a>,
    pub pool: PoolWriter<'a>,
    pub passing: Passing<'a>,
    helpers_named: usize,
}

/// A helper as its class declares it.
#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub access: u16,
    pub name: u16,
    pub descriptor: u16,
}

impl<'a> Workshop<'a> {
    pub(super) fn new(class: &'a ClassFile<'a>) -> Self {
        Self {
            class,
            symbols: Symbols::new(class),
            pool: PoolWriter::new(class.pool()),
            passing: Passing::new(class),
            helpers_named: 0,
        }
    }

    /// Starts the numbering of helpers again, for another method.
    pub(super) fn start_method(&mut self) {
        self.helpers_named = 0;
    }

    /// Declares a new helper of `method`, and returns the instruction that calls it.
    pub(super) fn declare(
        &mut self,
        method: &Member<'_>,
        has_receiver: bool,
        parameters: &[Type],
        result: Option<Type>,
    ) -> Result<(Declaration, Action), Full> {
        let mut descriptor = vec![b'('];
        for &parameter in parameters {
            self.symbols.push_descriptor(&mut descriptor, parameter);
        }
        descriptor.push(b')');
        match result {
            Some(result) => self.symbols.push_descriptor(&mut descriptor, result),
            None => descriptor.push(b'V'),
        }
        let name = self.unused_name(method);
        let declaration = Declaration {
            access: access::PRIVATE
                | access::SYNTHETIC
                | method.access() & access::STRICT
                | if has_receiver { 0 } else { access::STATIC },
            name: self.pool.utf8(&name)?,
            descriptor: self.pool.utf8(&descriptor)?,
        };
        let tag = if self.class.access() & access::INTERFACE == 0 {
            Tag::Methodref
        } else {
            Tag::InterfaceMethodref
        };
        let own_class = self.pool.class(self.class.name().0)?;
        let index = self
            .pool
            .method(tag, own_class, declaration.name, declaration.descriptor)?;

        let mut takes = parameters.to_vec();
        if has_receiver {
            takes.insert(0, Type::Object(ClassId::OWN));
        }
        let opcode = if has_receiver {
            Opcode::INVOKESPECIAL
        } else {
            Opcode::INVOKESTATIC
        };
        Ok((
            declaration,
            self.with_constant(opcode, index, Effect::new(takes, result)),
        ))
    }

    fn unused_name(&mut self, method: &Member<'_>) -> Vec<u8> {
        let stem: Vec<u8> = method
            .name()
            .0
            .iter()
            .copied()
            .filter(|byte| !b"<>".contains(byte))
            .collect();
        loop {
            self.helpers_named += 1;
            let name = [&stem, MARK, self.helpers_named.to_string().as_bytes()].concat();
            if !self.pool.has_utf8(&name) {
                return name;
            }
        }
    }

    fn with_constant(&mut self, opcode: Opcode, index: u16, effect: Effect) -> Action {
        let [high, low] = index.to_be_bytes();
        Action::Plain {
            opcode,
            operands: [high, low, 0, 0],
            effect: self.symbols.add_effect(effect),
        }
    }

    pub(super) fn class_index(&mut self, class: ClassId) -> Result<u16, Full> {
        self.pool.class(self.symbols.name(class))
    }

    pub(super) fn cast(&mut self, class: ClassId) -> Result<Action, Full> {
        let index = self.class_index(class)?;
        Ok(self.with_constant(
            Opcode::CHECKCAST,
            index,
            Effect::new(vec![Type::SomeObject], Some(Type::Object(class))),
        ))
    }

    pub(super) fn array_type(&mut self, kind: Kind) -> Type {
        self.symbols.array_of(kind.widest())
    }

    /// Makes an array of the length that is on the stack.
    pub(super) fn new_array(&mut self, kind: Kind) -> Result<Action, Full> {
        let effect = Effect::new(vec![Type::Int], Some(self.array_type(kind)));
        let type_code = match kind {
            Kind::Float => 6,
            Kind::Double => 7,
            Kind::Int => 10,
            Kind::Long => 11,
            Kind::Reference => {
                let index = self.class_index(ClassId::OBJECT)?;
                return Ok(self.with_constant(Opcode::ANEWARRAY, index, effect));
            }
        };
        Ok(Action::Plain {
            opcode: Opcode::NEWARRAY,
            operands: [type_code, 0, 0, 0],
            effect: self.symbols.add_effect(effect),
        })
    }

    /// Pushes any int.
    pub(super) fn number(&mut self, number: i32) -> Result<Action, Full> {
        if let Ok(small) = i16::try_from(number) {
            return Ok(Action::small_number(small));
        }
        let index = self.pool.integer(number)?;
        Ok(self.with_constant(
            Opcode::LDC_W,
            index,
            Effect::new(Vec::new(), Some(Type::Int)),
        ))
    }
}
