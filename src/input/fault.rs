//! The causes of problems, in the words that users see.

use std::io;

use super::limits;

/// Why a file or an entry cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file changed while it was being read")]
    Changed,
    #[error("not a regular file")]
    NotRegular,
    #[error("{0}, not a jar or a class")]
    Foreign(&'static str),
    #[error("not a jar or a class: it has no zip directory")]
    NotZip,
    #[error("the archive is cut off: its zip directory is missing")]
    CutOff,
    #[error("two archives are joined end to end; the JVM reads only the last")]
    Joined,
    #[error("the zip directory is damaged: {0}")]
    Directory(String),
    #[error("this JDK image cannot be read: {0}")]
    Image(&'static str),
    #[error("this JDK image is cut off")]
    ImageCutOff,
    #[error("the entry's zip header is damaged")]
    EntryHeader,
    #[error("the entry overlaps another, or runs past the end of the archive")]
    Overlap,
    #[error("the entry is encrypted")]
    Encrypted,
    #[error("compression method {0} is not one that the JVM reads")]
    Compression(rawzip::CompressionMethod),
    #[error("the compressed data is damaged")]
    Deflate,
    #[error("the entry does not hold the {0} bytes that it declares")]
    Size(u64),
    #[error("CRC mismatch")]
    Crc,
    #[error("not enough memory for {0} bytes")]
    Memory(u64),
    #[error("larger than the limit of {} MiB for {what}", limit >> 20)]
    TooLarge { what: &'static str, limit: u64 },
    #[error("nested deeper than the limit of {} archives", limits::NESTING_DEPTH)]
    TooDeep,
    #[error(
        "{0} entries were not read: they pass the expansion limit of {ratio} times the file's size plus {base} MiB",
        ratio = limits::EXPANSION_RATIO,
        base = limits::EXPANSION_BASE >> 20
    )]
    Expansion(usize),
}
