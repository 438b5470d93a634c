//! A file to read.

use std::path::{Path, PathBuf};

use super::kind::Kind;

/// A file that was named, or an archive or a class found in a folder.
#[derive(Debug, Clone)]
pub struct InputFile {
    /// The path by which it was reached.
    pub path: PathBuf,
    /// The absolute path without symbolic links.
    pub real_path: PathBuf,
    /// How many names of `path` lie below the path that was named.
    pub(super) depth: usize,
}

impl InputFile {
    /// Whether the user named it, as opposed to a folder above it.
    pub(super) fn is_named(&self) -> bool {
        self.depth == 0
    }

    /// What its name promises.
    pub(super) fn kind(&self) -> Option<Kind> {
        Kind::of_name(bytes_of(&self.path))
    }
}

pub(super) fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}
