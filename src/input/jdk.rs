//! A JDK ships some classes twice. A walk through one reads only the copy that the JVM runs.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use super::directory::Directory;
use super::file::InputFile;
use super::source::Source;

const IMAGE: &str = "lib/modules";
pub(super) const IMAGE_NAME: &str = "modules";

pub(super) fn is_image_path(path: &Path) -> bool {
    path.ends_with(IMAGE)
}

/// The same for an entry of an archive, such as a zipped JDK.
pub(super) fn is_image_entry(name: &[u8]) -> bool {
    name.strip_suffix(IMAGE.as_bytes())
        .is_some_and(|before| matches!(before, [] | [.., b'/']))
}

/// Whether a file or folder holds nothing but copies of the classes in the runtime image beside it.
pub(super) fn repeats_image(name: &OsStr, real_path: &Path) -> bool {
    let home = if name == "jmods" {
        real_path.parent()
    } else if name == "jrt-fs.jar" {
        real_path.ancestors().nth(2)
    } else {
        None
    };
    home.is_some_and(|home| home.join(IMAGE).is_file())
}

/// The entries of JDK 8's `tools.jar` that are hidden by those of `rt.jar`, if `file` is that jar.
pub(super) fn shadowed_entries(file: &InputFile) -> HashSet<Vec<u8>> {
    if file.is_named() || !file.real_path.ends_with("lib/tools.jar") {
        return HashSet::new();
    }
    let Some(runtime) = runtime_beside(&file.real_path) else {
        return HashSet::new();
    };
    runtime
        .entries
        .iter()
        .map(|entry| runtime.name(entry).to_vec())
        .collect()
}

/// The directory of the `rt.jar` that belongs to this `tools.jar`.
fn runtime_beside(tools: &Path) -> Option<Directory> {
    let home = tools.ancestors().nth(2)?;
    let source = Source::open(&home.join("jre/lib/rt.jar")).ok()?;
    Directory::read(&source, &mut Vec::new()).ok()
}
