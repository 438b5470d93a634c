//! How a caller learns of what is read.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::directory::Directory;
use super::jar::Jar;
use super::place::Place;
use super::problem::Problem;

/// Receives what one thread reads, in no fixed order.
pub trait Visitor: Send {
    /// An archive was opened.
    fn archive(&mut self, jar: &Arc<Jar>, directory: &Directory);
    /// A class was read, and its checksum is right. The bytes are reused afterwards.
    fn class(&mut self, place: Place<'_>, bytes: &[u8]);
    /// Something could not be read.
    fn problem(&mut self, problem: Problem);
}

/// Counters that another thread can watch during a scan.
#[derive(Debug, Default)]
pub struct Progress {
    /// Files to read.
    pub files: AtomicU64,
    /// Files opened so far.
    pub files_opened: AtomicU64,
    /// Classes read so far.
    pub classes: AtomicU64,
}
