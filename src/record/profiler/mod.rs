//! The profilers. Each is found and checked before the program starts, runs with it, and then exports.

mod jfr;
mod perf;
mod xctrace;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub(super) use jfr::{abandon, remove_leftovers};

use super::java::Java;
use super::jvms::Jvms;
use super::{Error, Folders};

/// What takes the samples.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Profiler {
    /// The JVM's flight recorder
    #[default]
    Jfr,
    /// Linux perf
    Perf,
    /// Xcode's profiler, on macOS
    Xctrace,
    /// No samples; only the log
    None,
}

#[allow(unused_variables)]
pub(super) trait Driver {
    /// What goes between the program and its own arguments.
    fn first_arguments(&self) -> &[String] {
        &[]
    }

    /// The command that runs `program`. Its arguments are added to it.
    fn command(&self, program: &Path, folders: &Folders) -> Command {
        Command::new(program)
    }

    /// Whether that command is the profiler and not the program.
    fn is_wrapper(&self) -> bool {
        false
    }

    /// Is called again and again while the program runs.
    fn watch(&mut self, folders: &Folders, jvms: &Jvms<'_>) {}

    /// Puts the samples of these JVMs among the results.
    fn export(&mut self, folders: &Folders, jvms: &Jvms<'_>) -> Exported {
        Exported::default()
    }
}

#[derive(Default)]
pub(super) struct Exported {
    /// Why samples are missing. The log is worth a report without them.
    pub shortfall: Option<String>,
    /// The program's exit code, if it failed and only the profiler knows.
    pub failure_code: Option<i32>,
}

struct NoProfiler;

impl Driver for NoProfiler {}

impl Profiler {
    pub(super) fn driver(
        self,
        java: Option<&Java<'_>>,
        arguments: &[OsString],
        folders: &Folders,
    ) -> Result<Box<dyn Driver>, Error> {
        Ok(match self {
            Self::Jfr => Box::new(jfr::Jfr::new(folders, java, arguments)?),
            Self::Perf => Box::new(perf::Perf::find(folders).map_err(Error)?),
            Self::Xctrace => Box::new(xctrace::Xctrace::find().map_err(Error)?),
            Self::None => Box::new(NoProfiler),
        })
    }
}

/// Fails unless `answer`, such as `perf version 6.1.197`, names `oldest` or a later version.
fn require_version(name: &str, answer: &str, oldest: [u32; 2]) -> Result<(), String> {
    let version = answer
        .split_once("version ")
        .and_then(|(_, rest)| rest.split_whitespace().next())
        .unwrap_or_default();
    let mut numbers = version
        .split(['.', '-'])
        .map(|number| number.parse().unwrap_or(0));
    if [numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)] < oldest {
        return Err(format!(
            "{name} {}.{} or later is needed, but it says: {}",
            oldest[0],
            oldest[1],
            answer.trim()
        ));
    }
    Ok(())
}
