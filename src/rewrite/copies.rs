//! Decides where in a folder the copy of each input goes, before anything is written.
//!
//! A scan lists only what may hold classes, and each file once. A class path needs every file under every name that it
//! has, so the folders are walked again here. Links are followed, and overwriting is judged by real paths.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use foldhash::HashSet;
use walkdir::WalkDir;

use crate::input::Problem;

/// Why the inputs cannot be copied into the folder.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Clash {
    #[error("{} and {} would both be copied to {}", first.display(), second.display(), target.display())]
    SameName {
        first: PathBuf,
        second: PathBuf,
        target: PathBuf,
    },
    #[error("{}: this is an input, so a copy cannot go there; --in-place changes the inputs", .0.display())]
    IsInput(PathBuf),
    #[error("{}: this is within the input {}, so copies cannot go there", folder.display(), input.display())]
    WithinInput { folder: PathBuf, input: PathBuf },
    #[error("{}: this is a file; --into takes a folder", .0.display())]
    NotFolder(PathBuf),
}

/// A file to copy.
pub(crate) struct Original {
    /// As it was reached.
    pub path: PathBuf,
    pub real_path: PathBuf,
}

#[derive(Default)]
pub(crate) struct Copies {
    /// By the path of the copy.
    pub files: BTreeMap<PathBuf, Original>,
    /// The folders to make, each with the first input that needs it.
    pub(super) folders: BTreeMap<PathBuf, PathBuf>,
    /// What could not be listed.
    pub problems: Vec<Problem>,
    /// The real paths of the folders among the inputs, and of those that links in them lead to.
    input_folders: BTreeSet<PathBuf>,
    /// The real paths of the files, and of the links that were named.
    input_files: HashSet<PathBuf>,
}

impl Copies {
    /// A file goes into `folder` under its name, and so does each thing in a folder.
    pub(crate) fn plan(inputs: &[PathBuf], folder: &Path) -> Result<Self, Clash> {
        if folder.exists() && !folder.is_dir() {
            return Err(Clash::NotFolder(folder.to_owned()));
        }
        let mut copies = Self::default();
        copies.folders.insert(folder.to_owned(), PathBuf::new());
        for input in inputs {
            // The scan reports an input that is missing.
            let Ok(real_path) = input.canonicalize() else {
                continue;
            };
            if real_path.is_dir() {
                copies.add_tree(input, real_path, folder)?;
            } else if let Some(name) = input.file_name() {
                copies.input_files.insert(real_location(input));
                let path = input.clone();
                copies.add_file(Original { path, real_path }, folder.join(name))?;
            }
        }
        copies.check()?;
        Ok(copies)
    }

    fn add_tree(&mut self, root: &Path, real_root: PathBuf, folder: &Path) -> Result<(), Clash> {
        self.input_folders.insert(real_root.clone());
        // The real paths of the folders that the walk is in, by depth.
        let mut real_folders = vec![real_root];
        let walk = WalkDir::new(root)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name();
        for entry in walk {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note_unlisted(&error, root);
                    continue;
                }
            };
            let path = root.join(entry.relative_path());
            let target = folder.join(entry.relative_path());
            real_folders.truncate(entry.depth());
            let mut real_path = real_folders[entry.depth() - 1].join(entry.file_name());
            if entry.path_is_symlink() {
                real_path = real_future_path(&real_path);
            }
            if entry.file_type().is_dir() {
                if entry.path_is_symlink() {
                    self.input_folders.insert(real_path.clone());
                }
                real_folders.push(real_path);
                self.folders.entry(target).or_insert(path);
            } else if entry.file_type().is_file() {
                self.add_file(Original { path, real_path }, target)?;
            }
        }
        Ok(())
    }

    /// A link that is dead, or leads back to a folder above it, has nothing to copy.
    fn note_unlisted(&mut self, error: &walkdir::Error, root: &Path) {
        if let Some(cause) = error.io_error()
            && cause.kind() != io::ErrorKind::NotFound
        {
            let path = error.path().unwrap_or(root);
            self.problems.push(Problem::new(path.display(), cause));
        }
    }

    fn add_file(&mut self, original: Original, target: PathBuf) -> Result<(), Clash> {
        if let Some(first) = self.files.get(&target)
            && first.real_path != original.real_path
        {
            return Err(Clash::SameName {
                first: first.path.clone(),
                second: original.path,
                target,
            });
        }
        self.input_files.insert(original.real_path.clone());
        self.files.insert(target, original);
        Ok(())
    }

    fn check(&self) -> Result<(), Clash> {
        let mut real_folders = BTreeMap::new();
        for (folder, needed_by) in &self.folders {
            if let Some(file) = self.files.get(folder) {
                return Err(Clash::SameName {
                    first: file.path.clone(),
                    second: needed_by.clone(),
                    target: folder.clone(),
                });
            }
            let real_folder = real_future_path(folder);
            let mut above = real_folder.ancestors();
            if let Some(input) = above.find(|path| self.input_folders.contains(*path)) {
                return Err(Clash::WithinInput {
                    folder: folder.clone(),
                    input: input.to_owned(),
                });
            }
            real_folders.insert(folder.as_path(), real_folder);
        }
        for target in self.files.keys() {
            let location = match target.parent().and_then(|parent| real_folders.get(parent)) {
                Some(real_folder) => real_folder.join(name_of(target)),
                None => real_location(target),
            };
            if self.input_files.contains(&location) {
                return Err(Clash::IsInput(target.clone()));
            }
        }
        Ok(())
    }
}

fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// Where a name is, even if it is that of a link.
pub(crate) fn real_location(path: &Path) -> PathBuf {
    real_future_path(path.parent().unwrap_or(path)).join(name_of(path))
}

/// The real path that `path` will have once its missing folders are made.
fn real_future_path(path: &Path) -> PathBuf {
    let mut real_path = fs::canonicalize(".").unwrap_or_default();
    for component in path.components() {
        real_path.push(component);
        if matches!(component, Component::Prefix(_)) {
            continue;
        }
        if let Ok(existing) = real_path.canonicalize() {
            real_path = existing;
        } else if let Some(Component::ParentDir) = real_path.components().next_back() {
            real_path.pop();
            real_path.pop();
        }
    }
    real_path
}
