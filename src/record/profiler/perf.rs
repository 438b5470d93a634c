//! Linux `perf`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Driver, note_failure, require_version};
use crate::record::{Folders, ask};

/// The first that can stamp samples with the date.
const OLDEST: [u32; 2] = [4, 1];
const DATA: &str = "perf.data";

pub(super) struct Perf(PathBuf);

impl Perf {
    pub fn find(folders: &Folders) -> Result<Self, String> {
        let perf = Self(
            which::which("perf").map_err(|_| "perf is not on the PATH; on Debian it is in the package linux-perf")?,
        );
        require_version("perf", &ask(Command::new(&perf.0).arg("--version"))?, OLDEST)?;
        // The kernel may forbid profiling, and that must show before the program starts.
        let trial = ask(perf.recording(&perf.0, &folders.work.join("trial.data")).arg("--version"));
        trial
            .map_err(|cause| format!("perf cannot record here; see the setting kernel.perf_event_paranoid. {cause}"))?;
        Ok(perf)
    }

    fn recording(&self, program: &Path, data: &Path) -> Command {
        let mut command = Command::new(&self.0);
        // `cpu-clock` also works in virtual machines. Without build ids, nothing is cached in the home folder.
        command.args("record --quiet --event cpu-clock --freq 997 --clockid CLOCK_REALTIME --no-buildid --no-buildid-cache --output".split(' '));
        command.arg(data).arg("--").arg(program);
        command
    }
}

impl Driver for Perf {
    fn command(&self, program: &Path, folders: &Folders) -> Command {
        self.recording(program, &folders.work.join(DATA))
    }

    fn is_wrapper(&self) -> bool {
        true
    }

    fn export(&self, folders: &Folders, notes: &mut Vec<String>) -> Option<i32> {
        let path = folders.results.join("perf.txt");
        let mut script = Command::new(&self.0);
        script
            .args(["script", "--fields", "comm,pid,tid,time,period,ip,sym,dso", "--input"])
            .arg(folders.work.join(DATA));
        let exported = File::create(&path).map_err(|error| error.to_string()).and_then(|file| ask(script.stdout(file)));
        exported.err().into_iter().for_each(|cause| note_failure(notes, cause));
        None
    }
}
