use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};

/// Paths to leave out. A glob matches the end of a path, in whole names, on disk or in an archive.
#[derive(Debug, Clone, Default)]
pub struct Exclude(GlobSet);

impl Exclude {
    /// Fails on a malformed glob. `*` stays within one name, and `**` crosses folders.
    pub fn new(globs: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, globset::Error> {
        let build = |glob: &str| GlobBuilder::new(glob).literal_separator(true).build();
        let mut all: Vec<Glob> = Vec::new();
        for glob in globs {
            let glob = glob.as_ref().trim_start_matches("./").trim_end_matches('/');
            all.extend([build(glob)?, build(&format!("**/{glob}"))?]);
        }
        GlobSet::new(all).map(Self)
    }

    pub(super) fn file(&self, path: &Path) -> bool {
        self.0.is_match(path)
    }

    /// An absolute glob can only match the real path.
    pub(super) fn either(&self, path: &Path, real_path: &Path) -> bool {
        self.file(path) || self.file(real_path)
    }

    /// Whether the entry, or a folder above it in its archive, is left out.
    pub(super) fn entry(&self, archive: &str, name: &[u8]) -> bool {
        !self.0.is_empty() && {
            let path = format!("{archive}!/{}", String::from_utf8_lossy(name));
            Path::new(&path)
                .ancestors()
                .take_while(|part| part.as_os_str().len() > archive.len() + 1)
                .any(|part| self.file(part))
        }
    }
}
