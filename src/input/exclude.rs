use std::path::Path;

use bstr::ByteSlice;
use globset::{Glob, GlobBuilder, GlobSet};

use super::kind::Kind;

/// Paths to leave out. A glob matches the end of a path, in whole names, on disk or in an archive.
#[derive(Debug, Clone, Default)]
pub struct Exclude {
    globs: GlobSet,
    class_name_part: String,
}

impl Exclude {
    /// Fails on a malformed glob. `*` stays within one name, and `**` crosses folders.
    pub fn new(globs: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, globset::Error> {
        let build = |glob: &str| GlobBuilder::new(glob).literal_separator(true).build();
        let mut all: Vec<Glob> = Vec::new();
        for glob in globs {
            let glob = glob.as_ref().trim_start_matches("./").trim_end_matches('/');
            all.extend([build(glob)?, build(&format!("**/{glob}"))?]);
        }
        GlobSet::new(all).map(|globs| Self { globs, class_name_part: String::new() })
    }

    /// Also leaves out the class entries of archives whose file names lack `part`.
    pub(crate) fn require_in_class_names(&mut self, part: &str) {
        part.clone_into(&mut self.class_name_part);
    }

    pub(super) fn file(&self, path: &Path) -> bool {
        self.globs.is_match(path)
    }

    /// An absolute glob can only match the real path.
    pub(super) fn either(&self, path: &Path, real_path: &Path) -> bool {
        self.file(path) || self.file(real_path)
    }

    /// Whether the entry, or a folder above it in its archive, is left out.
    pub(super) fn entry(&self, archive: &str, name: &[u8]) -> bool {
        let is_other_class = || Kind::of_name(name) == Some(Kind::Class) && !name.contains_str(&self.class_name_part);
        if !self.class_name_part.is_empty() && is_other_class() {
            return true;
        }
        !self.globs.is_empty() && {
            let path = format!("{archive}!/{}", String::from_utf8_lossy(name));
            Path::new(&path)
                .ancestors()
                .take_while(|part| part.as_os_str().len() > archive.len() + 1)
                .any(|part| self.file(part))
        }
    }
}
