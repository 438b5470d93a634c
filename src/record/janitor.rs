//! A process that tidies up after the JVMs that outlive jarscan, and after jarscan itself if that is killed.
//!
//! It is started before the command, and reads the path of the run's inbox from a pipe. The pipe closes however jarscan ends.
//! The janitor then ends the recording if that is still on, and stays until no process names the folder.
//! Where the system does not show processes, it cannot know when that is, and does not stay.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use super::folders::Folders;
use super::jvms::Jvms;
use super::profiler::jfr::leftovers;
use super::{options, processes};

/// The only argument of a program that is to call [`serve`].
pub const ARGUMENT: &str = "--tidy-up-after-record";

const POLL: Duration = Duration::from_secs(1);

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Names a program that calls [`serve`] when it gets [`ARGUMENT`]. Without one, a run that leaves processes behind
/// also leaves its temporary folder.
pub fn appoint(program: PathBuf) {
    let _ = PROGRAM.set(program);
}

/// Does the janitor's work for the run whose inbox stdin names.
pub fn serve() -> io::Result<()> {
    let began = SystemTime::now();
    let inbox = io::read_to_string(io::stdin())?;
    let folders = Folders::around(Path::new(&inbox));
    if !folders.is_of_a_run() {
        return Ok(());
    }
    let mut jvms = Jvms::new(&folders, None);
    if options::switch_off(&folders) {
        jvms.watch();
        leftovers::stop_recordings(&folders, &jvms);
    }
    let mut tidy = || {
        jvms.watch();
        leftovers::remove(&folders, &jvms, began);
        jvms.remove_leftovers();
        let has_no_more_to_see = !folders.root.exists() || !processes::are_visible();
        folders.clear() || has_no_more_to_see
    };
    while !tidy() {
        std::thread::sleep(POLL);
    }
    // A JVM with a log of the user's may have ended since it was looked at.
    tidy();
    Ok(())
}

/// Sees to it that a run's folder goes away: when this is dropped, or else as soon as it can.
#[derive(Debug)]
pub(super) struct Janitor {
    pub folders: Folders,
    process: Option<Child>,
}

impl Janitor {
    pub(super) fn start(folders: Folders) -> Self {
        // A run is worth making without one.
        let process = PROGRAM
            .get()
            .and_then(|program| spawn(program, &folders).ok());
        Self { folders, process }
    }
}

fn spawn(program: &Path, folders: &Folders) -> io::Result<Child> {
    let mut command = Command::new(program);
    // It must hold no folder and no stream that somebody waits for, and not get the signals meant for the command.
    command
        .arg(ARGUMENT)
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 8;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
    }
    let mut child = command.spawn()?;
    if let Some(pipe) = &mut child.stdin {
        pipe.write_all(folders.inbox.as_os_str().as_encoded_bytes())?;
    }
    Ok(child)
}

impl Drop for Janitor {
    fn drop(&mut self) {
        options::switch_off(&self.folders);
        let is_cleared = self.folders.clear();
        if (is_cleared || !processes::are_visible())
            && let Some(process) = &mut self.process
        {
            // It has nothing left to do.
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
