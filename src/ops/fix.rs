//! Splits the methods that are too big, and writes the files again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::slice::ParallelSliceMut;

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use super::logs;
use crate::hotspot::HUGE_METHOD_LIMIT;
use crate::jit::BranchProfile;
use crate::report::{Priority, Report, Table};
use crate::rewrite::Refusal;
use crate::rewrite::copies::{Copies, real_location};
use crate::rewrite::files::{Failure, write_copies, write_in_place};
use crate::scan::{Initializers, MethodRow, Query};
use crate::tally::big_methods::largest_first;
use crate::tally::explain::nearest::Nearest;
use crate::tally::fixes::{Fix, FixRow};
use crate::tally::named::{Closest, Named};

/// Split the methods that are too big for HotSpot to compile
#[derive(Debug, Clone, clap::Args)]
#[command(after_long_help = "Tables: fixes.\n\n\
    Examples:\n  jarscan fix lib/ --into fixed/\n  jarscan fix target/classes --in-place\n  \
    jarscan fix app.jar --dry-run --freq-inline 325 --method Pricing.total")]
pub struct Options {
    /// Write a copy of every input, changed or not, into DIR
    #[arg(long, value_name = "DIR", conflicts_with = "in_place")]
    pub into: Option<PathBuf>,

    /// Replace the files that change
    #[arg(long)]
    pub in_place: bool,

    /// Say what would be split, and write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// The bytes to get within; 325 for everything gains nothing on average
    #[arg(long, value_name = "N", default_value_t = HUGE_METHOD_LIMIT)]
    pub freq_inline: u32,

    /// Split only this method, named as for explain; can be repeated
    #[arg(long, value_name = "NAME")]
    pub method: Vec<Query>,

    /// Keep the hot paths together, by the branch counts of a LogCompilation file or a folder; can be repeated
    #[arg(long, value_name = "FILE")]
    pub jit: Vec<PathBuf>,

    /// Also split static initializers
    #[arg(long, hide_short_help = true)]
    pub include_clinit: bool,

    /// Change signed jars too, and take their signatures out
    #[arg(long, hide_short_help = true)]
    pub drop_signatures: bool,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        self.report(Vec::new(), 0)
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        if self.into.is_none() && !self.in_place && !self.dry_run {
            return Err(Error::new(
                "say where the result goes: --into DIR, --in-place, or nowhere with --dry-run",
            ));
        }
        let paths = self.inputs.paths(context)?;
        self.refuse_streams(&paths)?;
        let copies = match &self.into {
            Some(folder) => Some(plan_copies(context, &paths, folder)?),
            None => None,
        };
        let known_problems = context.messages.problems.len();
        let profile = logs::read_branch_profile(context, &self.jit)?;
        // A method that was split without its profile cannot be split again with it.
        if let Some(problem) = context.messages.problems.drain(known_problems..).next() {
            return Err(Error::new(problem));
        }
        let fix = Fix {
            profile: &profile,
            limit: self.freq_inline,
            initializers: Initializers::included_if(self.include_clinit),
            named: &self.find_named(context, &paths)?,
            drops_signatures: self.drop_signatures,
        };
        let mut fixes = context.scan_paths(&paths, &self.inputs.filters, &fix)?;
        let changes = fixes.take_changes();

        let failures = match &copies {
            _ if self.dry_run => Vec::new(),
            Some(copies) => write_copies(copies, &changes),
            None => write_in_place(&changes),
        };
        let unwritten = mark_unwritten(&mut fixes.rows, &failures);
        let problems = &mut context.messages.problems;
        problems.extend(failures.into_iter().map(|failure| failure.problem));
        problems.extend(copies.into_iter().flat_map(|copies| copies.problems));
        problems.sort_unstable();
        problems.dedup();

        let mut rows = fixes.rows;
        rows.par_sort_unstable_by(|a, b| {
            largest_first(&a.method, &b.method).then_with(|| a.location.cmp(&b.location))
        });
        context.messages.warnings.extend(self.warnings(&rows));
        let unprofiled = self.unprofiled(&rows, &profile);
        context.messages.warnings.extend(unprofiled);
        Ok(self.report(rows, changes.len() - unwritten))
    }
}

/// How many of the methods that stay get a warning of their own.
const MOST_WARNINGS: usize = 5;

impl Options {
    /// Writing, and looking for a name, each read the inputs once more.
    fn refuse_streams(&self, paths: &[PathBuf]) -> Result<(), Error> {
        if self.dry_run && self.method.is_empty() {
            return Ok(());
        }
        for path in paths {
            if path.exists() && !path.is_file() && !path.is_dir() {
                return Err(Error::at(
                    path,
                    "fix needs a file or a folder, which it can read twice",
                ));
            }
        }
        Ok(())
    }

