//! Runs of instructions that execute one after another.
//!
//! A chain starts at every instruction. Branches, switches and calls fall through, and a `goto` is
//! followed. A return or `athrow` is the last instruction of its chain. `jsr` and `ret` are in none.

use super::code::Code;
use super::error::Error;
use super::instruction::Instruction;
use super::opcode::Flow;

/// The successor of each instruction of one method. Reusing one avoids allocating for each method.
#[derive(Debug, Default)]
pub struct Chains {
    successors: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Chains {
    /// Prepares for the method whose `code` decodes to `instructions`.
    pub fn link(&mut self, code: &Code<'_>, instructions: &[Instruction]) -> Result<(), Error> {
        self.successors.clear();
        self.successors.extend(1..=instructions.len() as u32);
        for (successor, instruction) in self.successors.iter_mut().zip(instructions) {
            match instruction.opcode.flow() {
                Flow::Return | Flow::Throw => *successor = NONE,
                Flow::Goto => {
                    let target = code.target(instruction).unwrap_or(-1);
                    *successor = code.position(instructions, instruction, target)? as u32;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The chain from the instruction at position `start`. It is endless if it runs into a loop.
    #[inline]
    pub fn from<'a>(
        &'a self,
        instructions: &'a [Instruction],
        start: usize,
    ) -> impl Iterator<Item = &'a Instruction> {
        let mut position = start;
        std::iter::from_fn(move || {
            let instruction = instructions.get(position)?;
            position = *self.successors.get(position)? as usize;
            match instruction.opcode.flow() {
                Flow::Subroutine | Flow::SubroutineReturn => None,
                _ => Some(instruction),
            }
        })
    }
}
