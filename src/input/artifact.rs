//! Works out `group:name:version[:classifier]` for an archive, or nothing where it would be a guess.
//!
//! The path comes first: each kind of cache has its own layout of folders, and the first that fits wins.
//! Failing that, the archive's only `pom.properties` serves, unless it seems to be a shaded library's.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path};

use bstr::ByteSlice;
use percent_encoding::percent_decode_str;

use super::directory::Directory;
use super::file::InputFile;
use super::kind::Kind;
use super::limits;

/// The artifact that a file's place in a Maven, Gradle, Ivy or Coursier cache names.
pub(super) fn from_layout(file: &InputFile) -> Option<String> {
    let climbs = file
        .path
        .components()
        .any(|name| name == Component::ParentDir);
    let given = if climbs {
        file.real_path.clone()
    } else {
        std::path::absolute(&file.path).ok()?
    };
    let artifact = from_path(&given, file.depth);
    if artifact.is_none() && given != file.real_path {
        return from_path(&file.real_path, 0);
    }
    artifact
}

/// The last `depth` names of `path` lie below a folder that the user named.
fn from_path(path: &Path, depth: usize) -> Option<String> {
    let names: Vec<&str> = path
        .iter()
        .map(|name| name.to_str().unwrap_or_default())
        .collect();
    gradle(&names)
        .or_else(|| maven(path, &names, depth))
        .or_else(|| ivy_local(path, &names))
        .or_else(|| ivy_cache(path, &names))
}

fn gradle(names: &[&str]) -> Option<String> {
    let [.., "files-2.1", group, name, version, _hash, file] = names else {
        return None;
    };
    Some(coordinates(
        group,
        name,
        version,
        classifier(file, name, version).unwrap_or_default(),
    ))
}

/// Ivy files an artifact in a folder named for its type.
fn is_ivy_type(folder: &str) -> bool {
    [
        "jars",
        "bundles",
        "wars",
        "aars",
        "zips",
        "srcs",
        "docs",
        "test-jars",
        "maven-plugins",
        "orbits",
    ]
    .contains(&folder)
}

/// Whether these folders lead to `area` of `.ivy2`, or of Spark's `.ivy2.5.2`.
fn is_in_ivy_home(folders: &[&str], area: &str) -> bool {
    folders
        .windows(2)
        .any(|pair| pair[0].starts_with(".ivy2") && pair[1] == area)
}

/// `group/name/version/jars/name.jar`. An sbt plugin has `scala_2.12/sbt_1.0` before the version.
fn ivy_local(path: &Path, names: &[&str]) -> Option<String> {
    let [folders @ .., version, kind, file] = names else {
        return None;
    };
    if !is_ivy_type(kind) {
        return None;
    }
    let folders = match folders {
        [before @ .., scala, sbt] if scala.starts_with("scala_") && sbt.starts_with("sbt_") => {
            before
        }
        _ => folders,
    };
    let [above @ .., group, name] = folders else {
        return None;
    };
    if !is_in_ivy_home(above, "local") && !path.ancestors().nth(2)?.join("ivys/ivy.xml").is_file() {
        return None;
    }
    let classifier = match after_name(file, name)? {
        "" => "",
        rest => classifier(file, name, version).or(rest.strip_prefix('-'))?,
    };
    Some(unescaped(&coordinates(group, name, version, classifier)))
}

/// `group/name/jars/name-version.jar`. Only `ivy-version.xml` shows where the version ends and a classifier starts.
fn ivy_cache(path: &Path, names: &[&str]) -> Option<String> {
    let [above @ .., group, name, kind, file] = names else {
        return None;
    };
    if !is_ivy_type(kind) {
        return None;
    }
    let versioned = after_name(file, name)?.strip_prefix('-')?;
    let module = path.ancestors().nth(2)?;
    let mut version = versioned;
    while !module.join(format!("ivy-{version}.xml")).is_file() {
        match version.rsplit_once('-') {
            Some((shorter, _)) => version = shorter,
            None if is_in_ivy_home(above, "cache") => {
                return Some(coordinates(group, name, versioned, ""));
            }
            None => return None,
        }
    }
    Some(coordinates(
        group,
        name,
        version,
        classifier(file, name, version)?,
    ))
}

