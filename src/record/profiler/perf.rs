//! Linux `perf`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::driver::{Driver, Exported};
use crate::record::folders::Folders;
use crate::record::jvms::Jvms;
use crate::record::tools::{ask, require_version};

/// The first that can stamp samples with the date.
const OLDEST: [u32; 2] = [4, 1];
const DATA: &str = "perf.data";

pub(super) struct Perf {
    program: PathBuf,
}

impl Perf {
    pub(super) fn find(folders: &Folders) -> Result<Self, String> {
        let program = which::which("perf")
            .map_err(|_| "perf is not on the PATH; on Debian it is in the package linux-perf")?;
        let version = ask(Command::new(&program).arg("--version"))?;
        require_version("perf", &version, OLDEST)?;
        let perf = Self { program };
        // The kernel may forbid profiling, and that must show before the program starts.
        let trial = ask(perf
            .recording(&perf.program, &folders.work.join("trial.data"))
            .arg("--version"));
        trial.map_err(|cause| {
            format!("perf cannot record here; see the setting kernel.perf_event_paranoid. {cause}")
        })?;
        Ok(perf)
    }

    fn recording(&self, program: &Path, data: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["record", "--quiet"]);
        // This event also works in virtual machines.
        command.args(["--event", "cpu-clock", "--freq", "997"]);
        command.args(["--clockid", "CLOCK_REALTIME"]);
        // Without build ids, nothing is cached in the home folder.
        command.args(["--no-buildid", "--no-buildid-cache", "--output"]);
        command.arg(data).arg("--").arg(program);
        command
    }
}

impl Driver for Perf {
    fn command(&self, program: &Path, folders: &Folders) -> Command {
        // perf puts /usr/bin first on its child's PATH, and a script would then find another JDK.
        let mut command = self.recording("env".as_ref(), &folders.work.join(DATA));
        let mut assignments = Vec::new();
        for name in ["PATH", "PREFIX"] {
            match std::env::var_os(name) {
                Some(value) => assignments.push([name.as_ref(), &*value].join("=".as_ref())),
                None => {
                    command.args(["-u", name]);
                }
            }
        }
        command.args(assignments);
        // `env` would take a path with `=` in it for one more variable.
        if program.as_os_str().as_encoded_bytes().contains(&b'=') {
            command.args(["nice", "-n", "0"]);
        }
        command.arg(program);
        command
    }

    fn is_wrapper(&self) -> bool {
        true
    }

    fn export(&mut self, folders: &Folders, _: &Jvms<'_>) -> Exported {
        let path = folders.results.join("perf.txt");
        let mut script = Command::new(&self.program);
        script
            .args([
                "script",
                "--fields",
                "comm,pid,tid,time,period,ip,sym,dso",
                "--input",
            ])
            .arg(folders.work.join(DATA));
        let exported = File::create(&path)
            .map_err(|error| error.to_string())
            .and_then(|file| ask(script.stdout(file)));
        if exported.is_err() || path.metadata().is_ok_and(|about| about.len() == 0) {
            let _ = std::fs::remove_file(path);
        }
        Exported {
            shortfall: exported.err(),
            failure_code: None,
        }
    }
}
