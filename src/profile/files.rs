//! Finds and reads the JVM's files, and the manifests that `record` leaves beside them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::checks::{self, Complaints, Need};
use crate::input::Problem;
use crate::jit::{FileKind, Log, LogBuilder, Origin, Wanted};
use crate::record::Manifest;
use crate::report::text::abridged;

/// What the files said.
#[derive(Default)]
pub(crate) struct Logged {
    pub log: Log,
    /// The jars of the programs that `record` ran.
    pub class_path: Vec<PathBuf>,
    /// The name of the first such program.
    pub program: Option<String>,
    /// Whether one of them failed.
    pub has_failed: bool,
}

struct LogFile {
    path: PathBuf,
    origin: Origin,
}

/// The files to read.
#[derive(Default)]
pub(crate) struct LogFiles {
    /// By their real paths, so that neither naming a file twice nor the order of the options matters.
    files: BTreeMap<PathBuf, LogFile>,
    origin_of_folder: BTreeMap<PathBuf, Origin>,
}

impl LogFiles {
    pub(crate) fn add(&mut self, path: PathBuf) {
        let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
        let folder = self.origin_of_folder.entry(real_path.with_file_name(""));
        let origin = *folder.or_insert_with_key(|folder| {
            if !is_stdin(&path) && is_from_record(folder) {
                Origin::Record
            } else {
                Origin::User
            }
        });
        self.files
            .entry(real_path)
            .or_insert(LogFile { path, origin });
    }

    /// Reads the files, and complains of those that cannot be read or lack what is needed.
    pub(crate) fn read(self, wanted: Wanted, need: Need, complaints: &mut Complaints) -> Logged {
        let mut logged = Logged::default();
        let mut builder = LogBuilder::new(wanted);
        for LogFile { path, origin } in self.files.into_values() {
            let outcome = if origin == Origin::Record && path.ends_with(Manifest::FILE_NAME) {
                logged.add_manifest(&path, complaints).map_err(Into::into)
            } else if is_stdin(&path) {
                builder.read(Path::new("stdin"), Origin::User, io::stdin().lock())
            } else {
                builder.read_file(&path, origin)
            };
            if let Err(error) = outcome {
                complaints
                    .problems
                    .push(Problem::new(path.display(), error));
            }
        }
        logged.log = builder.build();
        checks::check(need, &logged.log, complaints);
        logged
    }
}

impl Logged {
    fn add_manifest(&mut self, path: &Path, complaints: &mut Complaints) -> io::Result<()> {
        const SHOWN: usize = 3;
        let Some(manifest) = Manifest::read(&path.with_file_name(""))? else {
            return Ok(());
        };
        let mut gone = Vec::new();
        for entry in manifest.class_path_from_here().iter() {
            if entry.exists() {
                self.class_path.push(entry.clone());
            } else {
                gone.push(entry.display().to_string());
            }
        }
        if !gone.is_empty() {
            let names = abridged(gone.into_iter(), SHOWN);
            complaints.warnings.push(format!(
                "the recorded class path is not all here; name these jars where they are: {names}"
            ));
        }
        if let Some(failure) = manifest.failure {
            self.has_failed = true;
            complaints
                .problems
                .push(Problem::new(&manifest.program, failure));
        }
        complaints.warnings.extend(manifest.notes);
        self.program.get_or_insert(manifest.program);
        Ok(())
    }

    /// Whether any file was of a known kind.
    pub(crate) fn has_read_any(&self) -> bool {
        self.log
            .files
            .iter()
            .any(|file| file.kind != FileKind::Unknown)
    }

    /// The jars that were named, and then those that were recorded.
    pub(crate) fn jars(&self, mut named: Vec<PathBuf>) -> Vec<PathBuf> {
        named.extend_from_slice(&self.class_path);
        named
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A manifest that cannot be read counts, so that reading it says why.
fn is_from_record(folder: &Path) -> bool {
    !matches!(Manifest::read(folder), Ok(None))
}

/// `root` itself if it is no folder. A path that cannot be listed is kept, so that reading it says why.
pub(crate) fn files_below(root: &Path) -> Vec<PathBuf> {
    if !root.is_dir() || is_stdin(root) {
        return vec![root.to_owned()];
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => files.push(error.path().unwrap_or(root).to_owned()),
        }
    }
    files
}
