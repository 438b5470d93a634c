//! Runs a program so that every JVM it starts writes a compilation log, with a profiler sampling it.
//!
//! Recording itself is a command, [`Subcommand::Record`](crate::ops::Subcommand::Record). What is
//! public here is what a binary that offers it must wire up, since a library owns neither signals
//! nor `main`:
//!
//! - Pass Ctrl-C on through an [`Interrupt`], so that the program is stopped gently.
//! - Call [`janitor::appoint`] before recording, and [`janitor::serve`] when started with
//!   [`janitor::ARGUMENT`], so that temporary files go away even after the binary has.
//!
//! Nothing in a run may harm a JVM, not even one that starts or ends after jarscan has gone. See
//! `options`, `folders` and [`janitor`] for how.

mod attach;
mod class_path;
mod error;
mod files;
mod folders;
mod interrupt;
pub mod janitor;
mod java;
mod jvms;
mod log_head;
mod manifest;
mod options;
mod processes;
mod profiler;
mod recorder;
mod supervise;
mod tools;

pub use interrupt::Interrupt;
pub(crate) use manifest::Manifest;
pub use profiler::Profiler;
pub(crate) use recorder::{Recorder, Recording};
