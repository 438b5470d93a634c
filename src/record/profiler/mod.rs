//! The profilers. Each is found and checked before the program starts, runs with it, and then exports.

pub(super) mod driver;
pub(super) mod jfr;
mod perf;
mod xctrace;

use std::ffi::OsString;

use super::error::Error;
use super::folders::Folders;
use super::java::Java;
use driver::Driver;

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
