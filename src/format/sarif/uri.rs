//! Paths as SARIF spells them.

use std::path::{MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'$');

/// A path relative to the folder `here` if it lies within, and otherwise a `file:` URI.
pub(super) fn uri(path: &str, here: Option<&Path>) -> String {
    let path = Path::new(path);
    let path = here
        .and_then(|here| path.strip_prefix(here).ok())
        .unwrap_or(path);
    let slashed = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(&slashed, ESCAPED).to_string();
    if encoded.is_empty() {
        ".".to_owned()
    } else if !path.has_root() {
        encoded
    } else if encoded.starts_with('/') {
        format!("file://{encoded}")
    } else {
        // The colon of a Windows drive.
        format!("file:///{}", encoded.replacen("%3A", ":", 1))
    }
}
