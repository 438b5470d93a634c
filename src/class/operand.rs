//! The operands of an instruction, as facts and as text.

use super::code::Code;
use super::descriptor;
use super::error::Error;
use super::instruction::Instruction;
use super::opcode::{Opcode, Operands};
use super::pool::{MemberRef, Pool};
use super::tag::Tag;
use super::text::Utf8;

/// What an instruction does with a local variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Local {
    /// The variable's first slot.
    pub slot: u16,
    /// The opcode that takes the slot as an operand: `iload` for `iload_2`.
    pub general: Opcode,
}

impl Local {
    /// Whether the variable is read.
    pub fn reads(self) -> bool {
        !(Opcode::ISTORE..=Opcode::ASTORE).contains(&self.general)
    }

    /// Whether the variable is written.
    pub fn writes(self) -> bool {
        !self.reads() || self.general == Opcode::IINC
    }
}

impl Code<'_> {
    /// The local variable that an instruction uses.
    #[inline]
    pub fn local(&self, instruction: &Instruction) -> Option<Local> {
        let opcode = instruction.opcode;
        // The short forms come in fours, for slots 0 to 3, in the order of the general ones.
        let implied = |first: Opcode, general: Opcode| {
            let number = opcode.byte() - first.byte();
            Some(Local {
                slot: (number % 4).into(),
                general: Opcode(general.byte() + number / 4),
            })
        };
        match opcode.operands() {
            Operands::Local | Operands::Increment => {
                let mut operands = self.operands(instruction);
                let slot = if instruction.wide {
                    operands.u16()
                } else {
                    operands.u8().map(u16::from)
                };
                Some(Local {
                    slot: slot.ok()?,
                    general: opcode,
                })
            }
            _ if (Opcode::ILOAD_0..=Opcode::ALOAD_3).contains(&opcode) => {
                implied(Opcode::ILOAD_0, Opcode::ILOAD)
            }
            _ if (Opcode::ISTORE_0..=Opcode::ASTORE_3).contains(&opcode) => {
                implied(Opcode::ISTORE_0, Opcode::ISTORE)
            }
            _ => None,
        }
    }

    /// The number in an instruction: what is pushed, the step of `iinc`, a type code or a count of dimensions.
    pub fn number(&self, instruction: &Instruction) -> Option<i32> {
        let bytes = self.operands(instruction).rest();
        let byte = |at: usize| bytes.get(at).copied();
        let short = |at: usize| Some(i16::from_be_bytes([byte(at)?, byte(at + 1)?]).into());
        match instruction.opcode.operands() {
            Operands::Byte | Operands::ArrayType => Some(byte(0)?.cast_signed().into()),
            Operands::Short => short(0),
            Operands::Increment if instruction.wide => short(2),
            Operands::Increment => Some(byte(1)?.cast_signed().into()),
            Operands::Dimensions => Some(byte(2)?.into()),
            _ => None,
        }
    }

    /// Stack slots that an instruction pushes, less those that it pops.
    #[inline]
    pub fn stack_change(&self, instruction: &Instruction) -> Result<i32, Error> {
        let index = self.constant(instruction).unwrap_or(0);
        let number = self.number(instruction).unwrap_or(0) as u8;
        let (taken, given) = self
            .pool
            .described_slots(instruction.opcode, index, number)?;
        Ok(instruction.opcode.stack_change() + i32::from(given) - i32::from(taken))
    }

    /// The operands as a disassembly shows them, with constants resolved.
    pub fn describe(&self, instruction: &Instruction) -> Result<String, Error> {
        if instruction.opcode == Opcode::NEWARRAY {
            return self.array_type(instruction).map(str::to_owned);
        }
        let mut parts = Vec::new();
        if let Some(index) = self.constant(instruction) {
            parts.push(self.pool.describe(index)?);
        }
        // The mnemonic of a short form, such as `iload_2`, already has the slot.
        if let Some(local) = self.local(instruction)
            && local.general == instruction.opcode
        {
            parts.push(local.slot.to_string());
        }
        if let Some(number) = self.number(instruction) {
            parts.push(number.to_string());
        }
        if let Some(target) = self.target(instruction) {
            parts.push(target.to_string());
        }
        for (key, target) in self.cases(instruction) {
            parts.push(match key {
                Some(key) => format!("{key}: {target}"),
                None => format!("default: {target}"),
            });
        }
        Ok(parts.join(", "))
    }
}

impl<'a> Pool<'a> {
    /// The names or the bytes that make up the value of a constant, whatever its place in the pool.
    pub fn value(&self, index: u16) -> Result<[&'a [u8]; 3], Error> {
        let tag = self.tag(index)?;
        let mut body = self.body(index, tag)?;
        let member = |member: MemberRef<'a>| [member.class.0, member.name.0, member.descriptor.0];
        Ok(match tag {
            Tag::Utf8 => [self.utf8(index)?.0, &[], &[]],
            Tag::Integer | Tag::Float => [body.take(4)?, &[], &[]],
            Tag::Long | Tag::Double => [body.take(8)?, &[], &[]],
            Tag::Class | Tag::String | Tag::MethodType | Tag::Module | Tag::Package => {
                [self.utf8(body.u16()?)?.0, &[], &[]]
            }
            Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref => member(self.member(index)?),
            Tag::MethodHandle => member(self.method_handle(index)?),
            Tag::NameAndType | Tag::Dynamic | Tag::InvokeDynamic => {
                let pair = if tag == Tag::NameAndType {
                    index
                } else {
                    let _bootstrap = body.u16()?;
                    body.u16()?
                };
                let (name, descriptor) = self.name_and_type(pair)?;
                [&[], name.0, descriptor.0]
            }
        })
    }

    fn describe(&self, index: u16) -> Result<String, Error> {
        let tag = self.tag(index)?;
        let mut body = self.body(index, tag)?;
        let [first, name, descriptor] = self.value(index)?.map(Utf8);
        Ok(match tag {
            Tag::Integer => body.i32()?.to_string(),
            Tag::Float => format!("{:?}f", f32::from_be_bytes(body.array()?)),
            Tag::Long => format!("{}L", i64::from_be_bytes(body.array()?)),
            Tag::Double => format!("{:?}", f64::from_be_bytes(body.array()?)),
            Tag::String | Tag::Utf8 => format!("{:?}", first.decode()),
            Tag::Class => descriptor::class_name(&first.decode()),
            Tag::MethodType | Tag::Module | Tag::Package => first.decode().into_owned(),
            _ => {
                let owner = if first.0.is_empty() {
                    String::new()
                } else {
                    first.dotted() + "."
                };
                let separator = if descriptor.0.starts_with(b"(") {
                    ""
                } else {
                    ": "
                };
                [&owner, &*name.decode(), separator, &descriptor.decode()].concat()
            }
        })
    }
}
