//! Splits methods: regions of them become private methods of the same class.

mod archive;
mod builder;
mod caller;
pub(crate) mod change;
mod choose;
mod class;
pub(crate) mod copies;
mod encode;
pub(crate) mod files;
mod helper;
mod kotlin;
mod manifest;
mod passing;
mod protocol;
mod refusal;
mod split;
mod switches;
mod tables;
mod workshop;
mod zip_records;

pub use class::{Split, SplitClass, Task, split_class};
pub use refusal::Refusal;
