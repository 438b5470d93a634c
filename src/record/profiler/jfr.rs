//! The JVM's own flight recorder. It takes only samples, since the log has the decisions.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use super::{Driver, Exported};
use crate::record::{Folders, java};

const SETTINGS: &str = "samples.jfc";

pub(super) struct Jfr;

impl Jfr {
    pub fn new(folders: &Folders) -> io::Result<Self> {
        fs::write(folders.work.join(SETTINGS), include_str!("samples.jfc")).map(|()| Self)
    }
}

impl Driver for Jfr {
    fn command(&self, program: &Path, _: &Folders) -> Command {
        let mut command = Command::new(program);
        // JFR's greeting on stdout would upset whatever reads that, such as Maven's forks.
        java::add_options(&mut command, java::LAUNCHER_VARIABLE, &["-Xlog:jfr*=error".to_owned()]);
        command
    }

    fn export(&self, folders: &Folders, jvms: &[u32]) -> Exported {
        let files = fs::read_dir(&folders.results)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|file| file.path().extension() == Some("jfr".as_ref()));
        // A JVM that does not get to the end of its recording may leave an empty file.
        let (empty, written): (Vec<_>, Vec<_>) =
            files.partition(|file| file.metadata().is_ok_and(|about| about.len() == 0));
        empty.iter().for_each(|file| drop(fs::remove_file(file.path())));
        let has_file = |jvm: &&u32| {
            written.iter().any(|file| file.file_name().to_string_lossy().contains(&format!("-pid-{jvm}-")))
        };
        let missing: Vec<_> = jvms.iter().filter(|jvm| !has_file(jvm)).map(u32::to_string).collect();
        let shortfall = (!missing.is_empty())
            .then(|| format!("JFR writes only at a normal exit, and JVM {} had none", missing.join(", ")));
        Exported { shortfall, failure_code: None }
    }

    fn jvm_options(&self, Folders { results, work }: &Folders) -> Vec<String> {
        vec![
            // Given a folder, each JVM makes up a name of its own.
            format!(
                "-XX:StartFlightRecording=settings={},filename={},dumponexit=true",
                work.join(SETTINGS).display(),
                results.display()
            ),
            // A JVM that is killed leaves its repository behind.
            format!("-XX:FlightRecorderOptions=repository={}", work.join("repository").display()),
        ]
    }
}
