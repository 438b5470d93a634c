//! Writes a class again with some methods changed and others added. All other bytes are copied.

mod class;
mod code;
mod pool;

pub use class::{NewMethod, write_class};
pub use code::{NewCode, NewFrame};
pub use pool::{Full, PoolMark, PoolWriter};
