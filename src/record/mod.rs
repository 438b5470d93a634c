//! Runs a program so that every JVM it starts writes a compilation log, with a profiler sampling it.

mod class_path;
mod java;
mod jvms;
mod profiler;
mod supervise;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{fs, io};

pub use profiler::Profiler;
pub use supervise::Interrupt;

use crate::scratch::ScratchFolder;
use jvms::Jvms;

/// Why nothing was recorded.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(format!("cannot record: {error}"))
    }
}

/// What to record.
#[derive(Debug, Clone)]
pub struct Recorder<'a> {
    /// The program and its arguments.
    pub command: &'a [OsString],
    /// What samples it.
    pub profiler: Profiler,
    /// When to stop it.
    pub duration: Option<Duration>,
    /// Whether its stdout goes to stderr, to stay out of a report.
    pub diverts_stdout: bool,
    /// Stops it early.
    pub interrupt: &'a Interrupt,
}

/// The files of a run. They are removed when this is dropped.
#[derive(Debug)]
pub struct Recording {
    scratch: ScratchFolder,
    /// The jars and folders that its JVMs loaded classes from, the JDKs last.
    pub class_path: Vec<PathBuf>,
    /// How the program failed, unless it was told to stop, or why its logs are incomplete.
    pub failure: Option<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

const RESULTS: &str = "logs";

impl Recording {
    /// The folder with the logs and the profiles, and nothing else.
    pub fn results(&self) -> PathBuf {
        self.scratch.path().join(RESULTS)
    }

    /// Copies those into `folder`.
    pub fn keep(&self, folder: &Path) -> io::Result<()> {
        fs::read_dir(self.results())?
            .try_for_each(|file| file.and_then(|file| fs::copy(file.path(), folder.join(file.file_name()))).map(drop))
    }
}

impl Recorder<'_> {
    /// Checks the program and the profiler, then runs them to the end.
    pub fn record(&self) -> Result<Recording, Error> {
        let (name, arguments) =
            self.command.split_first().ok_or_else(|| Error("name a command after --".to_owned()))?;
        let program = which::which(name).map_err(|_| {
            let cause = if Path::new(name).is_file() {
                "it is not executable, or not on the PATH"
            } else {
                "there is no such program"
            };
            Error(format!("{}: {cause}", name.display()))
        })?;
        let mut words = arguments.iter().filter_map(|argument| argument.to_str());
        if let Some(own) = words.find(|word| word.starts_with("-XX:LogFile=") || *word == "-XX:-LogCompilation") {
            return Err(Error(format!("{own} would take the log away; leave it out, and use --keep to keep the log")));
        }
        let scratch = ScratchFolder::new()?;
        let folders = Folders::new(scratch.path())?;
        let mut notes = Vec::new();
        let driver = self.profiler.driver(java::examine(&program)?, &folders, &mut notes)?;

        let mut command = driver.command(&program, &folders);
        let options = [java::logging_options(&folders), driver.jvm_options(&folders)].concat();
        java::add_options(command.args(arguments), java::OPTIONS_VARIABLE, &options);
        if self.diverts_stdout {
            command.stdout(io::stderr());
        }
        let mut jvms = Jvms::new(&folders.results);
        let ended = supervise::run(&mut command, &mut jvms, self, driver.is_wrapper())
            .map_err(|error| Error(format!("{}: {error}", program.display())))?;
        // A JVM says nothing when it cannot write its log.
        let room = jvms.collect_thread_logs(&mut notes).and(fs::write(folders.work.join("room"), [0; 1 << 16]));
        let no_room = room.err().map(|error| {
            let folder = std::env::temp_dir();
            format!("its logs are incomplete: {}: {error}; set TMPDIR to a folder with room", folder.display())
        });

        let exported = driver.export(&folders, &jvms.processes());
        notes.extend(exported.shortfall.map(|cause| format!("samples are missing: {cause}")));
        let status = exported.failure_code.map(|code| format!("exit status: {code}")).or_else(|| failure(ended.status));
        let failure = status.filter(|_| !ended.was_stopped).map(|status| format!("it failed with {status}"));
        let failure = [failure, no_room].into_iter().flatten().reduce(|first, second| format!("{first}, and {second}"));
        if jvms.is_empty() {
            let hint = if self.profiler == Profiler::Jfr {
                "; if a JVM could not start its flight recorder, try --profiler none"
            } else {
                ""
            };
            return Err(Error(match failure {
                Some(failure) => format!("{}: {failure}, and started no HotSpot JVM{hint}", name.display()),
                None => format!(
                    "{} started no HotSpot JVM; only HotSpot writes the log, and only if {} reaches it",
                    name.display(),
                    java::OPTIONS_VARIABLE
                ),
            }));
        }
        Ok(Recording { scratch, class_path: jvms.class_path(), failure, notes })
    }
}

fn failure(status: ExitStatus) -> Option<String> {
    (!status.success()).then(|| status.to_string())
}

struct Folders {
    /// For what `hot` reads.
    results: PathBuf,
    /// For all else.
    work: PathBuf,
}

impl Folders {
    fn new(scratch: &Path) -> Result<Self, Error> {
        // The JVM's options have no way to escape these.
        if scratch.to_str().is_none_or(|path| path.contains([',', '%', '"'])) {
            return Err(Error(format!(
                "a JVM cannot write to {}; set TMPDIR to a path without , % or \"",
                scratch.display()
            )));
        }
        let folders = Self { results: scratch.join(RESULTS), work: scratch.to_owned() };
        fs::create_dir(&folders.results)?;
        Ok(folders)
    }
}

/// Runs a helper program to its end, and returns all that it printed.
fn ask(command: &mut Command) -> Result<String, String> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("{name}: {error}"))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    match failure(output.status) {
        None => Ok(text),
        Some(status) => Err(format!(
            "{name} failed with {status}: {}",
            text.split_whitespace().take(60).collect::<Vec<_>>().join(" ")
        )),
    }
}
