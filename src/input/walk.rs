//! Finds the files to read, each once.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::fault::Fault;
use super::kind::{self, Kind};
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
    let mut walk = Walk {
        exclude,
        roots,
        seen: HashSet::default(),
        files: Vec::new(),
        problems: Vec::new(),
    };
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
        let is_in_excluded_folder = depth == 0
            && root.ancestors().any(|folder| self.exclude.file(folder))
            && !root.is_dir();
        if is_in_excluded_folder || self.exclude.either(root, &real_root) {
            return;
        }
        let found = InputFile {
            path: root.to_owned(),
            real_path: real_root,
            depth,
        };
        match fs::metadata(root) {
            Ok(metadata) if metadata.is_dir() => self.tree(found),
            Ok(_) if !is_wanted(root, depth) && !jdk::is_image_path(&found.real_path) => {}
            Ok(metadata) => self.file(found, metadata.is_file()),
            Err(error)
                if must_exist(root, depth)
                    || error.kind() == std::io::ErrorKind::PermissionDenied =>
            {
                self.problems.push(Problem::new(root.display(), error));
            }
            Err(_) => {} // A dead link that is not named like a jar or a class.
        }
    }

    /// Lists the folders of each level at once: for loose classes, listing is half of the work.
    fn tree(&mut self, root: InputFile) {
        let mut level = vec![root];
        while !level.is_empty() {
            level.retain(|folder| self.seen.insert(folder.real_path.clone().into()));
            let exclude = self.exclude;
            let listings: Vec<_> = std::mem::take(&mut level)
                .into_par_iter()
                .map(|folder| list(&folder, exclude))
                .collect();
            for entry in listings.into_iter().flatten() {
                match entry {
                    Ok((found, kind)) if kind.is_dir() => level.push(found),
                    Ok((found, kind)) if kind.is_symlink() => {
                        self.roots.push_back((found.path, found.depth))
                    }
                    Ok((found, kind)) => self.file(found, kind.is_file()),
                    Err(problem) => self.problems.push(problem),
                }
            }
        }
    }

    fn file(&mut self, file: InputFile, is_regular: bool) {
        if !self.seen.insert(file.real_path.clone().into()) {
            return;
        }
        // Opening a pipe that nobody named could block for ever.
        if is_regular || file.depth == 0 {
            self.files.push(file);
        } else {
            self.problems
                .push(Problem::new(file.path.display(), Fault::NotRegular));
        }
    }
}

/// The folders, links and wanted files in `folder`, by name.
fn list(folder: &InputFile, exclude: &Exclude) -> Vec<Result<(InputFile, fs::FileType), Problem>> {
    let (mut named, mut listed) = (Vec::new(), Vec::new());
    let mut read = || {
        fs::read_dir(&folder.path)?.try_for_each(|entry| {
            entry.map(|entry| named.push((entry.file_name(), entry.file_type())))
        })
    };
    listed.extend(
        read()
            .err()
            .map(|error| Err(Problem::new(folder.path.display(), error))),
    );
    named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    listed.extend(named.into_iter().filter_map(|(name, kind)| {
        let (depth, real_path) = (folder.depth + 1, || folder.real_path.join(&name));
        let kind = match kind {
            Ok(kind) => kind,
            Err(error) => return Some(Err(Problem::new(folder.path.join(&name).display(), error))),
        };
        let is_image = || name == "modules" && jdk::is_image_path(&real_path());
        let may_hold_classes =
            kind.is_dir() || kind.is_symlink() || is_wanted(name.as_ref(), depth) || is_image();
        if !may_hold_classes || jdk::repeats_image(&name, real_path) {
            return None;
        }
        let found = InputFile {
            path: folder.path.join(&name),
            real_path: real_path(),
            depth,
        };
        (!exclude.either(&found.path, &found.real_path)).then_some(Ok((found, kind)))
    }));
    listed
}

/// Debian's JDKs have a dead link `src.zip` until the sources are installed.
fn must_exist(path: &Path, depth: usize) -> bool {
    depth == 0
        || (is_wanted(path, depth)
            && !kind::has_shared_extension(path.as_os_str().as_encoded_bytes()))
}

fn is_wanted(path: &Path, depth: usize) -> bool {
    depth == 0 || Kind::of_name(path.as_os_str().as_encoded_bytes()).is_some()
}
