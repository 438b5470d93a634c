//! Xcode's `xctrace`, on macOS.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::driver::{Driver, Exported};
use crate::jit::TraceContents;
use crate::record::folders::Folders;
use crate::record::jvms::Jvms;
use crate::record::tools::{ask, require_version};

/// The oldest whose exports the reader has been checked against.
const OLDEST: [u32; 2] = [12, 5];

pub(super) struct Xctrace {
    program: PathBuf,
}

impl Xctrace {
    pub(super) fn find() -> Result<Self, String> {
        let developer = ask(Command::new("xcode-select").arg("-p"))
            .map_err(|cause| format!("xctrace needs macOS with Xcode; {cause}"))?;
        let program = Path::new(developer.trim()).join("usr/bin/xctrace");
        if !program.is_file() {
            return Err(format!(
                "{} does not exist: xctrace comes with Xcode, not with its command line tools",
                program.display()
            ));
        }
        require_version(
            "xctrace",
            &ask(Command::new(&program).arg("version"))?,
            OLDEST,
        )?;
        Ok(Self { program })
    }

    fn export_tables(&self, folders: &Folders, exit_code: &mut Option<i32>) -> Result<(), String> {
        let mut files = fs::read_dir(&folders.work)
            .map_err(|error| error.to_string())?
            .flatten();
        let trace = files
            .find(|file| file.file_name().as_encoded_bytes().starts_with(b"Launch"))
            .ok_or("xctrace left no trace")?
            .path();

        let toc = folders.results.join("xctrace-toc.xml");
        self.export_part(&trace, &["--toc"], &toc)?;
        let toc = File::open(toc).map_err(|error| error.to_string())?;
        let contents =
            TraceContents::read(&mut BufReader::new(toc)).map_err(|error| error.to_string())?;
        *exit_code = contents.exit_status.filter(|&code| code != 0);

        let schema = contents.schema.ok_or("the trace has no table of samples")?;
        let table = format!("/trace-toc/run/data/table[@schema=\"{schema}\"]");
        let samples = folders.results.join("xctrace-samples.xml");
        self.export_part(&trace, &["--xpath", &table], &samples)
    }

    fn export_part(&self, trace: &Path, selection: &[&str], output: &Path) -> Result<(), String> {
        let mut command = Command::new(&self.program);
        command.args(["export", "--input"]).arg(trace);
        command.args(selection).arg("--output").arg(output);
        ask(&mut command)?;
        Ok(())
    }
}

impl Driver for Xctrace {
    fn command(&self, program: &Path, folders: &Folders) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(["record", "--template", "Time Profiler", "--output"])
            .arg(&folders.work);
        command
            .args(["--target-stdout", "-", "--launch", "--"])
            .arg(program);
        command
    }

    fn is_wrapper(&self) -> bool {
        true
    }

    fn export(&mut self, folders: &Folders, _: &Jvms<'_>) -> Exported {
        let mut failure_code = None;
        let shortfall = self.export_tables(folders, &mut failure_code).err();
        Exported {
            shortfall,
            failure_code,
        }
    }
}
