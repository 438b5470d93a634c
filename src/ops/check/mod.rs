//! The gate: fail a build when a method is over its limit.

mod baseline;
mod config;
mod offenders;
mod sources;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Command, Context, Error, Inputs};
use crate::hotspot::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, Verdict};
use crate::input::Problem;
use crate::pairing::pair;
use crate::replace::replace;
use crate::report::text::agreeing;
use crate::report::{Report, Table};
use baseline::Entry;
use config::Config;
use offenders::{Found, Offender, Offenders};

const DEFAULT_CONFIG: &str = "jarscan.toml";

/// Fail with exit 1 if a method is over its limit
#[derive(Debug, Clone, clap::Args)]
#[command(after_long_help = "Examples:\n  jarscan check --baseline jarscan.baseline target/classes")]
pub struct Options {
    /// The largest size that passes [default: the limit in jarscan.toml, or 325]
    #[arg(long, value_name = "N")]
    pub freq_inline: Option<u32>,

    /// The limit, budgets and exemptions [default: ./jarscan.toml, if it exists]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Let the methods in FILE pass, unless they have grown
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    /// Record today's offenders in the baseline
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,

    /// Also check static initializers
    #[arg(long)]
    pub include_clinit: bool,

    /// Where to look for source files, besides Maven's and Gradle's folders; can be repeated
    #[arg(long, value_name = "DIR")]
    pub source_root: Vec<PathBuf>,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        if context.is_rehearsal {
            return Ok(self.report(Vec::new(), 0));
        }
        let (config, known) = (self.read_config(context)?, self.read_baseline(context)?);
        let limit = self.freq_inline.or(config.limit).unwrap_or(FREQ_INLINE_SIZE).min(HUGE_METHOD_LIMIT);
        let (paths, filters) = (self.inputs.paths(context)?, &self.inputs.filters);
        let offenders_of = |known| Offenders::new(limit, &config.rules, self.include_clinit, known);
        let mut operation = offenders_of(&known);
        operation.wants_advice = !self.update_baseline;
        let found = context.scan_paths(&paths, filters, &operation)?;
        if found.classes == 0 {
            return Err(Error::new("there is no class to check"));
        }
        let unbuilt = context
            .empty_folders
            .iter()
            .map(|folder| Problem::new(folder.display(), "the folder holds no class and no jar"));
        context.problems.extend(unbuilt.collect::<Vec<_>>());
        let unused = (0..).zip(&config.rules).filter(|(number, _)| !found.used_rules.contains(number));
        context.warnings.extend(unused.map(|(_, rule)| format!("{} matches no method", rule.origin)));

        let entries = found.entries();
        let Found { offenders, classes, .. } = found;
        if let Some(path) = self.baseline.as_ref().filter(|_| self.update_baseline) {
            // Only now is it known whose namesakes to record.
            let entries = if context.problems.is_empty() {
                context.scan_paths(&paths, filters, &offenders_of(&entries))?.entries()
            } else {
                Vec::new()
            };
            if !context.problems.is_empty() {
                return Err(Error::at(path, "not written, since the scan is incomplete"));
            }
            replace(path, |out| baseline::write(&entries, out)).map_err(|error| Error::at(path, error))?;
            let count = entries.iter().filter(|entry| entry.size.is_some()).count() as u64;
            let digest =
                vec![format!("{} now holds {count} {} over the limit.", path.display(), agreeing(count, "methods"))];
            return Ok(Report { digest, ..self.report(Vec::new(), classes) }.count(count, "methods recorded"));
        }

        let total = offenders.len();
        let violations = violations(offenders, &known, &entries);
        let failed = violations.len() as u64;
        context.failure = (failed > 0).then(|| format!("{failed} {} over the limit", agreeing(failed, "methods")));
        let report = self.report(violations, classes);
        Ok(if self.baseline.is_some() {
            report.count(total as u64 - failed, "allowed by the baseline")
        } else {
            report
        })
    }
}

struct Violation {
    offender: Offender,
    baseline_size: Option<u32>,
}