    /// Says so if the logs were of no use for some of the methods.
    fn unprofiled(&self, rows: &[FixRow], profile: &BranchProfile) -> Option<String> {
        if self.jit.is_empty() {
            return None;
        }
        let has_counts =
            |method: &MethodRow| profile.counts(method.identity(), method.size()).is_some();
        let split = || rows.iter().filter(|row| row.outcome.is_ok());
        let unprofiled = || split().filter(|row| !has_counts(&row.method));
        let largest = unprofiled().next()?;
        let mut warning = format!(
            "the logs have no branch counts for {} of the {} methods that were split, so their shape decided",
            unprofiled().count(),
            split().count()
        );
        if largest.method.size() > HUGE_METHOD_LIMIT {
            warning += "; a method over 8000 bytes has them only in a run with -XX:-DontCompileHugeMethods";
        }
        Some(warning)
    }

    /// What each `--method` means.
    fn find_named(
        &self,
        context: &mut Context,
        paths: &[PathBuf],
    ) -> Result<Vec<Named<'_>>, Error> {
        let mut named = Vec::new();
        if self.method.is_empty() {
            return Ok(named);
        }
        let filters = &self.inputs.filters;
        let queries = &self.method;
        let closest = context.scan_paths(paths, filters, &Closest { queries })?;
        // Each scan meets the problems of the one before it again.
        context.messages.problems.clear();
        for (position, query) in queries.iter().enumerate() {
            let Some(&closeness) = closest.get(&position) else {
                context.messages.warnings.clear();
                let nearest = context.scan_paths(paths, filters, &Nearest { query })?;
                return Err(Error::no_match(query, nearest.into_names()));
            };
            named.push(Named { query, closeness });
        }
        Ok(named)
    }

    fn warnings(&self, rows: &[FixRow]) -> Vec<String> {
        let mut warnings = Vec::new();
        if rows.is_empty() && !self.method.is_empty() {
            let limit = self.freq_inline;
            warnings.push(format!("what --method names is within {limit} bytes already; --freq-inline sets another limit"));
        }
        let is_like_jar = |folder: &&PathBuf| {
            folder
                .extension()
                .is_some_and(|end| end == "jar" || end == "war")
        };
        if let Some(folder) = self.into.as_ref().filter(is_like_jar) {
            warnings.push(format!(
                "--into takes a folder, so the copies are inside {}",
                folder.display()
            ));
        }
        let mut others = 0;
        for FixRow {
            method, outcome, ..
        } in rows
        {
            let Err(refusal) = outcome else { continue };
            if warnings.len() == MOST_WARNINGS {
                others += 1;
                continue;
            }
            let (class, name, size) = (&method.class.name, method.name(), method.size());
            warnings.push(format!("{class}.{name} stays at {size} bytes: {refusal}"));
        }
        if others > 0 {
            let limit = self.freq_inline;
            warnings.push(format!(
                "and {others} more over {limit} bytes; the table has the reasons"
            ));
        }
        warnings
    }

    fn report(&self, rows: Vec<FixRow>, changed_files: usize) -> Report {
        let split = rows.iter().filter(|row| row.outcome.is_ok()).count();
        let kept = rows.len() - split;
        let (methods, files) = if self.dry_run {
            ("methods to split", "files to change")
        } else {
            ("methods split", "files changed")
        };
        let title = format!("Methods over {} bytes", self.freq_inline);
        Report::new(&title, [fixes_table(rows)])
            .count(split as u64, methods)
            .count(kept as u64, "methods kept")
            .count(changed_files as u64, files)
    }
}

fn plan_copies(context: &Context, paths: &[PathBuf], folder: &Path) -> Result<Copies, Error> {
    let copies = Copies::plan(paths, folder).map_err(Error::new)?;
    for output in &context.request.outputs {
        for (target, original) in &copies.files {
            context.guard_real(&original.path, &original.real_path)?;
            if target.file_name() == output.file_name() && real_location(target) == *output {
                return Err(Error::at(target, "two outputs cannot go to one file"));
            }
        }
    }
    Ok(copies)
}

/// Takes back the splits in the files that could not be written, and returns how many such files there are.
fn mark_unwritten(rows: &mut [FixRow], failures: &[Failure]) -> usize {
    let files: BTreeSet<&PathBuf> = failures
        .iter()
        .filter_map(|failure| failure.changed_file.as_ref())
        .collect();
    for row in rows {
        if row.outcome.is_ok() && files.contains(&row.location.file) {
            row.outcome = Err(Refusal::NotWritten);
        }
    }
    files.len()
}

fn fixes_table(rows: Vec<FixRow>) -> Table {
    Table::of("fixes", rows)
        .method_name(|row| &row.method)
        .integer("size", |row| row.method.size())
        .integer("size_after", |row| {
            row.outcome.map_or(row.method.size(), |split| split.size)
        })
        .integer("helpers", |row| {
            row.outcome.map_or(0, |split| split.helpers as u64)
        })
        .priority(Priority::Highest)
        .integer("largest_helper", |row| {
            row.outcome.ok().map(|split| split.largest_helper)
        })
        .priority(Priority::High)
        .text("outcome", |row| {
            if row.outcome.is_ok() {
                "split".into()
            } else {
                "kept".into()
            }
        })
        .sentence("reason", |row| {
            row.outcome.err().map(|refusal| refusal.to_string()).into()
        })
        .priority(Priority::VeryHigh)
        .method_details(|row| &row.method)
        .build()
}
