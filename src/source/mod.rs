//! The source of a method: where it is, whether it is the one that was compiled, and where its statements end.

mod evidence;
mod finder;
mod fit;
mod lexer;
mod places;
mod root;
mod text;
mod widen;

pub(crate) use evidence::Evidence;
pub(crate) use finder::{Finder, Lookup, Source};
pub(crate) use widen::whole_statements;
