//! Finds a class's source file in the working tree, for annotations.

use std::path::{Path, PathBuf};

use crate::class::internal_name;
use crate::scan::ClassOrigin;

const USUAL_ROOTS: [&str; 5] = [
    "src/main/java",
    "src/main/kotlin",
    "src/main/scala",
    "src/main/groovy",
    "src",
];

/// The Maven or Gradle module that built this jar or class folder.
pub(super) fn module_of(output: &Path) -> Option<&Path> {
    output
        .ancestors()
        .find(|folder| folder.ends_with("target") || folder.ends_with("build"))?
        .parent()
}

/// The file's path below `roots`, or below a usual root of the module that built the jar. If it is in
/// neither, its path within its package tree.
pub(crate) fn source_path(class: &ClassOrigin, roots: &[PathBuf]) -> Option<String> {
    let source_file = class.source_file.as_deref()?;
    let in_package = match class.name.rsplit_once('.') {
        Some((package, _)) => format!("{}/{source_file}", internal_name(package)),
        None => source_file.to_owned(),
    };
    let mut roots = roots.to_vec();
    if let Some(module) = module_of(&class.root.jar.file) {
        roots.extend(USUAL_ROOTS.map(|root| module.join(root)));
    }
    for root in roots {
        let file = root.join(&in_package);
        if file.is_file() {
            return Some(path_from_here(&file));
        }
    }
    Some(in_package)
}

/// With forward slashes, and relative if the file is below the current folder.
fn path_from_here(file: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = file
        .strip_prefix(here)
        .or_else(|_| file.strip_prefix("."))
        .unwrap_or(file);
    relative
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
