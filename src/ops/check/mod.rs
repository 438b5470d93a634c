//! The gate: fail a build when a method is over its limit.

mod baseline;
mod comparison;
mod config;
mod coverage;
mod lock;
mod offenders;
mod repository;
mod rules;
mod sources;
mod update;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Command, Context, Error, Inputs};
use crate::hotspot::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, Verdict};
use crate::input::Problem;
use crate::replace::replace;
use crate::report::text::agreeing;
use crate::report::{Report, Table};
use baseline::Entry;
use comparison::Comparison;
use config::Config;
use coverage::{Coverage, Places};
use offenders::{Offender, Offenders};
use update::Counts;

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
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let config_path = self.config.clone().or_else(repository::find_config);
        let Some(path) = config_path else {
            return self.check(&Config::default(), context);
        };
        let config = Config::parse(&path, &context.read_text(&path)?)?;
        // The summary shows only on a terminal, and a build's log must name a file from elsewhere too.
        if self.config.is_none() && path.starts_with("..") {
            context
                .messages
                .notes
                .push(format!("using {}", path.display()));
        }
        let report = self.check(&config, context)?;
        Ok(report.count(
            config.rules.len() as u64,
            format!("patterns in {}", path.display()),
        ))
    }
}

impl Options {
    fn check(&self, config: &Config, context: &mut Context) -> Result<Report, Error> {
        if self.prune_baseline && coverage::is_filtered(&self.inputs.filters) {
            return Err(Error::new(
                "--prune-baseline needs a scan of all the code, so it takes no filter",
            ));
        }
        let path_to_update = self.baseline.as_deref().filter(|_| self.update_baseline);
        let _lock = match path_to_update {
            Some(path) => Some(lock::lock(path).map_err(|error| Error::at(path, error))?),
            None => None,
        };
        let known = self.read_baseline(context)?;
        let limit = self
            .freq_inline
            .or(config.limit)
            .unwrap_or(FREQ_INLINE_SIZE)
            .min(HUGE_METHOD_LIMIT);
        let (paths, filters) = (self.inputs.paths(context)?, &self.inputs.filters);
        let places = self
            .baseline
            .as_deref()
            .map(|path| Places::new(path, &paths, filters));
        let offenders_of = |known| {
            let mut operation = Offenders::new(limit, &config.rules, self.include_clinit, known);
            operation.places = places.as_ref();
            operation
        };
        let mut operation = offenders_of(&known);
        operation.wants_advice = !self.update_baseline;
        let found = context.scan_paths(&paths, filters, &operation)?;
        if found.classes == 0 {
            return Err(Error::new("there is no class to check"));
        }
        let unbuilt =
            context.messages.empty_folders.iter().map(|folder| {
                Problem::new(folder.display(), "the folder holds no class and no jar")
            });
        context
            .messages
            .problems
            .extend(unbuilt.collect::<Vec<_>>());
        context.messages.warnings.extend(
            config
                .rules
                .unused(&found.matching)
                .map(|rule| format!("{} matches no method", rule.origin)),
        );

        let entries = found.entries();
        let unscanned = self.unscanned(&known, &found.coverage);
        if let Some(path) = path_to_update {
            // Only now is it known whose namesakes to record.
            let mut next = update::merged(entries, &unscanned);
            next.retain(|entry| entry.size.is_some());
            let mut today = Vec::new();
            if context.messages.problems.is_empty() {
                today = context
                    .scan_paths(&paths, filters, &offenders_of(&next))?
                    .entries();
            }
            if !context.messages.problems.is_empty() {
                return Err(Error::at(path, "not written, since the scan is incomplete"));
            }
            let report = self.write_baseline(
                path,
                &known,
                &update::merged(today, &unscanned),
                found.classes,
            )?;
            context.messages.notes.push(report.digest.join(" "));
            return Ok(report);
        }

        let Comparison { allowed, mut slack } = Comparison::new(&known, &entries, &found.coverage);
        // What an incomplete scan has missed is not gone.
        slack.retain(|entry, _| {
            context.messages.problems.is_empty() && unscanned.binary_search(entry).is_err()
        });
        context
            .messages
            .warnings
            .extend(slack.iter().map(|(entry, slack)| slack.describe(entry)));

        let total = found.offenders.len() as u64;
        let violations = violations(found.offenders, &allowed);
        let (failed, outdated) = (violations.len() as u64, slack.len() as u64);
        context.messages.failure = self.failure(failed, outdated);
        let mut report = self.report(violations, found.classes);
        if failed == 0
            && let Some(failure) = &context.messages.failure
        {
            report.digest = vec![format!("No method is over its limit, but {failure}.")];
        }
        if self.baseline.is_some() {
            report = report.count(total - failed, "allowed by the baseline");
        }
        Ok(report)
    }

    fn failure(&self, failed: u64, outdated: u64) -> Option<String> {
        let mut reasons = Vec::new();
        if failed > 0 {
            reasons.push(format!(
                "{failed} {} over the limit",
                agreeing(failed, "methods")
            ));
        }
        if self.strict_baseline && outdated > 0 {
            let lines = agreeing(outdated, "lines");
            reasons.push(format!(
                "the baseline has {outdated} outdated {lines}; --update-baseline tightens it"
            ));
        }
        (!reasons.is_empty()).then(|| reasons.join(", and "))
    }

