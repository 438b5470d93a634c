//! Linux `perf`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Driver, Exported, require_version};
use crate::record::{Folders, Jvms, ask};

/// The first that can stamp samples with the date.
const OLDEST: [u32; 2] = [4, 1];
const DATA: &str = "perf.data";

pub(super) struct Perf(PathBuf);

impl Perf {
    pub fn find(folders: &Folders) -> Result<Self, String> {
        let perf =
            Self(which::which("perf").map_err(
                |_| "perf is not on the PATH; on Debian it is in the package linux-perf",
            )?);
        require_version(
            "perf",
            &ask(Command::new(&perf.0).arg("--version"))?,
            OLDEST,
        )?;
        // The kernel may forbid profiling, and that must show before the program starts.
        let trial = ask(perf
            .recording(&perf.0, &folders.work.join("trial.data"))
            .arg("--version"));
        trial.map_err(|cause| {
            format!("perf cannot record here; see the setting kernel.perf_event_paranoid. {cause}")
        })?;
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
        // perf puts /usr/bin first on its child's PATH, and a script would then find another JDK.
        let mut command = self.recording("env".as_ref(), &folders.work.join(DATA));
        for name in ["PATH", "PREFIX"] {
            command.args(
                std::env::var_os(name)
                    .is_none()
                    .then_some(["-u", name])
                    .into_iter()
                    .flatten(),
            );
        }
        for (name, value) in ["PATH", "PREFIX"]
            .into_iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)))
        {
            command.arg([name.as_ref(), &*value].join("=".as_ref()));
        }
        // `env` would take a path with `=` in it for one more variable.
        command
            .args(
                program
                    .as_os_str()
                    .as_encoded_bytes()
                    .contains(&b'=')
                    .then_some(["nice", "-n", "0"])
                    .into_iter()
                    .flatten(),
            )
            .arg(program);
        command
    }

    fn is_wrapper(&self) -> bool {
        true
    }

    fn export(&mut self, folders: &Folders, _: &Jvms<'_>) -> Exported {
        let path = folders.results.join("perf.txt");
        let mut script = Command::new(&self.0);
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
