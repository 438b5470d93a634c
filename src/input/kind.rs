//! What a file is, by its name and by its first bytes.

use super::fault::Fault;
use super::limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Class,
    Archive,
}

const ARCHIVE_EXTENSIONS: [&[u8]; 5] = [b"jar", b"war", b"ear", b"aar", b"jmod"];

/// Distributions, resource adapters, services and plugins. Other programs use these extensions too.
const SHARED_EXTENSIONS: [&[u8]; 7] = [b"zip", b"rar", b"sar", b"har", b"nar", b"hpi", b"jpi"];

fn has_extension(name: &[u8], known: &[&[u8]]) -> bool {
    memchr::memrchr(b'.', name).is_some_and(|dot| {
        known
            .iter()
            .any(|known| name[dot + 1..].eq_ignore_ascii_case(known))
    })
}

/// Whether the name alone does not promise classes.
pub(super) fn has_shared_extension(name: &[u8]) -> bool {
    has_extension(name, &SHARED_EXTENSIONS)
}

pub(super) fn has_zip_extension(name: &[u8]) -> bool {
    has_extension(name, &[b"zip"])
}

/// A WinRAR file, an HTTP log or the like, which only shares its extension with a Java archive.
pub(super) fn is_namesake(name: &[u8], head: &[u8]) -> bool {
    has_shared_extension(name) && !may_start_archive(head)
}

impl Kind {
    /// What is worth opening in a folder or an archive. Obfuscators end class names in a slash.
    pub(super) fn of_name(name: &[u8]) -> Option<Self> {
        if has_extension(name, &[b"class", b"class/"]) {
            Some(Self::Class)
        } else if has_extension(name, &ARCHIVE_EXTENSIONS) || has_shared_extension(name) {
            Some(Self::Archive)
        } else {
            None
        }
    }

    /// Refuses a size that is too much to hold in memory.
    pub(super) fn admit(self, size: u64) -> Result<(), Fault> {
        let (what, limit) = match self {
            Self::Class => ("a class", limits::CLASS_BYTES),
            Self::Archive => ("an archive in memory", limits::NESTED_ARCHIVE_BYTES),
        };
        if size > limit {
            Err(Fault::TooLarge { what, limit })
        } else {
            Ok(())
        }
    }
}

/// How many bytes the tests below look at.
pub(super) const HEAD_LENGTH: u64 = 512;

pub(super) fn is_class(head: &[u8]) -> bool {
    head.starts_with(&[0xCA, 0xFE, 0xBA, 0xBE])
}

/// The `._name` files in which macOS keeps another file's metadata.
pub(super) fn is_apple_double(name: &[u8], head: &[u8]) -> bool {
    head.starts_with(&[0, 5, 0x16, 7])
        && name
            .rsplit(|&byte| byte == b'/' || byte == b'\\')
            .next()
            .is_some_and(|name| name.starts_with(b"._"))
}

/// A zip, a jmod, or a launch script that may have a zip behind it.
pub(super) fn may_start_archive(head: &[u8]) -> bool {
    [b"PK", b"JM", b"#!"]
        .iter()
        .any(|magic| head.starts_with(*magic))
}

pub(super) fn is_tar(head: &[u8]) -> bool {
    !may_start_archive(head) && head.get(257..262) == Some(b"ustar")
}

/// Names the things that failed downloads and checkouts leave in the place of a jar or a class.
pub(super) fn impostor(head: &[u8]) -> Option<Fault> {
    let text =
        String::from_utf8_lossy(&head[..head.len().min(HEAD_LENGTH as usize)]).to_ascii_lowercase();
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let what = if head.is_empty() {
        "an empty file"
    } else if text.starts_with("version https://git-lfs") {
        "a Git LFS pointer"
    } else if text.starts_with('<') && text.contains("html") {
        "an HTML page"
    } else if text.starts_with('<') {
        "an XML document"
    } else if head.starts_with(&[0x1F, 0x8B]) {
        "a gzip file"
    } else if is_tar(head) {
        "a tar archive"
    } else {
        return None;
    };
    Some(Fault::Foreign(what))
}
