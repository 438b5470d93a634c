use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Command, Filters, Inputs};
use crate::input::{self, ClassNames, Problem, Progress};
use crate::record::Interrupt;
use crate::replace::{probe, real_path};
use crate::report::text::abridged;
use crate::report::{Chart, Report, Table};
use crate::scan::{Operation, Scanner};

/// A list of more paths than this comes from a search, and not from a build.
const NAMED_FOLDERS: usize = 1000;

/// Why a command gave no report at all.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    details: Vec<String>,
}

impl Error {
    /// An error with this message.
    pub fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            details: Vec::new(),
        }
    }

    /// An error about a file.
    pub fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }

    pub(super) fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }

    /// Lines to show below the message.
    pub fn details(&self) -> &[String] {
        &self.details
    }
}

/// What a command runs in.
#[derive(Debug, Default)]
pub struct Context {
    /// What was asked.
    pub request: Request,
    /// What there is to say.
    pub messages: Messages,
}

/// What a command is asked for besides its own options.
#[derive(Debug, Default)]
pub struct Request {
    /// The only table to report.
    pub table: Option<String>,
    /// The columns to keep in the first table; all, if empty.
    pub columns: Vec<String>,
    /// How many rows to keep in the first table.
    pub top: Option<usize>,
    /// The real paths of the files that will be written. They are refused as inputs.
    pub outputs: Vec<PathBuf>,
    /// Whether the report goes to stdout for a program to read, so that nothing else may.
    pub report_needs_stdout: bool,
    /// Ctrl-C, for a recording.
    pub interrupt: Interrupt,
    /// Counters for another thread to watch.
    pub progress: Arc<Progress>,
}

/// What a command has to say besides its report.
#[derive(Debug, Default)]
pub struct Messages {
    /// What could not be read. The report is complete only if this stays empty.
    pub problems: Vec<Problem>,
    /// What the user should know, though nothing failed.
    pub warnings: Vec<String>,
    /// What was done or chosen, for the log of a build. A terminal has it in the summary.
    pub notes: Vec<String>,
    /// Why a gate failed.
    pub failure: Option<String>,
    /// The paths that were examined, as they were given.
    pub examined: Vec<PathBuf>,
    /// The filters that were applied, in words.
    pub narrowing: String,
    /// The folders among the inputs that hold nothing to scan.
    pub empty_folders: Vec<PathBuf>,
    /// Whether any input could be read.
    pub has_read: bool,
}

impl Context {
    /// Runs `command`, adds the `problems` table, and narrows the report to what was asked for.
    pub fn run(&mut self, command: &dyn Command) -> Result<Report, Error> {
        // A mistyped table or column should not show only after a long scan.
        if self.request.table.is_some() || !self.request.columns.is_empty() {
            let empty = command.empty_report();
            if !empty.tables.is_empty() {
                self.finish(empty)?; // TEMPORARY: the condition goes with the default of empty_report.
            }
        }
        let report = command.run(self)?;
        self.finish(report)
    }

    fn finish(&self, mut report: Report) -> Result<Report, Error> {
        report.subject = self.subject();
        if !self.messages.problems.is_empty() {
            report = report.count(self.messages.problems.len() as u64, "problems");
        }
        report.tables.push(
            Table::of("problems", self.messages.problems.clone())
                .path("location", |problem| (&problem.location).into())
                .sentence("cause", |problem| (&problem.cause).into())
                .build(),
        );
        if self.request.table.is_some()
            || !self.request.columns.is_empty()
            || self.request.top.is_some()
        {
            report.digest.clear();
        }
        if let Some(name) = &self.request.table {
            report.keep_table(name).map_err(Error::new)?;
        }
        if let Some(first) = report.tables.first_mut() {
            if let Some(top) = self.request.top.filter(|&top| top < first.rows()) {
                first.truncate(top);
                report.subject += &format!("; only the first {top} rows of {}", first.name());
                // A picture of the first rows would pass for one of them all.
                report
                    .charts
                    .retain(|chart| !matches!(chart, Chart::Treemap(_)));
            }
            if !self.request.columns.is_empty() {
                first
                    .keep_columns(&self.request.columns)
                    .map_err(Error::new)?;
            }
        }
        Ok(report)
    }

