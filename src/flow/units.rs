//! The ways to point at a place in a method.

/// A number of bytes from the start of the bytecode, as `javap` shows it.
pub(crate) type Offset = u32;

/// An index into a list of instructions. A variable named `at` is one.
pub(crate) type Position = usize;

/// The number of a basic block. Blocks are numbered in the order of their code.
pub(crate) type BlockId = usize;
