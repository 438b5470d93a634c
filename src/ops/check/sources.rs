//! Finds a class's source file in the working tree, for annotations.

use std::path::{Path, PathBuf};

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
pub(super) fn source_path(class: &ClassOrigin, roots: &[PathBuf]) -> Option<String> {
    let package = class
        .name
        .rsplit_once('.')
        .map_or(String::new(), |(package, _)| {
            package.replace('.', "/") + "/"
        });
    let in_package = package + class.source_file.as_deref()?;
    let module = module_of(&class.home.jar.file);
    let usual = module
        .into_iter()
        .flat_map(|module| USUAL_ROOTS.map(|root| module.join(root)));
    let Some(file) = roots
        .iter()
        .cloned()
        .chain(usual)
        .map(|root| root.join(&in_package))
        .find(|file| file.is_file())
    else {
        return Some(in_package);
    };
    let here = std::env::current_dir().unwrap_or_default();
    let relative = file
        .strip_prefix(here)
        .or_else(|_| file.strip_prefix("."))
        .unwrap_or(&file);
    Some(
        relative
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"),
    )
}