/// The offenders that are new or have grown, worst first. `entries` are today's methods, sorted.
fn violations(offenders: Vec<Offender>, known: &[Entry], entries: &[Entry]) -> Vec<Violation> {
    let [old, new] = [known, entries].map(|side| side.iter().map(Entry::identity).collect::<Vec<_>>());
    let pairs = if known.is_empty() { Vec::new() } else { pair(&old, &new) };
    let allowed: BTreeMap<&Entry, u32> =
        pairs.into_iter().filter_map(|(old, new)| Some((&entries[new?], known[old?].size?))).collect();
    let judged = offenders
        .into_par_iter()
        .map(|offender| Violation { baseline_size: allowed.get(&offender.entry).copied(), offender });
    let mut violations: Vec<_> =
        judged.filter(|violation| violation.baseline_size < violation.offender.entry.size).collect();
    violations.par_sort_unstable_by(|a, b| {
        (Reverse(a.over_by()), &a.offender.method).cmp(&(Reverse(b.over_by()), &b.offender.method))
    });
    violations
}

impl Violation {
    fn over_by(&self) -> u32 {
        self.offender.method.size() - self.offender.limit
    }

    fn message(&self) -> String {
        let Offender { method, limit, .. } = &self.offender;
        let history =
            self.baseline_size.map_or(String::new(), |size| format!(", and grew from {size} in the baseline"));
        let huge = if method.size() > HUGE_METHOD_LIMIT { "; it is never compiled" } else { "" };
        format!(
            "{}.{} has {} bytes, {} over its limit of {limit}{history}{huge}",
            method.class.name,
            method.name(),
            method.size(),
            self.over_by()
        )
    }
}

impl Options {
    fn read_config(&self, context: &Context) -> Result<Config, Error> {
        let default = Some(Path::new(DEFAULT_CONFIG)).filter(|path| path.symlink_metadata().is_ok());
        self.config
            .as_deref()
            .or(default)
            .map_or(Ok(Config::default()), |path| Config::parse(path, &context.read_text(path)?))
    }

    /// Nothing counts as known when the baseline is updated, but the old file must be a baseline.
    fn read_baseline(&self, context: &Context) -> Result<Vec<Entry>, Error> {
        let Some(path) = &self.baseline else { return Ok(Vec::new()) };
        context.guard(path)?;
        match (self.update_baseline, path.metadata()) {
            (false, Err(error)) => Err(Error::at(path, format_args!("{error}; --update-baseline creates a baseline"))),
            (false, Ok(_)) => baseline::parse(path, &context.read_text(path)?),
            (true, Ok(old)) if old.len() > 0 => {
                baseline::check_header(path, &context.read_text(path)?).map(|()| Vec::new())
            }
            (true, _) => Ok(Vec::new()),
        }
    }

    fn report(&self, violations: Vec<Violation>, classes: u64) -> Report {
        let digest = violations.par_iter().flat_map_iter(|violation| {
            let place = violation.offender.method.source().map_or(String::new(), |source| source + ": ");
            [place + &violation.message()]
                .into_iter()
                .chain(violation.offender.suggestion.as_ref().map(|advice| format!("  - {advice}")))
        });
        let digest =
            if violations.is_empty() { vec!["No method fails the check.".to_owned()] } else { digest.collect() };
        let (count, roots) = (violations.len() as u64, Arc::new(self.source_root.clone()));
        let table = Table::of("violations", violations)
            .method_name(|row| &row.offender.method)
            .integer("size", |row| row.offender.method.size())
            .integer("limit", |row| row.offender.limit)
            .integer("over_by", Violation::over_by)
            .integer("baseline_size", |row| row.baseline_size)
            .text("verdict", |row| Verdict::of(row.offender.method.size(), row.offender.limit).label().into())
            .method_details(|row| &row.offender.method)
            .path("file", move |row| sources::source_path(&row.offender.method.class, &roots).into())
            .detail(7)
            .sentence("message", |row| row.message().into())
            .detail(8)
            .sentence("suggestion", |row| row.offender.suggestion.as_ref().into());
        let report = Report { digest, is_gate: true, ..Report::new("Methods over their limit", [table.build()]) };
        report.count(count, "methods over the limit").count(classes, "classes")
    }
}
