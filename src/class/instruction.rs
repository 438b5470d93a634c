//! Decodes bytecode.
//!
//! The opcode table gives the length of most instructions, so decoding is one lookup for each. Only
//! switches and `wide` have to be measured.

use super::code::Code;
use super::cursor::Cursor;
use super::descriptor;
use super::error::{Error, Fault};
use super::opcode::{LENGTHS, Opcode, Operands};

/// One instruction. Its operands stay in the [`Code`], which reads them on demand.
///
/// `wide` and the instruction it widens are one instruction, with the latter's opcode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Instruction {
    /// Bytes from the start of the method.
    pub offset: u16,
    /// What it does.
    pub opcode: Opcode,
    /// Whether a `wide` prefix stands at `offset`.
    pub wide: bool,
}

impl<'a> Code<'a> {
    /// Replaces the contents of `instructions` with those of this method.
    pub fn decode(&self, instructions: &mut Vec<Instruction>) -> Result<(), Error> {
        instructions.clear();
        let bytecode = self.cursor(0).rest();
        let mut offset = 0;
        while let Some(&byte) = bytecode.get(offset) {
            let mut instruction = Instruction {
                offset: offset as u16,
                opcode: Opcode(byte),
                wide: false,
            };
            offset += match LENGTHS[usize::from(byte)] {
                0 => self.measure(&mut instruction)?,
                length => length.into(),
            };
            instructions.push(instruction);
        }
        match instructions.last() {
            Some(last) if offset > bytecode.len() => {
                Err(self.fault(last, Fault::InstructionLength))
            }
            _ => Ok(()),
        }
    }

    /// The length of a switch or a widened instruction, whose opcode it corrects.
    #[cold]
    fn measure(&self, instruction: &mut Instruction) -> Result<usize, Error> {
        let first = *instruction;
        let cut_off = |_| self.fault(&first, Fault::InstructionLength);
        match first.opcode {
            Opcode::TABLESWITCH | Opcode::LOOKUPSWITCH => {
                let switch = self.switch(&first).map_err(cut_off)?;
                Ok(switch.end - self.start() - usize::from(first.offset))
            }
            Opcode::WIDE => {
                let byte = self.operands(&first).u8().map_err(cut_off)?;
                let length = match Opcode::from_byte(byte).map(Opcode::operands) {
                    Some(Operands::Local) => 4,
                    Some(Operands::Increment) => 6,
                    _ => return Err(self.fault(&first, Fault::Opcode(byte))),
                };
                instruction.opcode = Opcode(byte);
                instruction.wide = true;
                Ok(length)
            }
            unknown => Err(self.fault(&first, Fault::Opcode(unknown.byte()))),
        }
    }

    fn switch(&self, instruction: &Instruction) -> Result<Switch<'a>, Error> {
        let mut cursor = self.cursor((usize::from(instruction.offset) + 1).next_multiple_of(4));
        let default = cursor.i32()?;
        let mut first_key = None;
        let word_count = if instruction.opcode == Opcode::TABLESWITCH {
            let low = cursor.i32()?;
            let high = cursor.i32()?;
            first_key = Some(low);
            i64::from(high) - i64::from(low) + 1
        } else {
            let pairs = cursor.i32()?;
            2 * i64::from(pairs)
        };
        // A negative length fails as one that is too long does.
        let length = usize::try_from(4 * word_count).unwrap_or(usize::MAX);
        let (words, _) = cursor.take(length)?.as_chunks();
        Ok(Switch {
            default,
            first_key,
            words,
            end: cursor.position,
        })
    }

    /// The pool index that an instruction refers to.
    #[inline]
    pub fn constant(&self, instruction: &Instruction) -> Option<u16> {
        match instruction.opcode.operands() {
            Operands::NarrowConstant => self.operands(instruction).u8().ok().map(u16::from),
            Operands::Constant | Operands::PaddedConstant | Operands::Dimensions => {
                self.operands(instruction).u16().ok()
            }
            _ => None,
        }
    }

    /// The first four bytes behind the opcode; zeros past the end of the method.
    pub(crate) fn operand_bytes(&self, instruction: &Instruction) -> [u8; 4] {
        let rest = self.operands(instruction).rest();
        std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0))
    }

    /// The element type of a `newarray`.
    pub fn array_type(&self, instruction: &Instruction) -> Result<&'static str, Error> {
        let code = self.operands(instruction).u8()?;
        descriptor::array_letter(code)
            .and_then(descriptor::primitive)
            .ok_or_else(|| self.fault(instruction, Fault::ArrayType(code)))
    }

    /// The offset that a branch, `goto` or `jsr` jumps to. It may lie outside the method.
    #[inline]
    pub fn target(&self, instruction: &Instruction) -> Option<i64> {
        let distance = match instruction.opcode.operands() {
            Operands::Target => (self.operands(instruction).u16().ok()? as i16).into(),
            Operands::FarTarget => self.operands(instruction).i32().ok()?,
            _ => return None,
        };
        Some(i64::from(instruction.offset) + i64::from(distance))
    }

    /// The keys of a switch with their target offsets; the default comes last, with no key.
    pub fn cases(&self, instruction: &Instruction) -> Vec<(Option<i32>, i64)> {
        let is_switch = matches!(
            instruction.opcode.operands(),
            Operands::Table | Operands::Lookup
        );
        if !is_switch {
            return Vec::new();
        }
        let Ok(switch) = self.switch(instruction) else {
            return Vec::new();
        };
        let word = |bytes: &[u8; 4]| i32::from_be_bytes(*bytes);
        let case = |key, distance| (key, i64::from(instruction.offset) + i64::from(distance));
        let mut cases = Vec::with_capacity(switch.words.len() + 1);
        if let Some(first) = switch.first_key {
            for (key, distance) in (first..=i32::MAX).zip(switch.words) {
                cases.push(case(Some(key), word(distance)));
            }
        } else {
            let (pairs, _) = switch.words.as_chunks();
            for [key, distance] in pairs {
                cases.push(case(Some(word(key)), word(distance)));
            }
        }
        cases.push(case(None, switch.default));
        cases
    }

    /// The position in `instructions` of the one at offset `target`, which `from` refers to.
    pub fn position(
        &self,
        instructions: &[Instruction],
        from: &Instruction,
        target: i64,
    ) -> Result<usize, Error> {
        instructions
            .binary_search_by_key(&target, |instruction| instruction.offset.into())
            .map_err(|_| self.fault(from, Fault::Target(target)))
    }

    #[inline]
    fn cursor(&self, offset: usize) -> Cursor<'a> {
        let through_bytecode = self.class_bytes.get(..self.start() + self.size() as usize);
        Cursor::new(through_bytecode.unwrap_or_default(), self.start() + offset)
    }

    #[inline]
    pub(super) fn operands(&self, instruction: &Instruction) -> Cursor<'a> {
        self.cursor(usize::from(instruction.offset) + 1 + usize::from(instruction.wide))
    }

    pub(super) fn fault(&self, instruction: &Instruction, fault: Fault) -> Error {
        fault.at(self.start() + usize::from(instruction.offset))
    }
}

struct Switch<'a> {
    default: i32,
    /// Set for a `tableswitch`, whose words are targets. A `lookupswitch` has key and target pairs.
    first_key: Option<i32>,
    words: &'a [[u8; 4]],
    end: usize,
}
