//! Groups the versions of a library, which have many classes in common.

use super::file::InputFile;
use super::kind::Kind;

/// The directories of a group are in memory together.
const MOST_VERSIONS: usize = 16;

/// A jar's file name without its version.
pub(crate) fn library_name(file_name: &[u8]) -> &[u8] {
    let version_start = file_name
        .windows(2)
        .position(|pair| matches!(pair, [b'-', b'0'..=b'9']));
    &file_name[..version_start.unwrap_or(file_name.len())]
}

#[derive(PartialEq, Eq, Hash)]
enum Group<'a> {
    Library(&'a [u8]),
    /// These are grouped too, since one alone is too little work for a task.
    LooseClasses,
}

/// Every file once, together with other versions of the same library.
pub(super) fn library_versions(files: &[InputFile]) -> Vec<Vec<&InputFile>> {
    let mut groups: Vec<Vec<&InputFile>> = Vec::new();
    // The position of the group that is being filled.
    let mut open = foldhash::HashMap::<Group<'_>, usize>::default();
    for file in files {
        let name = file.path.file_name().unwrap_or_default().as_encoded_bytes();
        let group = match Kind::of_name(name) {
            Some(Kind::Class) => Group::LooseClasses,
            _ => Group::Library(library_name(name)),
        };
        match open.get(&group) {
            Some(&position) if groups[position].len() < MOST_VERSIONS => {
                groups[position].push(file)
            }
            _ => {
                open.insert(group, groups.len());
                groups.push(vec![file]);
            }
        }
    }
    groups
}
