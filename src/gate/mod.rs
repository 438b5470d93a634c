//! The gate that fails a build when a method is over its limit.
//!
//! A [`Config`] gives each method its limit, and the operation [`Offenders`] finds those that are over it. A
//! [`Comparison`] with the [`baseline`] says which of them were known, and the others are [`Violation`]s. An update
//! writes today's entries, and keeps the old ones that lie outside the scan's [`Coverage`](coverage::Coverage).

pub(crate) mod baseline;
mod comparison;
mod config;
mod coverage;
mod entry;
mod error;
mod lock;
mod offenders;
mod places;
mod repository;
mod rules;
mod sources;
mod update;
mod violation;

pub(crate) use comparison::Comparison;
pub(crate) use config::Config;
pub(crate) use entry::Entry;
pub(crate) use lock::lock;
pub(crate) use offenders::{Found, Offenders, Policy};
pub(crate) use places::Places;
pub(crate) use repository::find_config;
pub(crate) use sources::source_path;
pub(crate) use update::{Counts, merged};
pub(crate) use violation::{Violation, violations};
