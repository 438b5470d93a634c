//! How a command runs a scan, and what the scan leaves in its messages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::Context;
use super::error::Error;
use super::filters::Filters;
use super::inputs::Inputs;
use crate::input::{self, ClassNames, InputFile};
use crate::scan::{Operation, Scanned};

/// A list of more paths than this comes from a search, and not from a build.
const MOST_PATHS_FROM_BUILD: usize = 1000;

impl Context {
    /// Runs `operation` over the inputs, and keeps the problems.
    pub fn scan<O: Operation>(
        &mut self,
        inputs: &Inputs,
        operation: &O,
    ) -> Result<O::Tally, Error> {
        let paths = inputs.paths(self)?;
        self.scan_paths(&paths, &inputs.filters, operation)
    }

    pub(super) fn scan_paths<O: Operation>(
        &mut self,
        paths: &[PathBuf],
        filters: &Filters,
        operation: &O,
    ) -> Result<O::Tally, Error> {
        self.scan_named(paths, filters, ClassNames::Any, operation)
    }

    /// Reads only the class files that have these names.
    pub(super) fn scan_named<O: Operation>(
        &mut self,
        paths: &[PathBuf],
        filters: &Filters,
        names: ClassNames,
        operation: &O,
    ) -> Result<O::Tally, Error> {
        if !self.request.outputs.is_empty() {
            for path in paths {
                self.guard(path)?;
            }
        }
        let reads_every_class = matches!(names, ClassNames::Any);
        let mut scanner = filters.scanner()?;
        scanner.progress = Arc::clone(&self.request.progress);
        scanner.exclude.keep_only(names);

        // A command may scan the same paths again.
        if !self.messages.examined.ends_with(paths) {
            self.messages.examined.extend_from_slice(paths);
        }
        self.messages.narrowing = filters.to_string();

        let (files, problems) = input::find(paths, &scanner.exclude);
        for file in &files {
            self.guard_real(&file.path, &file.real_path)?;
        }
        self.messages.empty_folders = empty_folders(paths, filters, &files);

        let scanned = scanner.scan_files(&files, problems, operation);
        self.messages.has_read |= scanned.classes_found > 0;
        if scanned.classes_visited == 0 && reads_every_class {
            self.messages.warnings.push(why_no_class(&scanned, filters));
        }
        self.messages.problems.extend(scanned.problems);
        Ok(scanned.tally)
    }
}

/// The folders among `paths` that gave none of the `files`.
fn empty_folders(paths: &[PathBuf], filters: &Filters, files: &[InputFile]) -> Vec<PathBuf> {
    // Leaving out a whole folder on purpose is another matter.
    if !filters.exclude.is_empty() || paths.len() > MOST_PATHS_FROM_BUILD {
        return Vec::new();
    }
    paths
        .iter()
        .filter(|path| path.is_dir() && !holds_any(path, files))
        .cloned()
        .collect()
}

fn holds_any(folder: &Path, files: &[InputFile]) -> bool {
    let real_folder = folder.canonicalize().unwrap_or_default();
    files
        .iter()
        .any(|file| file.path.starts_with(folder) || file.real_path.starts_with(&real_folder))
}

fn why_no_class<T>(scanned: &Scanned<T>, filters: &Filters) -> String {
    let found = scanned.classes_found;
    if found > 0 {
        format!("no class was found in the chosen packages, among {found} classes")
    } else if !scanned.problems.is_empty() {
        "no class could be read".to_owned()
    } else if !filters.exclude.is_empty() {
        "no class files were found outside what --exclude leaves out".to_owned()
    } else {
        "no class files were found".to_owned()
    }
}
