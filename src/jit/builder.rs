//! The way from files to a [`Log`].

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::Error;
use super::file::{FileKind, FileSummary, Origin};
use super::log::Log;
use super::reading::{Reading, Wanted};
use super::{merge, read};

/// Reads files, and then makes one [`Log`] of them.
pub struct LogBuilder {
    reading: Reading,
}

impl LogBuilder {
    /// A builder that has read nothing.
    pub fn new(wanted: Wanted) -> Self {
        Self {
            reading: Reading::new(wanted),
        }
    }

    /// Adds the file at `path`, of whatever kind it is.
    pub fn read_file(&mut self, path: &Path, origin: Origin) -> Result<(), Error> {
        self.read(path, origin, File::open(path)?)
    }

    /// Adds what `source` holds, under the name `path`. It is streamed, so its size does not matter.
    pub fn read(
        &mut self,
        path: &Path,
        origin: Origin,
        mut source: impl Read,
    ) -> Result<(), Error> {
        self.reading.file = FileSummary {
            path: path.to_owned(),
            origin,
            ..FileSummary::default()
        };
        let outcome = read::any_kind(&mut self.reading, &mut source);
        self.reading.end_file();
        outcome?;
        match self.reading.files.last() {
            Some(file) if file.kind == FileKind::Unknown => Err(Error::UnknownKind),
            _ => Ok(()),
        }
    }

    /// Joins what the files say of each JVM.
    pub fn build(self) -> Log {
        merge::into_log(self.reading)
    }
}
