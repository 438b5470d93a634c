//! A JDK ships some classes twice. A walk through one reads only the copy that the JVM runs.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::source::Source;
use super::{Directory, InputFile};

const IMAGE: &str = "lib/modules";

pub(super) fn is_image_path(path: &Path) -> bool {
    path.ends_with(IMAGE)
}

/// The same for an entry of an archive, such as a zipped JDK.
pub(super) fn is_image_entry(name: &[u8]) -> bool {
    name.strip_suffix(IMAGE.as_bytes())
        .is_some_and(|before| matches!(before, [] | [.., b'/']))
}

/// Whether a file or folder holds nothing but copies of the classes in the runtime image beside it.
pub(super) fn repeats_image(name: &OsStr, real_path: impl Fn() -> PathBuf) -> bool {
    let copy = [("jmods", 1), ("jrt-fs.jar", 2)]
        .into_iter()
        .find(|(copy, _)| name == *copy);
    copy.is_some_and(|(_, depth)| {
        real_path()
            .ancestors()
            .nth(depth)
            .is_some_and(|home| home.join(IMAGE).is_file())
    })
}

/// The entries of JDK 8's `tools.jar` that are hidden by those of `rt.jar`, if `file` is that jar.
pub(super) fn shadowed_entries(file: &InputFile) -> HashSet<Vec<u8>> {
    let names = || {
        let home = file
            .real_path
            .ancestors()
            .nth(2)
            .filter(|_| file.depth > 0 && file.real_path.ends_with("lib/tools.jar"))?;
        let directory = Directory::read(
            &Source::open(&home.join("jre/lib/rt.jar")).ok()?,
            &mut Vec::new(),
        )
        .ok()?;
        Some(
            directory
                .entries
                .iter()
                .map(|entry| directory.name(entry).to_vec())
                .collect(),
        )
    };
    names().unwrap_or_default()
}
