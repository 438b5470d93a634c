//! The entries that make a jar a signed one.

use super::directory::Directory;

/// What an entry is to a signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// `META-INF/MANIFEST.MF`, which has a digest of each entry.
    Manifest,
    /// `META-INF/*.SF`, which has digests of the manifest.
    Digests,
    /// `META-INF/*.RSA` and the like, which signs those.
    Block,
}

impl Part {
    pub(crate) fn of_name(name: &[u8]) -> Option<Self> {
        const FOLDER: &[u8] = b"META-INF/";
        let (folder, file) = name.split_at_checked(FOLDER.len())?;
        if !folder.eq_ignore_ascii_case(FOLDER) || file.contains(&b'/') {
            return None;
        }
        let file = file.to_ascii_uppercase();
        let has_block_extension = [".RSA", ".DSA", ".EC"]
            .iter()
            .any(|extension| file.ends_with(extension.as_bytes()));
        if file == b"MANIFEST.MF" {
            Some(Self::Manifest)
        } else if file.ends_with(b".SF") {
            Some(Self::Digests)
        } else if has_block_extension || file.starts_with(b"SIG-") {
            Some(Self::Block)
        } else {
            None
        }
    }
}

/// It takes both files: Spring Boot puts a lone `BOOT.SF` into jars that nobody has signed.
pub(crate) fn is_signed(directory: &Directory) -> bool {
    let has = |part| {
        let mut entries = directory.entries.iter();
        entries.any(|entry| Part::of_name(directory.name(entry)) == Some(part))
    };
    has(Part::Digests) && has(Part::Block)
}
