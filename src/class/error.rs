//! What can be wrong with a class file.

use super::tag::Tag;

/// A fault in a class file, with the offset at which it shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("byte {offset}: {fault}")]
pub struct Error {
    /// Bytes from the start of the class file.
    pub offset: usize,
    /// What is wrong there.
    pub fault: Fault,
}

/// The ways in which a class file can be malformed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum Fault {
    #[error("not a class file (it does not start with CAFEBABE)")]
    Magic,
    #[error("the class is cut off")]
    Truncated,
    #[error("extra bytes after the end of the class")]
    TrailingBytes,
    #[error("unknown pool tag {0}")]
    PoolTag(u8),
    #[error("constant #{0} is not a {1}")]
    WrongConstant(u16, Tag),
    #[error("constant #{0} does not exist")]
    NoConstant(u16),
    #[error("a method claims {0} bytes of code; 1 to 65535 are allowed")]
    CodeLength(u32),
    #[error("the contents of a {0} attribute do not match its length")]
    AttributeLength(&'static str),
    #[error("a method has two Code attributes")]
    TwoCodes,
    #[error("bootstrap method {0} does not exist")]
    NoBootstrap(u16),
    #[error("unknown array type {0}")]
    ArrayType(u8),
    #[error("unknown opcode {0}")]
    Opcode(u8),
    #[error("an instruction runs past the end of its method")]
    InstructionLength,
    #[error("the method is too tangled to analyse within the limit of {0} steps")]
    TooTangled(usize),
    #[error("offset {0} is not the start of an instruction")]
    Target(i64),
    #[error("a frame of the StackMapTable is malformed")]
    StackMap,
}

impl Fault {
    #[cold]
    pub(crate) fn at(self, offset: usize) -> Error {
        Error {
            offset,
            fault: self,
        }
    }
}
