//! Text files as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Drops a byte-order mark and transcodes UTF-16. All other bytes pass through unchanged.
pub(crate) fn utf8(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

/// The same, and what is then not UTF-8 becomes U+FFFD.
pub(crate) fn lossy_utf8(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .build(source)
}

/// Far above any configuration, baseline or list of paths.
const TEXT_FILE_BYTES: u64 = 1 << 30;

/// All of a text file's bytes, as [`utf8`] gives them.
pub(crate) fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    utf8(source)
        .take(TEXT_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > TEXT_FILE_BYTES {
        return Err(io::Error::other(
            "larger than the limit of 1 GiB for a text file",
        ));
    }
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let bytes = read_all(File::open(path)?)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
