//! The JVM's own flight recorder. It takes only samples, since the log has the decisions.

use std::io;
use std::path::Path;
use std::process::Command;

use super::Driver;
use crate::record::{Folders, java};

const SETTINGS: &str = "samples.jfc";

pub(super) struct Jfr;

impl Jfr {
    pub fn new(folders: &Folders) -> io::Result<Self> {
        std::fs::write(folders.work.join(SETTINGS), include_str!("samples.jfc")).map(|()| Self)
    }
}

impl Driver for Jfr {
    fn command(&self, program: &Path, _: &Folders) -> Command {
        let mut command = Command::new(program);
        // JFR's greeting on stdout would upset whatever reads that, such as Maven's forks.
        java::add_options(&mut command, java::LAUNCHER_VARIABLE, &["-Xlog:jfr*=error".to_owned()]);
        command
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
