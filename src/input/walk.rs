//! Finds the files to read, each once.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::fault::Fault;
use super::kind::Kind;
use super::{Exclude, Problem, jdk};

/// A file that was named, or an archive or a class found in a folder.
#[derive(Debug, Clone)]
pub struct InputFile {
    /// The path by which it was reached.
    pub path: PathBuf,
    /// The absolute path without symbolic links.
    pub real_path: PathBuf,
    /// How many names of `path` lie below the path that was named.
    pub(super) depth: usize,
}

/// The files at and below `paths`, in a fixed order, and the paths that could not be listed.
pub fn find(paths: &[PathBuf], exclude: &Exclude) -> (Vec<InputFile>, Vec<Problem>) {
    let roots = paths.iter().map(|path| (path.clone(), 0)).collect();
    let mut walk = Walk { exclude, roots, seen: HashSet::new(), files: Vec::new(), problems: Vec::new() };
    while let Some((root, depth)) = walk.roots.pop_front() {
        walk.root(&root, depth);
    }
    (walk.files, walk.problems)
}

struct Walk<'a> {
    exclude: &'a Exclude,
    /// Links wait here until the real tree is done, so a file keeps its own name where it has one.
    roots: VecDeque<(PathBuf, usize)>,
    seen: HashSet<OsString>,
    files: Vec<InputFile>,
    problems: Vec<Problem>,
}

impl Walk<'_> {
    fn root(&mut self, root: &Path, depth: usize) {
        // A pipe has no real path, and is read all the same.
        let real_root = fs::canonicalize(root).unwrap_or_else(|_| root.to_owned());
        // A file from `find` or a shell glob is left out with its folder, as it would be in a walk.
        let is_in_excluded_folder =
            depth == 0 && root.ancestors().any(|folder| self.exclude.file(folder)) && !root.is_dir();
        if is_in_excluded_folder || self.exclude.either(root, &real_root) {
            return;
        }
        match fs::metadata(root) {
            Ok(metadata) if metadata.is_dir() => self.folder(root, &real_root, depth),
            Ok(metadata) => self.file(root.to_owned(), real_root, depth, metadata.is_file()),
            Err(error) if is_wanted(root, depth) || error.kind() == std::io::ErrorKind::PermissionDenied => {
                self.problems.push(Problem::new(root.display(), error));
            }
            Err(_) => {} // A dead link that is not named like a jar or a class.
        }
    }

    fn folder(&mut self, root: &Path, real_root: &Path, root_depth: usize) {
        let mut entries = WalkDir::new(root).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str())).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    self.problems.push(Problem::new(error.path().unwrap_or(root).display(), cause));
                    continue;
                }
            };
            let (path, kind, depth) = (entry.path(), entry.file_type(), root_depth + entry.depth());
            let real_path = || match path.strip_prefix(root) {
                Ok(below) if entry.depth() > 0 => real_root.join(below),
                _ => real_root.to_owned(),
            };
            if entry.depth() > 0 && jdk::repeats_image(entry.file_name(), real_path) {
                if kind.is_dir() {
                    entries.skip_current_dir();
                }
            } else if kind.is_dir() || entry.depth() == 0 {
                if self.exclude.either(path, &real_path()) || !self.seen.insert(real_path().into()) {
                    entries.skip_current_dir();
                }
            } else if kind.is_symlink() {
                self.roots.push_back((entry.into_path(), depth));
            } else if (is_wanted(path, depth) || entry.file_name() == "modules")
                && !self.exclude.either(path, &real_path())
            {
                let real_path = real_path();
                self.file(entry.into_path(), real_path, depth, kind.is_file());
            }
        }
    }

    fn file(&mut self, path: PathBuf, real_path: PathBuf, depth: usize, is_regular: bool) {
        if !(is_wanted(&path, depth) || jdk::is_image_path(&real_path)) || !self.seen.insert(real_path.clone().into()) {
            return;
        }
        // Opening a pipe that nobody named could block for ever.
        if is_regular || depth == 0 {
            self.files.push(InputFile { path, real_path, depth });
        } else {
            self.problems.push(Problem::new(path.display(), Fault::NotRegular));
        }
    }
}

fn is_wanted(path: &Path, depth: usize) -> bool {
    depth == 0 || Kind::of_name(path.as_os_str().as_encoded_bytes()).is_some()
}
