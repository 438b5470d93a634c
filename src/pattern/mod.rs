//! Names with `*` for any run of characters. Nothing else is special, so `$`, `[` and `?` need no escape.

mod set;
mod single;

pub(crate) use set::PatternSet;
pub(crate) use single::Letters;
