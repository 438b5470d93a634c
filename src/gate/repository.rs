//! Finds the repository's root, and the configuration on the way up to it.

use std::path::{Path, PathBuf};

const CONFIG: &str = "jarscan.toml";
const REPOSITORY_MARKS: [&str; 4] = [".git", ".hg", ".svn", ".jj"];
const BUILD_MARKS: [&str; 3] = ["pom.xml", "settings.gradle", "settings.gradle.kts"];

/// The root of the repository around `folder`. For sources without one, the outermost folder of the build.
pub(super) fn root(folder: &Path) -> Option<&Path> {
    let has_any =
        |folder: &Path, marks: &[&str]| marks.iter().any(|mark| folder.join(mark).exists());
    let repository = folder
        .ancestors()
        .find(|folder| has_any(folder, &REPOSITORY_MARKS));
    repository.or_else(|| {
        folder
            .ancestors()
            .filter(|folder| has_any(folder, &BUILD_MARKS))
            .last()
    })
}

/// The nearest `jarscan.toml`, as a path from the current folder.
pub(crate) fn find_config() -> Option<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let root = root(&here).unwrap_or(&here);
    let mut way_up = PathBuf::new();
    let folders = here
        .ancestors()
        .take_while(|folder| folder.starts_with(root));
    for _ in folders {
        let file = way_up.join(CONFIG);
        // A broken link is an error to report, not a reason to look further.
        if file.symlink_metadata().is_ok() {
            return Some(file);
        }
        way_up.push("..");
    }
    None
}
