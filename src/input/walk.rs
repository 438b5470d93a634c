//! Finds the files to read, each once.
//!
//! The paths that were named are taken in turn, and each folder is listed level by level. A symbolic link
//! is not followed where it is met: it joins the end of the queue, so a file keeps its own name where it
//! has one. Files and folders are known by their real paths, which rules out duplicates and loops.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;
use std::{fs, io};

use foldhash::HashSet;

use super::exclude::Exclude;
use super::fault::Fault;
use super::file::{InputFile, bytes_of};
use super::listing::{self, Listed};
use super::problem::Problem;
use super::{jdk, kind};

/// The files at and below `paths`, in a fixed order, and the paths that could not be listed.
pub fn find(paths: &[PathBuf], exclude: &Exclude) -> (Vec<InputFile>, Vec<Problem>) {
    let mut walk = Walk {
        exclude,
        links: VecDeque::new(),
        seen: HashSet::default(),
        files: Vec::new(),
        problems: Vec::new(),
    };
    for path in paths {
        walk.follow(path.clone(), 0);
    }
    while let Some(link) = walk.links.pop_front() {
        walk.follow(link.path, link.depth);
    }
    (walk.files, walk.problems)
}

struct Walk<'a> {
    exclude: &'a Exclude,
    /// The symbolic links that are still to follow.
    links: VecDeque<InputFile>,
    /// The real paths of the files and folders so far.
    seen: HashSet<OsString>,
    files: Vec<InputFile>,
    problems: Vec<Problem>,
}

impl Walk<'_> {
    /// Takes whatever a named path or a link leads to.
    fn follow(&mut self, path: PathBuf, depth: usize) {
        // A pipe has no real path, and is read all the same.
        let real_path = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let found = InputFile {
            path,
            real_path,
            depth,
        };
        if self.is_excluded(&found) {
            return;
        }
        match fs::metadata(&found.path) {
            Ok(metadata) if metadata.is_dir() => self.add_tree(found),
            Ok(metadata) => {
                if found.is_named()
                    || found.kind().is_some()
                    || jdk::is_image_path(&found.real_path)
                {
                    self.add_file(found, metadata.is_file());
                }
            }
            Err(error) => {
                if must_exist(&found) || error.kind() == io::ErrorKind::PermissionDenied {
                    self.problems
                        .push(Problem::new(found.path.display(), error));
                }
            }
        }
    }

    fn is_excluded(&self, found: &InputFile) -> bool {
        // A file from `find` or a shell glob is left out with its folder, as it would be in a walk.
        let is_in_excluded_folder = found.is_named()
            && found
                .path
                .ancestors()
                .any(|folder| self.exclude.file(folder))
            && !found.path.is_dir();
        is_in_excluded_folder || self.exclude.either(&found.path, &found.real_path)
    }

    fn add_tree(&mut self, root: InputFile) {
        if !self.is_new(&root) {
            return;
        }
        let mut folders = vec![root];
        while !folders.is_empty() {
            let listed = listing::list(&folders, self.exclude, &self.seen);
            folders.clear();
            for item in listed {
                match item {
                    Listed::File(file) => self.add_file(file, true),
                    Listed::Special(file) => self.add_file(file, false),
                    Listed::Link(link) => self.links.push_back(link),
                    Listed::Folder(folder) => {
                        self.seen.insert(folder.real_path.into());
                    }
                    Listed::UnlistedFolder(folder) => {
                        self.seen.insert(folder.real_path.clone().into());
                        folders.push(folder);
                    }
                    Listed::Problem(problem) => self.problems.push(problem),
                }
            }
        }
    }

    fn add_file(&mut self, file: InputFile, is_regular: bool) {
        if !self.is_new(&file) {
            return;
        }
        // Opening a pipe that nobody named could block for ever.
        if is_regular || file.is_named() {
            self.files.push(file);
        } else {
            self.problems
                .push(Problem::new(file.path.display(), Fault::NotRegular));
        }
    }

    /// Whether this is the first time that it is met.
    fn is_new(&mut self, found: &InputFile) -> bool {
        self.seen.insert(found.real_path.clone().into())
    }
}

/// A dead link matters only if its name promises classes. Debian's JDKs have a dead link `src.zip`
/// until the sources are installed.
fn must_exist(found: &InputFile) -> bool {
    found.is_named()
        || (found.kind().is_some() && !kind::has_shared_extension(bytes_of(&found.path)))
}
