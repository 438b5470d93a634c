//! The profilers. Each is found and checked before the program starts, runs with it, and then exports.

mod jfr;
mod perf;
mod xctrace;

use std::path::Path;
use std::process::Command;

use super::java::Java;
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
    fn jvm_options(&self, folders: &Folders) -> Vec<String> {
        Vec::new()
    }

    /// The command that runs `program`. Its arguments are added to it.
    fn command(&self, program: &Path, folders: &Folders) -> Command {
        Command::new(program)
    }

    /// Whether that command is the profiler and not the program.
    fn is_wrapper(&self) -> bool {
        false
    }

    /// Puts the samples of these JVMs among the results.
    fn export(&self, folders: &Folders, jvms: &[u32]) -> Exported {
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
        java: Java,
        folders: &Folders,
        notes: &mut Vec<String>,
    ) -> Result<Box<dyn Driver>, Error> {
        Ok(match self {
            Self::Jfr if java.has_flight_recorder() => Box::new(jfr::Jfr::new(folders)?),
            Self::Jfr => {
                notes.push("this JVM has no flight recorder, so there are no samples".to_owned());
                Box::new(NoProfiler)
            }
            Self::Perf => Box::new(perf::Perf::find(folders).map_err(Error)?),
            Self::Xctrace => Box::new(xctrace::Xctrace::find().map_err(Error)?),
            Self::None => Box::new(NoProfiler),
        })
    }
}

/// Fails unless `answer`, such as `perf version 6.1.197`, names `oldest` or a later version.
fn require_version(name: &str, answer: &str, oldest: [u32; 2]) -> Result<(), String> {
    let version =
        answer.split_once("version ").and_then(|(_, rest)| rest.split_whitespace().next()).unwrap_or_default();
    let mut numbers = version.split(['.', '-']).map(|number| number.parse().unwrap_or(0));
    if [numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)] < oldest {
        return Err(format!("{name} {}.{} or later is needed, but it says: {}", oldest[0], oldest[1], answer.trim()));
    }
    Ok(())
}
