//! Folders, archives and nested archives, turned into class bytes with their places.
//!
//! [`find`] lists the files, and [`read`] hands their classes to one [`Visitor`] for each thread.
//! Neither fails: what cannot be read becomes a [`Problem`].

mod archive;
mod artifact;
mod batch;
mod directory;
mod exclude;
mod family;
mod fault;
mod image;
mod inflate;
mod jdk;
mod kind;
pub mod limits;
mod plan;
mod read;
mod salvage;
mod source;
mod walk;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub(crate) use archive::read_entry;
pub use directory::{Directory, Entry};
pub(crate) use exclude::ClassNames;
pub use exclude::Exclude;
pub(crate) use family::library_name;
pub use read::read;
pub use walk::{InputFile, find};

/// An archive, or a folder of classes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jar {
    /// The path as it was given, with `!/` before the path of a nested archive.
    pub label: String,
    /// `group:name:version[:classifier]`, if known.
    pub artifact: Option<String>,
    /// The file or folder on disk. It tells apart paths that are not UTF-8 and so share a label.
    pub file: PathBuf,
    /// Whether it is an entry of another archive.
    pub is_nested: bool,
}

impl Jar {
    /// The last name in its path.
    pub fn file_name(&self) -> &str {
        self.label.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The label of an entry or a folder within.
    pub fn label_of(&self, name: &[u8]) -> String {
        [&self.label, "!/", &String::from_utf8_lossy(name)].concat()
    }
}

/// Where class bytes came from.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// A class file on disk.
    File(&'a InputFile),
    /// An entry of an archive, with its name and its offset.
    Entry(&'a Arc<Jar>, &'a [u8], u64),
}

impl Place<'_> {
    /// The name of the entry, or the path of the file.
    pub fn section(&self) -> String {
        match self {
            Self::File(_) => self.to_string(),
            Self::Entry(_, name, _) => String::from_utf8_lossy(name).into_owned(),
        }
    }

    /// Where the entry starts in its archive; 0 for a file.
    pub fn offset(&self) -> u64 {
        match self {
            Self::File(_) => 0,
            Self::Entry(_, _, offset) => *offset,
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) => file.path.display().fmt(f),
            Self::Entry(jar, name, _) => jar.label_of(name).fmt(f),
        }
    }
}

/// Something that could not be read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file or entry, such as `app.war!/lib/a.jar!/p/C.class`.
    pub location: String,
    /// What is wrong with it.
    pub cause: String,
}

impl Problem {
    /// A problem with `cause` at `location`.
    pub fn new(location: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self {
            location: location.to_string(),
            cause: cause.to_string(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.cause)
    }
}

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
