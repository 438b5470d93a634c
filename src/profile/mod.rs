//! What a real run paid for: the JVM's logs, joined to the jars.
//!
//! [`LogFiles`] reads the logs and checks that they hold what is needed. The operation [`Lookup`] finds their methods
//! in the jars, and a [`Join`] tells which of the logs' names mean the same method. From these, a [`Search`] makes the
//! findings of `hot`, and [`compilations`] and [`code_cache`] make the totals of their commands.

mod checks;
pub(crate) mod code_cache;
mod commands;
pub(crate) mod compilations;
mod evidence;
mod files;
mod findings;
mod join;
mod limits;
mod lookup;
mod search;
mod sites;
mod sum;
pub(crate) mod warnings;

pub(crate) use checks::{Complaints, Need};
pub(crate) use commands::CommandFile;
pub(crate) use files::{LogFiles, Logged, files_below, is_stdin};
pub(crate) use findings::{Caller, Finding, Findings, Sampled};
pub(crate) use join::Join;
pub(crate) use limits::Limits;
pub(crate) use lookup::{Lookup, Questions};
pub(crate) use search::Search;
pub(crate) use sum::total_samples;
