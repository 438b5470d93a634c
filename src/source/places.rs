//! Where build tools and JDKs keep the sources of a jar or a class folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::input::Jar;

/// As deep as `build/classes/kotlin/jvm/main` lies in its module, with a multi-release folder to spare.
const OUTPUT_DEPTH: usize = 7;

/// The folders and archives that may hold the sources, the likeliest first. They need not exist.
pub(super) fn near(jar: &Jar) -> Vec<PathBuf> {
    let mut places = Vec::new();
    // A link, or a short relative path, hides what lies around the file.
    let real_path = fs::canonicalize(&jar.file).ok();
    for path in [&jar.file].into_iter().chain(&real_path) {
        if !jar.is_nested {
            places.extend(sources_jars(path).unwrap_or_default());
            places.extend(jdk_sources(path));
        }
        places.extend(module_folders(path).unwrap_or_default());
    }
    places
}

fn sources_jars(jar: &Path) -> Option<Vec<PathBuf>> {
    let mut name = jar.file_stem()?.to_owned();
    name.push("-sources.jar");
    let mut folders = vec![jar.parent()?.to_owned()];
    let above = jar.parent()?.parent();
    let is_in_gradle_cache = jar
        .ancestors()
        .nth(5)
        .is_some_and(|top| top.ends_with("files-2.1"));
    if is_in_gradle_cache && let Some(Ok(hashes)) = above.map(fs::read_dir) {
        folders.extend(hashes.flatten().map(|hash| hash.path()));
        folders[1..].sort();
    }
    // Ivy has a folder for each type of artifact.
    folders.extend(above.map(|module| module.join("srcs")));
    Some(folders.iter().map(|folder| folder.join(&name)).collect())
}

fn jdk_sources(file: &Path) -> Option<PathBuf> {
    let folder = file.parent()?;
    let (levels_up, archive) = if file.ends_with("lib/modules") || folder.ends_with("jmods") {
        (1, "lib/src.zip")
    } else if folder.ends_with("jre/lib") {
        (2, "src.zip")
    } else if file.ends_with("lib/tools.jar") {
        (1, "src.zip")
    } else {
        return None;
    };
    Some(folder.ancestors().nth(levels_up)?.join(archive))
}

/// For what Maven, sbt or Gradle has built.
fn module_folders(built: &Path) -> Option<Vec<PathBuf>> {
    let output = built
        .ancestors()
        .take(OUTPUT_DEPTH)
        .find(|folder| folder.ends_with("target") || folder.ends_with("build"))?;
    let module = output.parent()?;
    // The usual folders spare a search through `src`, which finds all other source sets.
    let written = ["src/main/java", "src/test/java", "src"];
    let generated = ["generated-sources", "generated-test-sources", "generated"];
    let mut folders = written.map(|folder| module.join(folder)).to_vec();
    folders.extend(generated.map(|folder| output.join(folder)));
    // sbt has them beside the classes of each version of Scala.
    folders.push(built.with_file_name("src_managed"));
    Some(folders)
}