    /// The entries that this run says nothing about, sorted.
    fn unscanned(&self, known: &[Entry], coverage: &Coverage) -> Vec<Entry> {
        let mut unscanned = Vec::new();
        if !self.prune_baseline {
            for (entry, is_covered) in known.iter().zip(coverage.covers(known)) {
                if !is_covered || (entry.name == "<clinit>" && !self.include_clinit) {
                    unscanned.push(entry.clone());
                }
            }
        }
        unscanned
    }

    fn write_baseline(
        &self,
        path: &Path,
        old: &[Entry],
        new: &[Entry],
        classes: u64,
    ) -> Result<Report, Error> {
        replace(path, |out| baseline::write(new, out)).map_err(|error| Error::at(path, error))?;
        let Counts {
            added,
            changed,
            removed,
            kept,
        } = Counts::between(old, new);
        let count = added + changed + kept;
        let digest = vec![
            format!(
                "{} now holds {count} {} over the limit.",
                path.display(),
                agreeing(count, "methods")
            ),
            format!("{added} added, {changed} changed, {removed} removed, {kept} kept."),
        ];
        let report = Report {
            digest,
            ..self.report(Vec::new(), classes)
        }
        .count(count, "methods recorded");
        Ok(report
            .count(added, "added")
            .count(changed, "changed")
            .count(removed, "removed")
            .count(kept, "kept"))
    }
}

struct Violation {
    offender: Offender,
    baseline_size: Option<u32>,
}

/// The offenders that are new or have grown, worst first.
fn violations(offenders: Vec<Offender>, allowed: &BTreeMap<&Entry, u32>) -> Vec<Violation> {
    let judged = offenders.into_par_iter().map(|offender| Violation {
        baseline_size: allowed.get(&offender.entry).copied(),
        offender,
    });
    let mut violations: Vec<_> = judged
        .filter(|violation| violation.baseline_size < violation.offender.entry.size)
        .collect();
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
        let history = self.baseline_size.map_or(String::new(), |size| {
            format!(", and grew from {size} in the baseline")
        });
        let huge = if method.size() > HUGE_METHOD_LIMIT {
            "; it is never compiled"
        } else {
            ""
        };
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
    /// An update also accepts a missing or empty file, and both sides of a merge conflict.
    fn read_baseline(&self, context: &Context) -> Result<Vec<Entry>, Error> {
        let Some(path) = &self.baseline else {
            return Ok(Vec::new());
        };
        context.guard(path)?;
        match (self.update_baseline, path.metadata()) {
            (false, Err(error)) => Err(Error::at(
                path,
                format_args!("{error}; --update-baseline creates a baseline"),
            )),
            (false, Ok(_)) => baseline::parse(path, &context.read_text(path)?),
            (true, Ok(old)) if old.len() > 0 => {
                let text = context.read_text(path)?;
                baseline::check_header(path, &text)?;
                match baseline::parse(path, &baseline::without_conflict_marks(&text)) {
                    // No old line would be kept, so a damaged one is no loss.
                    Err(_) if self.prune_baseline => Ok(Vec::new()),
                    parsed => parsed,
                }
            }
            (true, _) => Ok(Vec::new()),
        }
    }

    fn report(&self, violations: Vec<Violation>, classes: u64) -> Report {
        let digest = violations.par_iter().flat_map_iter(|violation| {
            let place = violation
                .offender
                .method
                .source()
                .map_or(String::new(), |source| source + ": ");
            [place + &violation.message()].into_iter().chain(
                violation
                    .offender
                    .suggestion
                    .as_ref()
                    .map(|advice| format!("  - {advice}")),
            )
        });
        let digest = if violations.is_empty() {
            vec!["No method fails the check.".to_owned()]
        } else {
            digest.collect()
        };
        let (count, roots) = (violations.len() as u64, Arc::new(self.source_root.clone()));
        let table = Table::of("violations", violations)
            .method_name(|row| &row.offender.method)
            .integer("size", |row| row.offender.method.size())
            .integer("limit", |row| row.offender.limit)
            .integer("over_by", Violation::over_by)
            .integer("baseline_size", |row| row.baseline_size)
            .text("verdict", |row| {
                Verdict::of(row.offender.method.size(), row.offender.limit)
                    .label()
                    .into()
            })
            .method_details(|row| &row.offender.method)
            .path("file", move |row| {
                sources::source_path(&row.offender.method.class, &roots).into()
            })
            .detail(7)
            .sentence("message", |row| row.message().into())
            .detail(8)
            .sentence("suggestion", |row| row.offender.suggestion.as_ref().into());
        let report = Report {
            digest,
            is_gate: true,
            ..Report::new("Methods over their limit", [table.build()])
        };
        report
            .count(count, "methods over the limit")
            .count(classes, "classes")
    }
}
