//! What holds classes.

use std::path::PathBuf;

/// An archive, or a folder of classes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jar {
    /// The path as it was given, with `!/` before the path of a nested archive.
    pub label: String,
    /// `group:name:version[:classifier]`, if known.
    pub artifact: Option<String>,
    /// The file or folder on disk. It tells apart paths that are not UTF-8 and so share a label.
    pub file: PathBuf,
    /// Whether it is an entry of another archive.
    pub is_nested: bool,
    /// The offsets of the entries that lead from the file to it. Names would not do: two entries can share one.
    pub(crate) nesting: Vec<u64>,
    /// The greatest obstacle in it or in an archive around it.
    pub(crate) obstacle: Option<Obstacle>,
}

/// What stands in the way of changing an archive's classes, from the least to the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    Signed,
    Damaged,
    Image,
}

impl Jar {
    /// The last name in its path.
    pub fn file_name(&self) -> &str {
        self.label.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The label of an entry or a folder within.
    pub fn label_of(&self, name: &[u8]) -> String {
        [&self.label, "!/", &String::from_utf8_lossy(name)].concat()
    }
}
