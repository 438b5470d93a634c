//! The bytes of a JFR file, as far as both reading and recording need them.
//!
//! A file is a series of chunks. A chunk is a header and a series of events, each led by its size
//! and its type. Two types are special: the metadata describes the others, and checkpoints hold
//! constants such as stack traces, each with the distance to the checkpoint before.

pub(crate) const MAGIC: &[u8] = b"FLR\0";
pub(crate) const HEADER_LENGTH: usize = 68;

const SIZE_AT: usize = 8;
const LAST_CHECKPOINT_AT: usize = 16;
const METADATA_AT: usize = 24;
const STATE_AT: usize = 64;
const FLAGS_AT: usize = 67;

/// The type of the event that describes the others.
pub(crate) const METADATA: u64 = 0;
/// The type of the events that hold constants.
pub(crate) const CHECKPOINT: u64 = 1;

/// The most bytes that a number takes. Any number can be written at this length.
pub(crate) const FULL_NUMBER: usize = 9;

/// The header of a chunk. Offsets count from its start, and are 0 for what is not written yet.
pub(crate) struct Header {
    pub size: u64,
    pub last_checkpoint: u64,
    pub metadata: u64,
    /// The JVM was still writing the chunk. The size is then that of its last flush.
    pub is_unfinished: bool,
    pub has_compressed_numbers: bool,
}

impl Header {
    /// `None` if `chunk` is too short to have one.
    pub(crate) fn parse(chunk: &[u8]) -> Option<Self> {
        let bytes = chunk.first_chunk::<HEADER_LENGTH>()?;
        let field = |at: usize| Some(u64::from_be_bytes(*bytes[at..].first_chunk()?));
        Some(Self {
            size: field(SIZE_AT)?,
            last_checkpoint: field(LAST_CHECKPOINT_AT)?,
            metadata: field(METADATA_AT)?,
            is_unfinished: bytes[STATE_AT] != 0,
            has_compressed_numbers: bytes[FLAGS_AT] & 1 == 1,
        })
    }
}

/// Makes the header that `chunk` starts with fit its new content, and marks it as finished.
pub(crate) fn finish_chunk(chunk: &mut [u8], last_checkpoint: usize, metadata: usize) {
    let fields = [
        (SIZE_AT, chunk.len()),
        (LAST_CHECKPOINT_AT, last_checkpoint),
        (METADATA_AT, metadata),
    ];
    for (at, value) in fields {
        chunk[at..at + 8].copy_from_slice(&(value as u64).to_be_bytes());
    }
    chunk[STATE_AT] = 0;
}

/// Takes a number off the front. A byte has seven bits of it, the lowest first; the ninth has eight.
#[inline]
pub(crate) fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..56).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    Some(number | u64::from(*bytes.split_off_first()?) << 56)
}

/// Writes a number in [`FULL_NUMBER`] bytes.
pub(crate) fn write_full_number(out: &mut Vec<u8>, number: u64) {
    for shift in (0..56).step_by(7) {
        out.push((number >> shift) as u8 | 0x80);
    }
    out.push((number >> 56) as u8);
}

#[cfg(test)]
mod tests {
    use super::{FULL_NUMBER, read_number, write_full_number};

    #[test]
    fn numbers_are_leb128_with_a_full_ninth_byte() {
        assert_eq!(read_number(&mut &[0xE5, 0x8E, 0x26][..]), Some(624_485));
        assert_eq!(read_number(&mut &[0xFF; 9][..]), Some(u64::MAX));
        assert_eq!(read_number(&mut &[0x80][..]), None);
        for number in [0, 128, 1 << 56, u64::MAX] {
            let mut bytes = Vec::new();
            write_full_number(&mut bytes, number);
            assert_eq!(bytes.len(), FULL_NUMBER);
            assert_eq!(read_number(&mut &bytes[..]), Some(number));
        }
    }
}
