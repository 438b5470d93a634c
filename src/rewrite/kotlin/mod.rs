//! Finds the code that the Kotlin compiler copies into other modules, where a private helper could not be called.

mod declarations;
mod inline;
mod message;
mod strings;

pub(super) use inline::InlineCode;
