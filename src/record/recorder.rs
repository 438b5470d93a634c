//! One run, in three steps: `launch` builds the command, a supervisor waits for it, and `collect`
//! gathers the results.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use super::error::Error;
use super::folders::Folders;
use super::interrupt::Interrupt;
use super::janitor::Janitor;
use super::jvms::Jvms;
use super::profiler::Profiler;
use super::profiler::driver::Driver;
use super::supervise::{Ended, Supervisor};
use super::{java, options, processes};

/// What to record.
#[derive(Debug, Clone)]
pub(crate) struct Recorder<'a> {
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
pub(crate) struct Recording {
    janitor: Janitor,
    /// The jars and folders that its JVMs loaded classes from, the JDKs last.
    pub class_path: Vec<PathBuf>,
    /// How the program failed, unless it was told to stop, or why its logs are incomplete.
    pub failure: Option<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl Recording {
    /// The folder with the logs and the profiles, and nothing else.
    pub(crate) fn results(&self) -> PathBuf {
        self.janitor.folders.results.clone()
    }

    /// Copies those into `folder`, as files that only this user can read.
    pub(crate) fn keep(&self, folder: &Path) -> io::Result<()> {
        let mut private = fs::File::options();
        private.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
        for file in fs::read_dir(self.results())? {
            let file = file?;
            io::copy(
                &mut fs::File::open(file.path())?,
                &mut private.open(folder.join(file.file_name()))?,
            )?;
        }
        Ok(())
    }
}

impl Recorder<'_> {
    /// Checks the program and the profiler, then runs them to the end.
    pub(crate) fn record(&self) -> Result<Recording, Error> {
        let (name, arguments) = self
            .command
            .split_first()
            .ok_or_else(|| Error("name a command after --".to_owned()))?;
        let program = find_program(Path::new(name))?;
        check_arguments(arguments)?;
        let java = java::examine(&program)?;
        let janitor = Janitor::start(Folders::create()?);
        let folders = &janitor.folders;
        let mut driver = self.profiler.driver(java.as_ref(), arguments, folders)?;

        let mut command = self.launch(&program, arguments, &*driver, folders)?;
        let mut jvms = Jvms::new(folders, std::env::current_dir().ok());
        let supervisor = Supervisor {
            jvms: &mut jvms,
            driver: &mut *driver,
            folders,
            interrupt: self.interrupt,
            duration: self.duration,
        };
        let ended = supervisor
            .run(&mut command)
            .map_err(|error| Error(format!("{}: {error}", program.display())))?;
        options::switch_off(folders);

        let mut notes = Vec::new();
        let failure = collect(&ended, &jvms, &mut *driver, folders, &mut notes);
        if jvms.is_empty() {
            return Err(no_jvm(Path::new(name), failure));
        }
        notes.append(&mut jvms.notes);
        let class_path = jvms.class_path();
        jvms.remove_leftovers();
        Ok(Recording {
            janitor,
            class_path,
            failure,
            notes,
        })
    }

    fn launch(
        &self,
        program: &Path,
        arguments: &[OsString],
        driver: &dyn Driver,
        folders: &Folders,
    ) -> io::Result<Command> {
        let mut command = driver.command(program, folders);
        command.args(driver.first_arguments()).args(arguments);
        options::switch_on(&mut command, folders)?;
        if self.diverts_stdout {
            command.stdout(io::stderr());
        }
        Ok(command)
    }
}

fn find_program(name: &Path) -> Result<PathBuf, Error> {
    which::which(name).map_err(|_| {
        let cause = if name.is_file() {
            "it is not executable, or not on the PATH"
        } else {
            "there is no such program"
        };
        Error(format!("{}: {cause}", name.display()))
    })
}

fn check_arguments(arguments: &[OsString]) -> Result<(), Error> {
    for word in arguments.iter().filter_map(|argument| argument.to_str()) {
        let hides_log = word.starts_with("-XX:LogFile=") && !processes::are_visible();
        if hides_log || word == "-XX:-LogCompilation" {
            return Err(Error(format!(
                "{word} would take the log away; leave it out, and use --keep to keep the log"
            )));
        }
    }
    Ok(())
}

/// Fills the folder of results. Returns how the program failed, or why its logs are incomplete.
fn collect(
    ended: &Ended,
    jvms: &Jvms<'_>,
    driver: &mut dyn Driver,
    folders: &Folders,
    notes: &mut Vec<String>,
) -> Option<String> {
    // A JVM says nothing when it cannot write its log, so a trial file tests for room.
    let room = jvms
        .collect_logs(notes)
        .and_then(|()| fs::write(folders.work.join("room"), [0; 1 << 16]));
    let exported = driver.export(folders, jvms);
    if let Some(cause) = exported.shortfall {
        notes.push(format!("samples are missing: {cause}"));
    }

    let mut failures = Vec::new();
    if !ended.was_stopped {
        if let Some(code) = exported.failure_code {
            failures.push(format!("it failed with exit status: {code}"));
        } else if !ended.status.success() {
            failures.push(format!("it failed with {}", ended.status));
        }
    }
    if let Err(error) = room {
        let remedy = if error.kind() == io::ErrorKind::FileTooLarge {
            "raise ulimit -f"
        } else {
            "set TMPDIR to a folder with room"
        };
        failures.push(format!(
            "its logs are incomplete: {}: {error}; {remedy}",
            std::env::temp_dir().display()
        ));
    }
    if failures.is_empty() {
        None
    } else {
        Some(failures.join(", and "))
    }
}

fn no_jvm(name: &Path, failure: Option<String>) -> Error {
    Error(match failure {
        Some(failure) => format!("{}: {failure}, and started no HotSpot JVM", name.display()),
        None => format!(
            "{} started no HotSpot JVM whose log was found; only HotSpot writes the log, and only if {} reaches it \
             and no other option moves the log or turns it off",
            name.display(),
            options::JVM_VARIABLE
        ),
    })
}
