//! Lists the next levels below some folders, on all cores: for loose classes, listing is half of the work.
//!
//! Each folder gets a `walkdir` walk of its own. A walk stops after a few levels and hands back the folders
//! that it did not enter, so one large subtree cannot keep the other cores waiting. Walks go depth first
//! and by name, so a stable sort by depth gives the same order however many levels a walk took.

use std::ffi::OsString;

use foldhash::HashSet;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::exclude::Exclude;
use super::file::InputFile;
use super::jdk;
use super::kind::Kind;
use super::problem::Problem;

/// With fewer folders than this, a walk takes one level, which finds more of them to share out.
const MANY_FOLDERS: usize = 64;

/// How far a walk goes otherwise. It may hold a descriptor open for each level.
const LEVELS_AT_ONCE: usize = 3;

/// Something in a folder that may hold classes.
pub(super) enum Listed {
    File(InputFile),
    /// A pipe, a socket or a device.
    Special(InputFile),
    Link(InputFile),
    /// A folder whose contents are in the same list.
    Folder(InputFile),
    /// A folder whose contents are still to list.
    UnlistedFolder(InputFile),
    Problem(Problem),
}

impl Listed {
    fn depth(&self) -> usize {
        match self {
            Self::File(found)
            | Self::Special(found)
            | Self::Link(found)
            | Self::Folder(found)
            | Self::UnlistedFolder(found) => found.depth,
            Self::Problem(_) => 0,
        }
    }
}

/// What lies below `folders`, which are all of one depth: level by level, and by name. Folders whose
/// real paths are in `seen` are left out.
pub(super) fn list(
    folders: &[InputFile],
    exclude: &Exclude,
    seen: &HashSet<OsString>,
) -> Vec<Listed> {
    let levels = if folders.len() < MANY_FOLDERS {
        1
    } else {
        LEVELS_AT_ONCE
    };
    let mut listed: Vec<Listed> = folders
        .par_iter()
        .flat_map_iter(|folder| list_one(folder, levels, exclude, seen))
        .collect();
    listed.sort_by_key(Listed::depth);
    listed
}

fn list_one(
    folder: &InputFile,
    levels: usize,
    exclude: &Exclude,
    seen: &HashSet<OsString>,
) -> Vec<Listed> {
    let mut listed = Vec::new();
    let mut entries = WalkDir::new(&folder.path)
        .min_depth(1)
        .max_depth(levels)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                listed.push(Listed::Problem(problem(&error, folder)));
                continue;
            }
        };
        let file_type = entry.file_type();
        let will_enter = file_type.is_dir() && entry.depth() < levels;
        let Some(found) = wanted(&entry, folder, exclude, seen) else {
            if will_enter {
                entries.skip_current_dir();
            }
            continue;
        };
        let item = if will_enter {
            Listed::Folder(found)
        } else if file_type.is_dir() {
            Listed::UnlistedFolder(found)
        } else if file_type.is_symlink() {
            Listed::Link(found)
        } else if file_type.is_file() {
            Listed::File(found)
        } else {
            Listed::Special(found)
        };
        listed.push(item);
    }
    listed
}

/// An entry of the walk from `root`, unless it holds no classes or is to be left out.
fn wanted(
    entry: &DirEntry,
    root: &InputFile,
    exclude: &Exclude,
    seen: &HashSet<OsString>,
) -> Option<InputFile> {
    let name = entry.file_name();
    let file_type = entry.file_type();
    // No link lies between the two.
    let real_path = || root.real_path.join(entry.relative_path());
    let may_hold_classes = file_type.is_dir()
        || file_type.is_symlink()
        || Kind::of_name(name.as_encoded_bytes()).is_some()
        || (name == jdk::IMAGE_NAME && jdk::is_image_path(&real_path()));
    if !may_hold_classes {
        return None;
    }
    // `walkdir` tidies the end of its root, but reports show a path as it was given.
    let path = root.path.join(entry.relative_path());
    let real_path = real_path();
    let is_seen_folder = file_type.is_dir() && seen.contains(real_path.as_os_str());
    if is_seen_folder || jdk::repeats_image(name, &real_path) || exclude.either(&path, &real_path) {
        return None;
    }
    Some(InputFile {
        depth: root.depth + entry.depth(),
        path,
        real_path,
    })
}

fn problem(error: &walkdir::Error, root: &InputFile) -> Problem {
    let below = error
        .path()
        .and_then(|path| path.strip_prefix(&root.path).ok());
    let path = match below {
        Some(below) if below != "" => root.path.join(below),
        _ => root.path.clone(),
    };
    let location = path.display();
    match error.io_error() {
        Some(cause) => Problem::new(location, cause),
        None => Problem::new(location, error),
    }
}
