//! The gate: fail a build when a method is over its limit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::gate::{
    self, Comparison, Config, Counts, Entry, Found, Offenders, Places, Policy, Violation, baseline,
};
use crate::hotspot::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, Verdict};
use crate::input::Problem;
use crate::replace::replace;
use crate::report::text::agreeing;
use crate::report::{DigestLine, Priority, Report, Role, Table};
use crate::scan::Initializers;

/// Fail with exit 1 if a method is over its limit
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "Examples:\n  jarscan check --baseline jarscan.baseline target/classes"
)]
pub struct Options {
    /// The largest size that passes [default: the limit in jarscan.toml, or 325]
    #[arg(long, value_name = "N")]
    pub freq_inline: Option<u32>,

    /// Budgets and exemptions [default: nearest jarscan.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Let the methods in FILE pass, unless they have grown
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    /// Record the scanned code's offenders in the baseline
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,

    /// Also fail if an entry is fixed, smaller or gone
    #[arg(long, requires = "baseline")]
    pub strict_baseline: bool,

    /// The inputs are all the code there is: any other entry of the baseline is gone
    #[arg(long, requires = "baseline", hide_short_help = true)]
    pub prune_baseline: bool,

    /// Also check static initializers
    #[arg(long)]
    pub include_clinit: bool,

    /// Where to look for source files, besides Maven's and Gradle's folders; can be repeated
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    pub source_root: Vec<PathBuf>,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        self.report(Vec::new(), 0)
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let Some(path) = self.config.clone().or_else(gate::find_config) else {
            return self.run_with(&Config::default(), context);
        };
        let config = Config::parse(&path, &context.read_text(&path)?).map_err(Error::new)?;
        // The summary shows only on a terminal, and a build's log must name a file from elsewhere too.
        if self.config.is_none() && path.starts_with("..") {
            let note = format!("using {}", path.display());
            context.messages.notes.push(note);
        }
        let report = self.run_with(&config, context)?;
        let label = format!("patterns in {}", path.display());
        Ok(report.count(config.rules.len() as u64, label))
    }
}

/// What the scans of one run share.
struct Setup<'a> {
    policy: Policy<'a>,
    paths: Vec<PathBuf>,
    /// Present if there is a baseline.
    places: Option<Places>,
    /// The baseline's entries, sorted.
    known: Vec<Entry>,
}

impl Options {
    fn run_with(&self, config: &Config, context: &mut Context) -> Result<Report, Error> {
        if self.prune_baseline && self.is_filtered() {
            return Err(Error::new(
                "--prune-baseline needs a scan of all the code, so it takes no filter",
            ));
        }
        match &self.baseline {
            Some(path) if self.update_baseline => {
                let _lock = gate::lock(path).map_err(|error| Error::at(path, error))?;
                let setup = self.setup(config, context)?;
                self.update(path, &setup, context)
            }
            _ => {
                let setup = self.setup(config, context)?;
                self.check(&setup, context)
            }
        }
    }

    fn is_filtered(&self) -> bool {
        let filters = &self.inputs.filters;
        !filters.packages.is_empty()
            || !filters.exclude_packages.is_empty()
            || !filters.exclude.is_empty()
    }

