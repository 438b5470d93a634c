//! Reads any range of bytes, from a file or from memory.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rawzip::{FileReader, ReaderAt};

use super::fault::Fault;
use super::kind::Kind;
use super::limits;

/// The bytes of a file or a nested archive, shared by all threads.
///
/// Files are read, not mapped: a mapped file that shrinks kills the process.
pub(super) enum Source {
    File {
        file: FileReader,
        stamp: Stamp,
    },
    /// A file that is opened for each read.
    Closed {
        path: PathBuf,
        stamp: Stamp,
    },
    Memory(Vec<u8>),
}

/// Tells a file from another build at the same path.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
        }
    }
}

/// Up to this size, one read of the whole file beats several reads of its parts.
const SMALL_FILE_BYTES: u64 = 128 << 10;

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            let mut bytes = Vec::new();
            file.take(limits::NESTED_ARCHIVE_BYTES + 1)
                .read_to_end(&mut bytes)?;
            Kind::Archive.admit(bytes.len() as u64)?;
            return Ok(Self::Memory(bytes));
        }
        let source = Self::File {
            file: file.into(),
            stamp: Stamp::of(&metadata),
        };
        if source.len() > SMALL_FILE_BYTES {
            return Ok(source);
        }
        let mut bytes = Vec::new();
        source.read(0..source.len(), &mut bytes)?;
        Ok(Self::Memory(bytes))
    }

    /// Gives up the file's descriptor.
    pub(super) fn close(&mut self, path: &Path) {
        if let Self::File { stamp, .. } = *self {
            *self = Self::Closed {
                path: path.to_owned(),
                stamp,
            };
        }
    }

    pub(super) fn len(&self) -> u64 {
        match self {
            Self::File { stamp, .. } | Self::Closed { stamp, .. } => stamp.length,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// The part of `range` that lies within the source. `buffer` holds it if it has to be read.
    pub(super) fn read<'a>(
        &'a self,
        range: Range<u64>,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Fault> {
        let end = range.end.min(self.len());
        let start = range.start.min(end);
        if let Self::Memory(bytes) = self {
            return Ok(&bytes[start as usize..end as usize]);
        }
        let target = room(buffer, end - start)?;
        let whole = Tail {
            source: self,
            skipped: 0,
        };
        match whole.read_exact_at(target, start) {
            Ok(()) => Ok(target),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(Fault::Changed),
            Err(error) => Err(error.into()),
        }
    }
}

/// The first `length` bytes of `buffer`, which grows as needed and keeps its old contents.
pub(super) fn room(buffer: &mut Vec<u8>, length: u64) -> Result<&mut [u8], Fault> {
    let wanted = usize::try_from(length).map_err(|_| Fault::Memory(length))?;
    if wanted > buffer.len() {
        buffer
            .try_reserve_exact(wanted - buffer.len())
            .map_err(|_| Fault::Memory(length))?;
        buffer.resize(wanted, 0);
    }
    Ok(&mut buffer[..wanted])
}

/// A source without its first `skipped` bytes.
pub(super) struct Tail<'a> {
    pub source: &'a Source,
    pub skipped: u64,
}

impl ReaderAt for Tail<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let offset = offset.saturating_add(self.skipped).min(self.source.len());
        match self.source {
            Source::File { file, .. } => file.read_at(buffer, offset),
            Source::Closed { path, stamp } => {
                let file = File::open(path)?;
                if Stamp::of(&file.metadata()?) != *stamp {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                FileReader::from(file).read_at(buffer, offset)
            }
            Source::Memory(bytes) => bytes.read_at(buffer, offset),
        }
    }
}
