//! From an entry's stored bytes to its checked contents.

use std::ops::Range;

use libdeflater::{DecompressionError, Decompressor};
use rawzip::CompressionMethod;

use super::directory::{Entry, Packing};
use super::fault::Fault;
use super::image;
use super::local_header::LocalHeader;
use super::source::room;

impl Entry {
    /// The bytes of the archive that can hold this entry's header and data.
    pub(super) fn span(&self) -> Range<u64> {
        let longest = self.stored.saturating_add(LocalHeader::MAX_LENGTH);
        self.offset..self.end.min(self.offset.saturating_add(longest))
    }

    /// The stored data, given the bytes of [`Self::span`].
    pub(super) fn data<'a>(&self, span: &'a [u8]) -> Result<&'a [u8], Fault> {
        let header_length = match self.packing {
            Packing::Image { .. } => 0,
            Packing::Zip { .. } if span.len() < LocalHeader::FIXED_LENGTH => {
                return Err(Fault::Overlap);
            }
            Packing::Zip { .. } => LocalHeader::parse(span).ok_or(Fault::EntryHeader)?.length(),
        };
        let length = usize::try_from(self.stored).map_err(|_| Fault::Overlap)?;
        span.get(header_length..)
            .and_then(|rest| rest.get(..length))
            .ok_or(Fault::Overlap)
    }
}

#[derive(Default)]
pub(super) struct Inflater(Decompressor);

impl Inflater {
    /// The contents of `entry`, whose stored form is `data`. `buffer` holds them if they are inflated.
    pub(super) fn contents<'a>(
        &mut self,
        entry: &Entry,
        data: &'a [u8],
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Fault> {
        let (contents, is_intact) = match entry.packing {
            Packing::Zip {
                encrypted: true, ..
            } => return Err(Fault::Encrypted),
            Packing::Zip { crc, method, .. } => {
                let contents = match method {
                    CompressionMethod::STORE => data,
                    CompressionMethod::DEFLATE => self.inflate(data, entry.inflated, buffer)?,
                    other => return Err(Fault::Compression(other)),
                };
                (contents, crc32fast::hash(contents) == crc)
            }
            Packing::Image {
                is_compressed: false,
            } => (data, true),
            Packing::Image {
                is_compressed: true,
            } => {
                let (stream, checksum) = image::zlib_stream(data)?;
                let contents = self.inflate(stream, entry.inflated, buffer)?;
                (contents, libdeflater::adler32(contents) == checksum)
            }
        };
        if contents.len() as u64 != entry.inflated {
            return Err(Fault::Size(entry.inflated));
        }
        if is_intact {
            Ok(contents)
        } else {
            Err(Fault::Crc)
        }
    }

    /// The declared size may be false, so the buffer grows towards it only as the data fills it.
    fn inflate<'a>(
        &mut self,
        data: &[u8],
        declared: u64,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Fault> {
        // libdeflate leaves its fast loop when the output is nearly full; spare room keeps it there.
        let most = declared + 512;
        let mut size = (8 * data.len()).max(buffer.len()).max(1 << 16) as u64;
        loop {
            size = size.min(most);
            match self.0.deflate_decompress(data, room(buffer, size)?) {
                Ok(length) => return Ok(&buffer[..length]),
                Err(DecompressionError::BadData) => return Err(Fault::Deflate),
                Err(DecompressionError::InsufficientSpace) if size == most => {
                    return Err(Fault::Size(declared));
                }
                Err(DecompressionError::InsufficientSpace) => size *= 4,
            }
        }
    }
}
