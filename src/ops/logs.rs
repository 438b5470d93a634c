//! The `--jit` option, and the scan that joins its logs to the jars.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::error::Error;
use super::filters::Filters;
use crate::input::Problem;
use crate::jit::{BranchProfile, Log, Wanted};
use crate::profile::{self, Complaints, Join, LogFiles, Logged, Lookup, Need};

/// The JVM's own files.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Logs {
    /// A JIT log, JFR recording, code list or profile, or a folder of them; - is stdin; can be repeated
    #[arg(long, value_name = "FILE", required = true)]
    pub jit: Vec<PathBuf>,
}

impl Logs {
    /// Reads the files, and says what is wrong with those that lack what the command needs.
    pub(super) fn read(
        &self,
        context: &mut Context,
        wanted: Wanted,
        need: Need,
    ) -> Result<Logged, Error> {
        context.messages.examined.extend_from_slice(&self.jit);
        let mut complaints = Complaints::default();
        let logged = self.find(context)?.read(wanted, need, &mut complaints);
        context.messages.has_read |= logged.has_read_any();
        context.messages.problems.extend(complaints.problems);
        context.messages.warnings.extend(complaints.warnings);
        Ok(logged)
    }

    fn find(&self, context: &mut Context) -> Result<LogFiles, Error> {
        let mut files = LogFiles::default();
        for root in &self.jit {
            let found = profile::files_below(root);
            if found.is_empty() {
                let problem = Problem::new(root.display(), "the folder has no files");
                context.messages.problems.push(problem);
            }
            for path in found {
                let file = if profile::is_stdin(&path) {
                    Path::new("/dev/stdin")
                } else {
                    &path
                };
                context.guard(file)?;
                files.add(path);
            }
        }
        Ok(files)
    }
}

/// The branch counts in some logs, or none if there are no logs.
pub(super) fn read_branch_profile(
    context: &mut Context,
    paths: &[PathBuf],
) -> Result<BranchProfile, Error> {
    let logs = Logs {
        jit: paths.to_vec(),
    };
    let wanted = Wanted {
        branches: true,
        ..Wanted::default()
    };
    Ok(BranchProfile::new(
        &logs.read(context, wanted, Need::Branches)?.log,
    ))
}

/// Scans `jars`, if there are any, for the methods that `lookup` asks about.
pub(super) fn join<'a>(
    context: &mut Context,
    log: &'a Log,
    lookup: &Lookup<'_>,
    jars: &[PathBuf],
    filters: &Filters,
) -> Result<Join<'a>, Error> {
    let found = if jars.is_empty() {
        Vec::new()
    } else {
        context.scan_named(jars, filters, lookup.class_names(), lookup)?
    };
    Ok(Join::new(log, found, jars))
}
