//! The `--jit` option: finds and reads the JVM's files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::log_checks::{self, Need};
use super::{Context, Error};
use crate::input::Problem;
use crate::jit::{FileKind, Log, LogBuilder, Origin, Wanted};
use crate::record::Manifest;

const STDIN: &str = "-";

/// The JVM's own files.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Logs {
    /// A JIT log, JFR recording, code list or profile, or a folder of them; - is stdin; can be repeated
    #[arg(long, value_name = "FILE", required = true)]
    pub jit: Vec<PathBuf>,
}

/// What the files said.
#[derive(Default)]
pub(super) struct Logged {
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

impl Logs {
    /// Reads the files, and says what is wrong with those that lack what the command needs.
    pub(super) fn read(
        &self,
        context: &mut Context,
        wanted: Wanted,
        need: Need,
    ) -> Result<Logged, Error> {
        let mut logged = Logged::default();
        context.messages.examined.extend_from_slice(&self.jit);
        // By their real paths, so that neither naming a file twice nor the order of the options matters.
        let mut files = BTreeMap::new();
        let mut recorded_folders = BTreeMap::new();
        for root in &self.jit {
            let found = files_below(root);
            if found.is_empty() {
                context
                    .messages
                    .problems
                    .push(Problem::new(root.display(), "the folder has no files"));
            }
            for path in found {
                context.guard(if path == Path::new(STDIN) {
                    Path::new("/dev/stdin")
                } else {
                    &path
                })?;
                let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
                let is_recorded = *recorded_folders
                    .entry(real_path.with_file_name(""))
                    .or_insert_with_key(|folder| {
                        path != Path::new(STDIN) && is_from_record(folder)
                    });
                let origin = if is_recorded {
                    Origin::Record
                } else {
                    Origin::User
                };
                files.entry(real_path).or_insert(LogFile { path, origin });
            }
        }

        let mut builder = LogBuilder::new(wanted);
        for LogFile { path, origin } in files.into_values() {
            let outcome = if origin == Origin::Record && path.ends_with(Manifest::FILE_NAME) {
                logged.add_manifest(&path, context).map_err(Into::into)
            } else if path == Path::new(STDIN) {
                builder.read(Path::new("stdin"), Origin::User, std::io::stdin().lock())
            } else {
                builder.read_file(&path, origin)
            };
            if let Err(error) = outcome {
                context
                    .messages
                    .problems
                    .push(Problem::new(path.display(), error));
            }
        }
        logged.log = builder.build();
        context.messages.has_read |= logged
            .log
            .files
            .iter()
            .any(|file| file.kind != FileKind::Unknown);
        let complaints = log_checks::check(need, &logged.log);
        context.messages.problems.extend(complaints.problems);
        context
            .messages
            .warnings
            .extend(complaints.warnings.iter().map(Problem::to_string));
        Ok(logged)
    }
}

impl Logged {
    fn add_manifest(&mut self, path: &Path, context: &mut Context) -> std::io::Result<()> {
        let Some(manifest) = Manifest::read(&path.with_file_name(""))? else {
            return Ok(());
        };
        let (present, gone): (Vec<_>, Vec<_>) = manifest
            .class_path_from_here()
            .iter()
            .cloned()
            .partition(|entry| entry.exists());
        self.class_path.extend(present);
        if !gone.is_empty() {
            let names = crate::report::text::abridged(
                gone.iter().map(|entry| entry.display().to_string()),
                3,
            );
            context.messages.warnings.push(format!(
                "the recorded class path is not all here; name these jars where they are: {names}"
            ));
        }
        self.has_failed |= manifest.failure.is_some();
        context.messages.problems.extend(
            manifest
                .failure
                .map(|failure| Problem::new(&manifest.program, failure)),
        );
        context.messages.warnings.extend(manifest.notes);
        self.program.get_or_insert(manifest.program);
        Ok(())
    }

    /// The jars that were named, and then those that were recorded.
    pub fn jars(&self, mut named: Vec<PathBuf>) -> Vec<PathBuf> {
        named.extend_from_slice(&self.class_path);
        named
    }
}

/// A manifest that cannot be read counts, so that reading it says why.
fn is_from_record(folder: &Path) -> bool {
    !matches!(Manifest::read(folder), Ok(None))
}

/// `root` itself if it is no folder. A path that cannot be listed is kept, so that reading it says why.
fn files_below(root: &Path) -> Vec<PathBuf> {
    if !root.is_dir() || root == Path::new(STDIN) {
        return vec![root.to_owned()];
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => files.push(error.path().unwrap_or(root).to_owned()),
        }
    }
    files
}
