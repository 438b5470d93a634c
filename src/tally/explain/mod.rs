//! Finds the methods that a query means, and says why they are big.

pub(crate) mod explained;
pub(crate) mod nearest;
pub(crate) mod search;