/// Coursier's folders are parts of a URL, with `%2B` for `+`.
fn unescaped(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The layout does not show where the group starts, so something else has to.
fn maven(path: &Path, names: &[&str], depth: usize) -> Option<String> {
    let [folders @ .., name, version, file] = names else {
        return None;
    };
    let classifier = classifier(file, name, version)?;
    let home = folders
        .windows(2)
        .rposition(|pair| pair == [".m2", "repository"]);
    let below_home = home.map(|home| &folders[home + 2..]);
    let below_named_folder = || {
        let group = folders.get(names.len().checked_sub(depth)?..)?;
        if !is_top_level_domain(group.first()?) {
            return None;
        }
        Some(group.join("."))
    };
    let group = match below_home {
        // No prefix stands before this group, which saves reading a POM for most jars.
        Some(group @ [first, ..]) if is_top_level_domain(first) => group.join("."),
        _ => group_in_pom(
            &path.with_file_name(format!("{name}-{version}.pom")),
            folders,
        )
        .or_else(|| group_without_prefix(below_home?))
        .or_else(below_named_folder)?,
    };
    if group.is_empty() {
        return None;
    }
    Some(unescaped(&coordinates(&group, name, version, classifier)))
}

/// A split local repository puts `cached` or `installed`, and maybe more folders, before the group.
fn group_without_prefix(folders: &[&str]) -> Option<String> {
    let start = match folders {
        ["cached" | "installed", ..] => folders
            .iter()
            .position(|folder| is_top_level_domain(folder))?,
        _ => 0,
    };
    Some(folders[start..].join("."))
}

/// The longest group that the POM mentions and that the folders spell. Its own may be inherited.
fn group_in_pom(pom: &Path, folders: &[&str]) -> Option<String> {
    if !pom.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    File::open(pom)
        .ok()?
        .take(limits::METADATA_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    String::from_utf8_lossy(&bytes)
        .split("<groupId>")
        .skip(1)
        .filter_map(|rest| rest.split_once('<'))
        .map(|(group, _)| group.trim())
        .filter(|group| folders.ends_with(&group.split('.').collect::<Vec<_>>()))
        .max_by_key(|group| group.len())
        .map(str::to_owned)
}

fn is_top_level_domain(name: &str) -> bool {
    "com org net io edu gov biz info at ca ch de eu fr jp nl uk"
        .split(' ')
        .any(|domain| domain == name)
}

/// What stands between `name` and the extension in a file name.
fn after_name<'a>(file: &'a str, name: &str) -> Option<&'a str> {
    let (stem, _extension) = file.rsplit_once('.')?;
    stem.strip_prefix(name)
}

/// What follows `name-version` in a file name: empty if nothing does, `None` if it is named otherwise.
fn classifier<'a>(file: &'a str, name: &str, version: &str) -> Option<&'a str> {
    let versioned = after_name(file, name)?.strip_prefix('-')?;
    let after_timestamp = || {
        let stamped = versioned.strip_prefix(version.strip_suffix("SNAPSHOT")?)?;
        let build = stamped.get("20240101.120000".len()..)?.strip_prefix('-')?;
        Some(build.trim_start_matches(|letter: char| letter.is_ascii_digit()))
    };
    match versioned.strip_prefix(version).or_else(after_timestamp)? {
        "" => Some(""),
        rest => rest.strip_prefix('-'),
    }
}

pub(super) fn is_pom_properties(entry_name: &[u8]) -> bool {
    entry_name.ends_with(b"/pom.properties") && entry_name.starts_with(b"META-INF/maven/")
}

/// The artifact in the only `pom.properties` of the archive at `label`.
pub(super) fn from_properties(
    properties: &[u8],
    label: &str,
    directory: &Directory,
) -> Option<String> {
    let properties = String::from_utf8_lossy(properties);
    let group = property(&properties, "groupId")?;
    let name = property(&properties, "artifactId")?;
    let version = property(&properties, "version")?;
    let file = unescaped(label.rsplit(['/', '\\']).next()?);
    let file = file.as_str();
    // A jar that Maven did not build may hold the properties of one library shaded into it.
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let is_versioned = stem
        .as_bytes()
        .windows(3)
        .any(|part| matches!(part, [b'0'..=b'9', b'.', b'0'..=b'9']));
    let is_own = if is_versioned {
        stem.ends_with(version) || stem.contains(&format!("{version}-"))
    } else {
        stem == name || are_classes_of(group.rsplit('.').next()?, directory)
    };
    if !is_own {
        return None;
    }
    let classifier = classifier(file, name, version).unwrap_or_default();
    Some(coordinates(group, name, version, classifier))
}

fn property<'a>(properties: &'a str, key: &str) -> Option<&'a str> {
    for line in properties.trim_start_matches('\u{feff}').lines() {
        if let Some((name, value)) = line.split_once('=')
            && name.trim() == key
        {
            return Some(value.trim());
        }
    }
    None
}

/// Whether most classes have `owner` in their path, or all lie in one tree with nothing shaded into it.
fn are_classes_of(owner: &str, directory: &Directory) -> bool {
    let names = directory.entries.iter().map(|entry| directory.name(entry));
    let classes: Vec<&[u8]> = names
        .filter(|name| Kind::of_name(name) == Some(Kind::Class))
        .collect();
    let owned = classes
        .iter()
        .filter(|name| name.contains_str(owner))
        .count();
    if owned > 0 {
        return 2 * owned > classes.len();
    }
    classes
        .windows(2)
        .all(|pair| top_folders(pair[0]) == top_folders(pair[1]))
}

/// The first two folders above an entry, as in `org/example`.
fn top_folders(name: &[u8]) -> Option<&[u8]> {
    let end = memchr::memchr_iter(b'/', name).take(2).last()?;
    Some(&name[..end])
}

fn coordinates(group: &str, name: &str, version: &str, classifier: &str) -> String {
    let separator = if classifier.is_empty() { "" } else { ":" };
    format!("{group}:{name}:{version}{separator}{classifier}")
}
