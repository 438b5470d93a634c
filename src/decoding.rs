//! Text files as people save them.

use std::io::Read;

/// Drops a byte-order mark and transcodes UTF-16. All other bytes pass through unchanged.
pub(crate) fn utf8(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}
