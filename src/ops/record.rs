//! From a running program to the methods to fix.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use super::listing::{self, Listing};
use super::logs::Logs;
use crate::input::Problem;
use crate::record::{Manifest, Profiler, Recorder, Recording};
use crate::report::Report;

/// Run a program, and show which big methods it paid for
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "Examples:\n  jarscan record -- java -jar app.jar\n  jarscan record -o hot.html -- mvn test"
)]
pub struct Options {
    /// Stop the program gently after this long: 30s, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub duration: Option<Duration>,

    /// What takes the samples
    #[arg(long, value_enum, default_value_t)]
    pub profiler: Profiler,

    /// Keep the logs in this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,

    /// What to list.
    #[command(flatten)]
    pub listing: Listing,

    /// More jars than those on the class path.
    #[command(flatten)]
    pub inputs: Inputs,

    /// The program and its arguments
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let duration = if let Ok(seconds) = text.parse::<f64>() {
        Duration::try_from_secs_f64(seconds).ok()
    } else if let Ok(with_unit) = text.parse::<jiff::SignedDuration>() {
        Duration::try_from(with_unit).ok()
    } else {
        None
    };
    match duration {
        Some(duration) if !duration.is_zero() => Ok(duration),
        _ => Err("give a time such as 30s or 5m"),
    }
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        listing::empty_report()
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let mut jars = self.prepare(context)?;
        let recorder = Recorder {
            command: &self.command,
            profiler: self.profiler,
            duration: self.duration,
            diverts_stdout: context.request.report_needs_stdout,
            interrupt: &context.request.interrupt,
        };
        let mut recording = recorder.record().map_err(Error::new)?;
        jars.append(&mut recording.class_path);
        let folder = self.save(&mut recording, &jars, &mut context.messages.problems);
        let logged = self.listing.read(context, &Logs { jit: vec![folder] })?;
        self.listing
            .report(context, &logged, &jars, &self.inputs.filters)
    }
}

impl Options {
    /// Finds every mistake before the program runs, since that can take hours. Returns the jars that were named.
    fn prepare(&self, context: &mut Context) -> Result<Vec<PathBuf>, Error> {
        self.listing.reserve_output(context)?;
        self.inputs.filters.scanner()?;
        let jars = self.inputs.optional_paths(context)?;
        for path in &jars {
            fs::metadata(path).map_err(|error| Error::at(path, error))?;
            context.guard(path)?;
        }
        if let Some(folder) = &self.keep {
            prepare_folder(folder)?;
        }
        Ok(jars)
    }

    /// Adds the manifest to the logs, and keeps them if that was asked for. Returns the folder that they are in.
    fn save(
        &self,
        recording: &mut Recording,
        jars: &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> PathBuf {
        // The arguments may hold secrets, so only the program's name gets into the report.
        let program = Path::new(&self.command[0]);
        let manifest = Manifest::new(
            program,
            jars,
            recording.failure.clone(),
            recording.notes.clone(),
        );
        if let Err(error) = manifest.write(&recording.results()) {
            problems.push(Problem::new(Manifest::FILE_NAME, error));
        }
        if let Some(folder) = &self.keep {
            match recording.keep(folder) {
                Ok(()) => return folder.clone(),
                Err(error) => problems.push(Problem::new(folder.display(), error)),
            }
        }
        recording.results()
    }
}

fn prepare_folder(folder: &Path) -> Result<(), Error> {
    let at_folder = |error| Error::at(folder, error);
    fs::create_dir_all(folder).map_err(at_folder)?;
    // Old logs in the folder would be mixed into later reports.
    if fs::read_dir(folder).map_err(at_folder)?.next().is_some() {
        return Err(Error::at(folder, "--keep needs a new or an empty folder"));
    }
    // The logs hold the JVM's system properties. In a folder that is somebody else's, the files are still private.
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(())
}
