//! Groups the versions of a library, which have many classes in common.

use super::InputFile;
use super::kind::Kind;

/// The directories of a family are in memory together.
const MOST_VERSIONS: usize = 16;

/// A jar's file name without its version.
pub(crate) fn library_name(file_name: &[u8]) -> &[u8] {
    &file_name[..file_name
        .windows(2)
        .position(|pair| matches!(pair, [b'-', b'0'..=b'9']))
        .unwrap_or(file_name.len())]
}

/// Every file once. Loose classes are grouped too, since one alone is too little work for a task.
pub(super) fn families(files: &[InputFile]) -> Vec<Vec<&InputFile>> {
    let (mut families, mut open) = (Vec::<Vec<_>>::new(), foldhash::HashMap::default());
    for file in files {
        let name = file.path.file_name().unwrap_or_default().as_encoded_bytes();
        let library = (Kind::of_name(name) != Some(Kind::Class)).then(|| library_name(name));
        let position = open.entry(library).or_insert(usize::MAX);
        match families
            .get_mut(*position)
            .filter(|family| family.len() < MOST_VERSIONS)
        {
            Some(family) => family.push(file),
            None => {
                *position = families.len();
                families.push(vec![file]);
            }
        }
    }
    families
}
