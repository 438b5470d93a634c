//! From a running program to the methods to fix.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::hot::Listing;
use super::logs::Logs;
use super::{Command, Context, Error, Inputs};
use crate::input::Problem;
use crate::record::{Manifest, Profiler, Recorder};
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
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    seconds()
        .or_else(with_unit)
        .filter(|duration| !duration.is_zero())
        .ok_or("give a time such as 30s or 5m")
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        // Every mistake must show before the program runs, since that can take hours.
        self.listing.reserve_output(context)?;
        self.inputs.filters.scanner()?;
        let mut paths = self.inputs.optional_paths(context)?;
        paths.iter().try_for_each(|path| {
            fs::metadata(path)
                .map_err(|error| Error::at(path, error))
                .and_then(|_| context.guard(path))
        })?;
        self.keep.as_deref().map_or(Ok(()), prepare_folder)?;

        let recorder = Recorder {
            command: &self.command,
            profiler: self.profiler,
            duration: self.duration,
            diverts_stdout: context.request.report_needs_stdout,
            interrupt: &context.request.interrupt,
        };
        let mut recording = recorder.record().map_err(Error::new)?;
        // The arguments may hold secrets, so only the program's name gets into the report.
        let program = PathBuf::from(&self.command[0]);
        paths.append(&mut recording.class_path);
        let manifest = Manifest::new(
            &program,
            &paths,
            recording.failure.clone(),
            recording.notes.clone(),
        );
        if let Err(error) = manifest.write(&recording.results()) {
            context
                .messages
                .problems
                .push(Problem::new(Manifest::FILE_NAME, error));
        }
        let kept = self.keep.as_ref().filter(|folder| {
            recording
                .keep(folder)
                .map_err(|error| {
                    context
                        .messages
                        .problems
                        .push(Problem::new(folder.display(), error))
                })
                .is_ok()
        });
        let logs = Logs {
            jit: vec![kept.cloned().unwrap_or_else(|| recording.results())],
        };
        let logged = self.listing.read(context, &logs)?;
        self.listing
            .report(context, &logged, &paths, &self.inputs.filters)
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
