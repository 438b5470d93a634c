//! Writes the changed files over their originals, or all files into a folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::archive::write_archive;
use super::change::Change;
use super::copies::{Copies, Original};
use crate::input::{Problem, Zip};
use crate::replace::{create, replace};

/// By the path under which the scan read the file.
pub(crate) type Changes = BTreeMap<PathBuf, Change>;

/// A file that could not be written.
pub(crate) struct Failure {
    /// Its key in the [`Changes`], if it has one.
    pub changed_file: Option<PathBuf>,
    pub problem: Problem,
}

impl Failure {
    fn new(changed_file: Option<&Path>, path: &Path, cause: &io::Error) -> Self {
        Self {
            changed_file: changed_file.map(Path::to_owned),
            problem: Problem::new(path.display(), cause),
        }
    }
}

pub(crate) fn write_in_place(changes: &Changes) -> Vec<Failure> {
    let write = |(path, change): (&PathBuf, &Change)| {
        let error = replace(path, |out| write_changed(path, change, out)).err()?;
        Some(Failure::new(Some(path), path, &error))
    };
    changes.par_iter().filter_map(write).collect()
}

pub(crate) fn write_copies(copies: &Copies, changes: &Changes) -> Vec<Failure> {
    let mut failures = Vec::new();
    for folder in copies.folders.keys() {
        if let Err(error) = fs::create_dir_all(folder) {
            failures.push(Failure::new(None, folder, &error));
        }
    }
    // The scan reads a file that has several names under only one of them.
    let mut by_real_path = BTreeMap::new();
    for (path, change) in changes {
        match path.canonicalize() {
            Ok(real_path) => {
                by_real_path.insert(real_path, (path, change));
            }
            Err(error) => failures.push(Failure::new(Some(path), path, &error)),
        }
    }
    let write = |(target, original): (&PathBuf, &Original)| {
        let Some(&(scanned_path, change)) = by_real_path.get(&original.real_path) else {
            let error = copy_unchanged(&original.path, target).err()?;
            return Some(failed_copy(None, original, target, &error));
        };
        let error = copy_changed(&original.path, change, target).err()?;
        // The class path should be complete all the same.
        let error = copy_unchanged(&original.path, target)
            .err()
            .unwrap_or(error);
        Some(failed_copy(Some(scanned_path), original, target, &error))
    };
    failures.par_extend(copies.files.par_iter().filter_map(write));
    failures
}

fn failed_copy(
    changed_file: Option<&Path>,
    original: &Original,
    target: &Path,
    cause: &io::Error,
) -> Failure {
    let cause = io::Error::other(format!("in writing {}: {cause}", target.display()));
    Failure::new(changed_file, &original.path, &cause)
}

fn copy_unchanged(path: &Path, target: &Path) -> io::Result<()> {
    let mut original = File::open(path)?;
    let metadata = original.metadata()?;
    create(target, |mut file| {
        file.set_permissions(metadata.permissions())?;
        // Between two files, the kernel does the copying.
        io::copy(&mut original, &mut file)?;
        file.set_modified(metadata.modified()?)
    })
}

fn copy_changed(path: &Path, change: &Change, target: &Path) -> io::Result<()> {
    create(target, |file| {
        file.set_permissions(fs::metadata(path)?.permissions())?;
        let mut out = BufWriter::with_capacity(64 << 10, file);
        write_changed(path, change, &mut out)?;
        out.flush()
    })
}

fn write_changed(path: &Path, change: &Change, out: &mut dyn Write) -> io::Result<()> {
    match change {
        Change::Class(class) => {
            class.check_original(Some(crc32fast::hash(&fs::read(path)?)))?;
            out.write_all(&class.bytes()?)
        }
        Change::Archive(entries) => write_archive(&Zip::open(path)?, entries, out),
    }
}
