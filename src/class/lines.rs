//! From offsets in a method to lines in its source file.

use super::code::{Code, Line};
use super::instruction::Instruction;

/// Finds the source line of an offset.
#[derive(Debug)]
pub struct Lines(Vec<Line>);

impl Lines {
    /// The lines of a method; there are none without debug information.
    pub fn of(code: &Code<'_>) -> Self {
        let mut lines: Vec<_> = code.lines().collect();
        lines.sort_by_key(|line| line.offset);
        Self(lines)
    }

    /// The line of each instruction of the method, in one pass.
    pub fn of_each(self, instructions: &[Instruction]) -> impl Iterator<Item = Option<u16>> {
        let mut lines = self.0.into_iter().peekable();
        let mut current = None;
        instructions.iter().map(move |instruction| {
            while let Some(line) = lines.next_if(|line| line.offset <= instruction.offset) {
                current = Some(line.number);
            }
            current
        })
    }

    /// The line of the instruction at `offset`.
    pub fn at(&self, offset: u16) -> Option<u16> {
        let started = self.0.partition_point(|line| line.offset <= offset);
        self.0[..started].last().map(|line| line.number)
    }
}
