//! How control and values move through one method. It finds facts, and neither judges nor words them.
//!
//! [`body::Body`] is the way in. [`units`] names the three ways to point at a place in a method.

pub(crate) mod body;
pub(crate) mod exits;
pub(crate) mod graph;
pub(crate) mod lines;
pub(crate) mod liveness;
mod stack;
pub(crate) mod switches;
#[cfg(test)]
mod tests;
pub(crate) mod units;
