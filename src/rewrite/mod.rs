//! Splits methods: regions of them become private methods of the same class.

mod builder;
mod caller;
mod choose;
mod class;
mod encode;
mod helper;
mod passing;
mod pins;
mod protocol;
mod refusal;
mod split;
mod switches;
mod workshop;

pub use class::{Split, SplitClass, Task, split_class};
pub use refusal::Refusal;