    fn setup<'a>(&self, config: &'a Config, context: &Context) -> Result<Setup<'a>, Error> {
        let known = self.read_baseline(context)?;
        let limit = self
            .freq_inline
            .or(config.limit)
            .unwrap_or(FREQ_INLINE_SIZE);
        let policy = Policy {
            limit: limit.min(HUGE_METHOD_LIMIT),
            rules: &config.rules,
            initializers: Initializers::included_if(self.include_clinit),
        };
        let paths = self.inputs.paths(context)?;
        let unfiltered: &[PathBuf] = if self.is_filtered() { &[] } else { &paths };
        let places = self
            .baseline
            .as_deref()
            .map(|path| Places::new(path, unfiltered));
        Ok(Setup {
            policy,
            paths,
            places,
            known,
        })
    }

    /// An update also accepts a missing or empty file, and both sides of a merge conflict.
    fn read_baseline(&self, context: &Context) -> Result<Vec<Entry>, Error> {
        let Some(path) = &self.baseline else {
            return Ok(Vec::new());
        };
        context.guard(path)?;
        if !self.update_baseline {
            if let Err(error) = path.metadata() {
                let cause = format!("{error}; --update-baseline creates a baseline");
                return Err(Error::at(path, cause));
            }
            return baseline::parse(path, &context.read_text(path)?).map_err(Error::new);
        }
        let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
        if !has_content {
            return Ok(Vec::new());
        }
        let text = context.read_text(path)?;
        baseline::check_header(path, &text).map_err(Error::new)?;
        match baseline::parse(path, &baseline::without_conflict_marks(&text)) {
            Ok(entries) => Ok(entries),
            // No old line would be kept, so a damaged one is no loss.
            Err(_) if self.prune_baseline => Ok(Vec::new()),
            Err(error) => Err(Error::new(error)),
        }
    }

    /// Finds the offenders, and says what could make a pass mean less than it seems.
    fn scan(&self, setup: &Setup<'_>, context: &mut Context) -> Result<Found, Error> {
        let mut offenders = Offenders::new(setup.policy, &setup.known, setup.places.as_ref());
        offenders.wants_advice = !self.update_baseline;
        let found = context.scan_paths(&setup.paths, &self.inputs.filters, &offenders)?;
        if found.classes == 0 {
            return Err(Error::new("there is no class to check"));
        }
        let messages = &mut context.messages;
        for folder in &messages.empty_folders {
            let problem = Problem::new(folder.display(), "the folder holds no class and no jar");
            messages.problems.push(problem);
        }
        for rule in setup.policy.rules.unused(&found.matching) {
            let warning = format!("{} matches no method", rule.origin);
            messages.warnings.push(warning);
        }
        Ok(found)
    }

    /// The entries that this run says nothing about, sorted.
    fn unscanned(&self, setup: &Setup<'_>, found: &Found) -> Vec<Entry> {
        if self.prune_baseline {
            return Vec::new();
        }
        found
            .coverage
            .unscanned(&setup.known, setup.policy.initializers)
    }

    fn check(&self, setup: &Setup<'_>, context: &mut Context) -> Result<Report, Error> {
        let found = self.scan(setup, context)?;
        let today = found.entries();
        let unscanned = self.unscanned(setup, &found);
        let comparison = Comparison::new(&setup.known, &today, &found.coverage);

        let mut outdated = 0;
        // What an incomplete scan has missed is not gone.
        if context.messages.problems.is_empty() {
            for (entry, slack) in &comparison.slack {
                if unscanned.binary_search(entry).is_err() {
                    context.messages.warnings.push(slack.describe(entry));
                    outdated += 1;
                }
            }
        }

        let total = found.offenders.len() as u64;
        let violations = gate::violations(found.offenders, &comparison.allowed);
        let failed = violations.len() as u64;
        context.messages.failure = self.failure(failed, outdated);
        let mut report = self.report(violations, found.classes);
        if failed == 0
            && let Some(failure) = &context.messages.failure
        {
            report.digest = vec![format!("No method is over its limit, but {failure}.").into()];
        }
        if self.baseline.is_some() {
            report = report.count(total - failed, "allowed by the baseline");
        }
        Ok(report)
    }

    fn failure(&self, failed: u64, outdated: u64) -> Option<String> {
        let mut reasons = Vec::new();
        if failed > 0 {
            let methods = agreeing(failed, "methods");
            reasons.push(format!("{failed} {methods} over the limit"));
        }
        if self.strict_baseline && outdated > 0 {
            let lines = agreeing(outdated, "lines");
            reasons.push(format!(
                "the baseline has {outdated} outdated {lines}; --update-baseline tightens it"
            ));
        }
        if reasons.is_empty() {
            return None;
        }
        Some(reasons.join(", and "))
    }

    fn update(
        &self,
        path: &Path,
        setup: &Setup<'_>,
        context: &mut Context,
    ) -> Result<Report, Error> {
        let found = self.scan(setup, context)?;
        require_complete_scan(path, context)?;
        let unscanned = self.unscanned(setup, &found);

        // Only now is it known whose namesakes to record, so a second scan finds them.
        let mut next_offenders = gate::merged(found.entries(), &unscanned);
        next_offenders.retain(Entry::is_offender);
        let with_namesakes = Offenders::new(setup.policy, &next_offenders, setup.places.as_ref());
        let today = context
            .scan_paths(&setup.paths, &self.inputs.filters, &with_namesakes)?
            .entries();
        require_complete_scan(path, context)?;

        let next = gate::merged(today, &unscanned);
        replace(path, |out| baseline::write(&next, out)).map_err(|error| Error::at(path, error))?;
        let report = self.update_report(path, &Counts::between(&setup.known, &next), found.classes);
        let sentences: Vec<_> = report.digest.iter().map(DigestLine::text).collect();
        context.messages.notes.push(sentences.join(" "));
        Ok(report)
    }

    fn update_report(&self, path: &Path, counts: &Counts, classes: u64) -> Report {
        let &Counts {
            added,
            changed,
            removed,
            kept,
        } = counts;
        let recorded = counts.recorded();
        let methods = agreeing(recorded, "methods");
        let mut report = self.report(Vec::new(), classes);
        report.digest = vec![
            format!(
                "{} now holds {recorded} {methods} over the limit.",
                path.display()
            )
            .into(),
            format!("{added} added, {changed} changed, {removed} removed, {kept} kept.").into(),
        ];
        report
            .count(recorded, "methods recorded")
            .count(added, "added")
            .count(changed, "changed")
            .count(removed, "removed")
            .count(kept, "kept")
    }

    fn report(&self, violations: Vec<Violation>, classes: u64) -> Report {
        let count = violations.len() as u64;
        let digest = if violations.is_empty() {
            vec!["No method fails the check.".to_owned().into()]
        } else {
            violations
                .par_iter()
                .flat_map_iter(digest_lines)
                .map(DigestLine::Prose)
                .collect()
        };
        let table = violations_table(violations, self.source_root.as_slice().into());
        let report = Report {
            digest,
            is_gate: true,
            ..Report::new("Methods over their limit", [table])
        };
        report
            .count(count, "methods over the limit")
            .count(classes, "classes")
    }
}

