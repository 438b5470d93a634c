//! The new classes of a file, kept from the scan that made them until the file is written.

use std::collections::BTreeMap;
use std::io;

use libdeflater::{CompressionLvl, Compressor, Decompressor};

/// What is to become of a file, or of an entry.
pub(crate) enum Change {
    Class(NewClass),
    /// The changes to its entries, by their offsets.
    Archive(BTreeMap<u64, Change>),
}

impl Change {
    /// Puts `class` at the end of the `offsets` that lead through nested archives.
    pub(crate) fn insert(&mut self, offsets: &[u64], class: NewClass) {
        let Some((&offset, inner)) = offsets.split_first() else {
            *self = Self::Class(class);
            return;
        };
        if let Self::Archive(entries) = self {
            entries.entry(offset).or_default().insert(inner, class);
        }
    }
}

impl Default for Change {
    fn default() -> Self {
        Self::Archive(BTreeMap::new())
    }
}

/// A class that waits to be written. It is deflated, as most will be stored so and all take less memory.
pub(crate) struct NewClass {
    original_crc: u32,
    pub(super) crc: u32,
    pub(super) length: usize,
    pub(super) deflated: Vec<u8>,
}

impl NewClass {
    pub(crate) fn new(original: &[u8], bytes: &[u8], deflater: &mut Deflater) -> io::Result<Self> {
        Ok(Self {
            original_crc: crc32fast::hash(original),
            crc: crc32fast::hash(bytes),
            length: bytes.len(),
            deflated: deflater.deflate(bytes)?,
        })
    }

    pub(super) fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.length];
        Decompressor::new()
            .deflate_decompress(&self.deflated, &mut bytes)
            .map_err(io::Error::other)?;
        Ok(bytes)
    }

    /// Fails unless `crc` is that of the class that this one was made from. A build may have run since the scan.
    pub(super) fn check_original(&self, crc: Option<u32>) -> io::Result<()> {
        if crc == Some(self.original_crc) {
            Ok(())
        } else {
            Err(changed_meanwhile())
        }
    }
}

pub(super) fn changed_meanwhile() -> io::Error {
    io::Error::other("the file changed while it was being read")
}

pub(crate) struct Deflater(Compressor);

impl Default for Deflater {
    fn default() -> Self {
        // `CompressionLvl::fastest` may mean no compression at all.
        Self(Compressor::new(CompressionLvl::new(1).unwrap_or_default()))
    }
}

impl Deflater {
    pub(super) fn deflate(&mut self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut deflated = vec![0; self.0.deflate_compress_bound(bytes.len())];
        let length = self
            .0
            .deflate_compress(bytes, &mut deflated)
            .map_err(io::Error::other)?;
        // Shrinking in place would leave the heap full of holes.
        Ok(deflated[..length].to_vec())
    }
}
