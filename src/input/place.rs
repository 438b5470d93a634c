//! Where a class was found.

use std::fmt;
use std::sync::Arc;

use super::file::InputFile;
use super::jar::Jar;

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