fn require_complete_scan(baseline: &Path, context: &Context) -> Result<(), Error> {
    if !context.messages.problems.is_empty() {
        return Err(Error::at(
            baseline,
            "not written, since the scan is incomplete",
        ));
    }
    Ok(())
}

fn digest_lines(violation: &Violation) -> Vec<String> {
    let message = violation.message();
    let mut lines = match violation.offender.method.source() {
        Some(source) => vec![format!("{source}: {message}")],
        None => vec![message],
    };
    if let Some(suggestion) = &violation.offender.suggestion {
        lines.push(format!("  - {suggestion}"));
    }
    lines
}

fn violations_table(violations: Vec<Violation>, source_roots: Arc<[PathBuf]>) -> Table {
    Table::of("violations", violations)
        .method_name(|row| &row.offender.method)
        .integer("size", |row| row.offender.method.size())
        .integer("limit", |row| row.offender.limit)
        .integer("over_by", Violation::over_by)
        .integer("baseline_size", |row| row.baseline_size)
        .text("verdict", |row| {
            let verdict = Verdict::of(row.offender.method.size(), row.offender.limit);
            verdict.label().into()
        })
        .role(Role::Verdict)
        .method_details(|row| &row.offender.method)
        .path("file", move |row| {
            gate::source_path(&row.offender.method.class, &source_roots).into()
        })
        .role(Role::File)
        .priority(Priority::Lowest)
        .sentence("message", |row| row.message().into())
        .role(Role::Message)
        .priority(Priority::Redundant)
        .sentence("suggestion", |row| row.offender.suggestion.as_ref().into())
        .role(Role::Suggestion)
        .build()
}
