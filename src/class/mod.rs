//! Borrowed, lazy views of class files.
//!
//! [`ClassFile::parse`] checks the structure once and indexes the constant pool and the methods.
//! Names, constants and instructions are decoded only when asked for.

pub mod access;
mod annotation;
mod attribute;
mod bootstrap;
mod chain;
mod code;
mod cursor;
pub mod descriptor;
mod error;
mod file;
mod identity;
mod instruction;
mod layout;
mod lines;
mod local_names;
mod opcode;
mod operand;
mod pool;
pub mod signature;
mod stack_map;
mod tag;
mod text;
pub mod write;

pub use annotation::Annotation;
pub use attribute::{Attribute, Attributes};
pub use bootstrap::{Bootstraps, Linkage};
pub use chain::Chains;
pub use code::{Code, Handler, Line};
pub use error::{Error, Fault};
pub use file::{ClassFile, Index, Member};
pub use identity::{Identity, internal_name};
pub use instruction::Instruction;
pub use layout::{Node, NodeType, Part};
pub use lines::Lines;
pub use local_names::LocalName;
pub use opcode::{Flow, Opcode, Operands};
pub use operand::Local;
pub use pool::{MemberRef, Pool};
pub use stack_map::{FrameChange, FrameItem};
pub use tag::Tag;
pub use text::Utf8;
