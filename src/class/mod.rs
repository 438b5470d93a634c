//! Borrowed, lazy views of class files.
//!
//! [`ClassFile::parse`] checks the structure once and indexes the constant pool and the methods.
//! Names, constants and instructions are decoded only when asked for.

mod attribute;
mod code;
mod cursor;
pub mod descriptor;
mod error;
mod file;
mod instruction;
mod opcode;
mod pool;
mod text;

pub use attribute::{Attribute, Attributes};
pub use code::{Code, Handler, Line};
pub use error::{Error, Fault};
pub use file::{ClassFile, Index, Member};
pub use instruction::Instruction;
pub use opcode::{Flow, Opcode, Operands};
pub use pool::{MemberRef, Pool, Tag};
pub use text::Utf8;
