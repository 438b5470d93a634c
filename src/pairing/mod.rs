//! Finds each method of one build again in another. `diff` and `check` share it.
//!
//! A class and its numbered siblings (`Outer$1`, `Outer$2`) are a family. [`pair`] matches the methods of a family
//! that both builds have. [`find_moves`] matches the families that only one has, and [`pair_moved`] their methods.
//! An [`Inventory`] and [`compare_builds`] apply these to two whole builds.

mod changes;
mod facts;
mod fingerprint;
mod inventory;
mod moves;
mod namesakes;
mod numbering;

pub(crate) use changes::{Change, ChangedMethod, compare_builds};
pub(crate) use facts::{Facts, Pair, Side};
pub(crate) use fingerprint::Fingerprints;
pub(crate) use inventory::{Inventory, Threshold};
pub(crate) use moves::{Candidate, find_moves, pair_moved};
pub(crate) use namesakes::pair;
pub(crate) use numbering::unnumbered;
