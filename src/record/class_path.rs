//! Follows a class path as the JVM does: each jar is followed by those that its manifest names.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;
use percent_encoding::percent_decode_str;

use crate::input::read_entry;

/// Each entry that exists, once, in the order in which classes are looked for.
pub(super) fn expand(listed: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut waiting = listed;
    waiting.reverse();
    let mut entries = Vec::new();
    let mut seen = HashSet::new();
    while let Some(entry) = waiting.pop() {
        let Ok(real_path) = entry.canonicalize() else {
            continue;
        };
        if !seen.insert(real_path.clone()) {
            continue;
        }
        waiting.extend(named_by_manifest(&entry).into_iter().rev());
        // The folder that `..` leaves may be gone by the end of the run.
        let goes_up = entry.components().any(|name| name == Component::ParentDir);
        entries.push(if goes_up { real_path } else { entry });
    }
    entries
}

/// The `Class-Path` of a jar's manifest: URLs, relative to the jar's folder.
fn named_by_manifest(jar: &Path) -> Vec<PathBuf> {
    let manifest = read_entry(jar, b"META-INF/MANIFEST.MF").unwrap_or_default();
    // Long lines are folded after 72 bytes, even within a character.
    let unfolded = manifest.replace("\r\n", "\n").replace("\n ", "");
    let text = String::from_utf8_lossy(&unfolded);
    let main_section = text.lines().take_while(|line| !line.is_empty());
    let mut fields = main_section.filter_map(|line| line.split_once(':'));
    let Some((_, urls)) = fields.find(|(name, _)| name.eq_ignore_ascii_case("Class-Path")) else {
        return Vec::new();
    };
    let real_jar = if jar.is_symlink() {
        jar.canonicalize().unwrap_or_default()
    } else {
        jar.to_owned()
    };
    let folder = real_jar.with_file_name("");
    urls.split_whitespace()
        .map(|url| folder.join(path_of(url)))
        .collect()
}

fn path_of(url: &str) -> PathBuf {
    let encoded = url
        .strip_prefix("file://")
        .or(url.strip_prefix("file:"))
        .unwrap_or(url);
    let path = percent_decode_str(encoded).decode_utf8_lossy();
    match path.strip_prefix('/') {
        // As in `file:/C:/lib/a.jar`.
        Some(with_drive) if with_drive.get(1..3) == Some(":/") => with_drive.into(),
        _ => PathBuf::from(&*path),
    }
}
