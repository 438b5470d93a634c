//! The bits of the access flags, named as in the JVM specification.

#![allow(missing_docs)]

pub const PRIVATE: u16 = 0x0002;
pub const STATIC: u16 = 0x0008;
pub const FINAL: u16 = 0x0010;
pub const INTERFACE: u16 = 0x0200;
pub const STRICT: u16 = 0x0800;
pub const SYNTHETIC: u16 = 0x1000;