    fn subject(&self) -> String {
        const NAMED: usize = 3;
        abridged(
            self.messages
                .examined
                .iter()
                .map(|path| path.display().to_string()),
            NAMED,
        ) + &self.messages.narrowing
    }

    /// How many rows of a command's first table, `name`, will be shown.
    pub(super) fn rows_wanted(&self, name: &str) -> Option<usize> {
        if self
            .request
            .table
            .as_deref()
            .is_none_or(|table| table.trim() == name)
        {
            self.request.top
        } else {
            Some(0)
        }
    }

    /// Fails if reading `path` would mean that the report overwrites an input.
    pub(super) fn guard(&self, path: &Path) -> Result<(), Error> {
        self.guard_real(path, &real_path(path).unwrap_or_default())
    }

    /// Reads a text file that people edit.
    pub(super) fn read_text(&self, path: &Path) -> Result<String, Error> {
        self.guard(path)?;
        crate::decoding::read_text(path).map_err(|error| Error::at(path, error))
    }

    fn guard_real(&self, path: &Path, real_path: &Path) -> Result<(), Error> {
        if self
            .request
            .outputs
            .iter()
            .any(|output| output == real_path)
        {
            return Err(Error::at(
                path,
                "this is an input, so the output cannot go there",
            ));
        }
        Ok(())
    }

    /// Announces a file that the command will write besides its report.
    pub(super) fn reserve_output(&mut self, path: &Path) -> Result<(), Error> {
        let real_path = probe(path)
            .and_then(|()| real_path(path))
            .map_err(|error| Error::at(path, error))?;
        if self.request.outputs.contains(&real_path) {
            return Err(Error::at(path, "two outputs cannot go to one file"));
        }
        self.request.outputs.push(real_path);
        Ok(())
    }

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
            paths.iter().try_for_each(|path| self.guard(path))?;
        }
        let mut scanner = Scanner {
            progress: Arc::clone(&self.request.progress),
            ..filters.scanner()?
        };
        let is_whole = matches!(names, ClassNames::Any);
        scanner.exclude.keep_only(names);
        if !self.messages.examined.ends_with(paths) {
            self.messages.examined.extend_from_slice(paths);
        }
        self.messages.narrowing = filters.to_string();
        let (files, problems) = input::find(paths, &scanner.exclude);
        files
            .iter()
            .try_for_each(|file| self.guard_real(&file.path, &file.real_path))?;
        let is_empty = |folder: &&PathBuf| {
            let real_folder = folder.canonicalize().unwrap_or_default();
            !files.iter().any(|file| {
                file.path.starts_with(folder) || file.real_path.starts_with(&real_folder)
            })
        };
        // Leaving out a whole folder on purpose is another matter.
        self.messages.empty_folders = paths
            .iter()
            .filter(|path| {
                filters.exclude.is_empty() && paths.len() <= NAMED_FOLDERS && path.is_dir()
            })
            .filter(is_empty)
            .cloned()
            .collect();
        let scanned = scanner.scan_files(&files, problems, operation);
        self.messages.has_read |= scanned.classes_found > 0;
        if scanned.classes_visited == 0 && is_whole {
            self.messages.warnings.push(match scanned.classes_found {
                0 if !scanned.problems.is_empty() => "no class could be read".to_owned(),
                0 if !filters.exclude.is_empty() => {
                    "no class files were found outside what --exclude leaves out".to_owned()
                }
                0 => "no class files were found".to_owned(),
                found => {
                    format!("no class was found in the chosen packages, among {found} classes")
                }
            });
        }
        self.messages.problems.extend(scanned.problems);
        Ok(scanned.tally)
    }
}
