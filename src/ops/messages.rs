//! What there is to say.

use std::path::PathBuf;

use crate::input::Problem;
use crate::report::text::abridged;
use crate::report::{Report, Table};

/// How many paths the subject of a report spells out.
const PATHS_IN_SUBJECT: usize = 3;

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

impl Messages {
    /// Gives the report its subject and its `problems` table.
    pub(super) fn add_to(&self, mut report: Report) -> Report {
        let paths = self.examined.iter().map(|path| path.display().to_string());
        report.subject = abridged(paths, PATHS_IN_SUBJECT) + &self.narrowing;
        if !self.problems.is_empty() {
            report = report.count(self.problems.len() as u64, "problems");
        }
        let problems = Table::of("problems", self.problems.clone())
            .lists_problems()
            .path("location", |problem| (&problem.location).into())
            .sentence("cause", |problem| (&problem.cause).into());
        report.tables.push(problems.build());
        report
    }
}
