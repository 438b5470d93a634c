//! What a scan leaves out: paths by glob, and classes that a search does not need.

use std::path::Path;

use bstr::ByteSlice;
use globset::{Glob, GlobBuilder, GlobSet};

use super::kind::Kind;

/// Paths to leave out. A glob matches the end of a path, in whole names, on disk or in an archive.
#[derive(Debug, Clone, Default)]
pub struct Exclude {
    globs: GlobSet,
    class_names: ClassNames,
}

/// The file names of the classes that are worth inflating. The JVM loads only a class that is filed
/// under its own name, so a search for known classes needs no others.
#[derive(Debug, Clone, Default)]
pub(crate) enum ClassNames {
    #[default]
    Any,
    Containing(String),
    /// Without the package and the extension.
    Exactly(foldhash::HashSet<Vec<u8>>),
}

impl ClassNames {
    fn admit(&self, entry: &[u8]) -> bool {
        match self {
            Self::Any => true,
            // Such a name may be in any encoding.
            _ if !entry.is_ascii() => true,
            Self::Containing(part) => entry.contains_str(part),
            Self::Exactly(names) => {
                let stem = &entry[..memchr::memrchr(b'.', entry).unwrap_or(0)];
                let start = memchr::memrchr2(b'/', b'\\', stem).map_or(0, |slash| slash + 1);
                names.contains(&stem[start..])
            }
        }
    }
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
        GlobSet::new(all).map(|globs| Self {
            globs,
            class_names: ClassNames::Any,
        })
    }

    /// Also leaves out the class entries of archives that have other names.
    pub(crate) fn keep_only(&mut self, class_names: ClassNames) {
        self.class_names = class_names;
    }

    pub(super) fn file(&self, path: &Path) -> bool {
        // Matching takes the path apart first, even with no globs.
        !self.globs.is_empty() && self.globs.is_match(path)
    }

    /// An absolute glob can only match the real path.
    pub(super) fn either(&self, path: &Path, real_path: &Path) -> bool {
        self.file(path) || self.file(real_path)
    }

    /// Whether the entry, or a folder above it in its archive, is left out.
    pub(super) fn entry(&self, archive: &str, name: &[u8]) -> bool {
        if !self.class_names.admit(name) && Kind::of_name(name) == Some(Kind::Class) {
            return true;
        }
        if self.globs.is_empty() {
            return false;
        }
        let path = format!("{archive}!/{}", String::from_utf8_lossy(name));
        Path::new(&path)
            .ancestors()
            .take_while(|part| part.as_os_str().len() > archive.len() + 1)
            .any(|part| self.file(part))
    }
}
