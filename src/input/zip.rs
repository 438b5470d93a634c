//! One sound zip archive, opened to be copied.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use rawzip::CompressionMethod;

use super::archive::Buffers;
use super::directory::{Directory, Entry, Packing};
use super::fault::Fault;
use super::kind::Kind;
use super::local_header::LocalHeader;
use super::source::Source;

/// Small enough to stay in the processor's cache between the read and the write.
const CHUNK_BYTES: u64 = 256 << 10;

pub(crate) struct Zip {
    source: Source,
    pub directory: Directory,
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        Self::other(fault)
    }
}

impl Entry {
    /// The checksum that a zip directory declares for it.
    pub(crate) fn crc(&self) -> Option<u32> {
        match self.packing {
            Packing::Zip { crc, .. } => Some(crc),
            Packing::Image { .. } => None,
        }
    }

    pub(crate) fn is_deflated(&self) -> bool {
        matches!(self.packing, Packing::Zip { method, .. } if method == CompressionMethod::DEFLATE)
    }
}

impl Zip {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Self::new(Source::open(path)?)
    }

    fn new(source: Source) -> io::Result<Self> {
        let directory = Directory::read(&source, &mut Vec::new())?;
        Ok(Self { source, directory })
    }

    /// The archive that `entry` holds.
    pub(crate) fn nested(&self, entry: &Entry) -> io::Result<Self> {
        Self::new(Source::Memory(self.contents(entry, Kind::Archive)?))
    }

    /// A source or a manifest, which in a signed jar grows with the entries. It may be as large as a class.
    pub(crate) fn text_file(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        self.contents(entry, Kind::Class)
    }

    fn contents(&self, entry: &Entry, limit_of: Kind) -> io::Result<Vec<u8>> {
        limit_of.admit(entry.inflated)?;
        Ok(Buffers::default().owned_contents(&self.source, entry)?)
    }

    /// The header in front of the entry's data, with its name and extra fields.
    pub(crate) fn local_header(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        let fixed = self.bytes(entry.offset..entry.offset + LocalHeader::FIXED_LENGTH as u64)?;
        let header = LocalHeader::parse(&fixed).ok_or(Fault::EntryHeader)?;
        self.bytes(entry.offset..entry.offset + header.length() as u64)
    }

    pub(crate) fn bytes(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        Ok(self.source.read(range, &mut Vec::new())?.to_vec())
    }

    pub(crate) fn copy(
        &self,
        range: Range<u64>,
        buffer: &mut Vec<u8>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut start = range.start;
        while start < range.end {
            let end = range.end.min(start + CHUNK_BYTES);
            out.write_all(self.source.read(start..end, buffer)?)?;
            start = end;
        }
        Ok(())
    }
}
