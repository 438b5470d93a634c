//! Starts and stops the recording of a running JVM, by attaching to it.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::JoinHandle;
use std::time::Duration;

use super::arguments::uses_jfr_itself;
use super::settings::{self, RECORDING_NAME};
use crate::record::attach;
use crate::record::folders::Folders;
use crate::record::jvms::Jvm;

/// Signs of a JVM that writes a class-data archive, which JFR's classes would get into.
const WRITES_ARCHIVE: [&str; 7] = [
    "-Xshare:dump",
    "-XX:ArchiveClassesAtExit",
    "-XX:DumpLoadedClassList",
    "-XX:+RecordDynamicDumpInfo",
    "-XX:AOTMode=record",
    "-XX:AOTMode=create",
    "-XX:AOTCacheOutput",
];

/// A thread that starts the recording of one JVM.
pub(super) struct Starter {
    is_wanted: Arc<AtomicBool>,
    thread: JoinHandle<Start>,
}

/// How that went.
pub(super) enum Start {
    Recording,
    /// The JVM, or the run, ended first.
    TooLate,
    Unanswered,
    Refused(String),
}

impl Starter {
    pub(super) fn spawn(jvm: &Jvm, folders: &Folders) -> io::Result<Self> {
        let process = jvm.process;
        let java_home = jvm.java_home().map(Path::to_owned);
        let file = if uses_jfr_itself(jvm, folders) {
            settings::slow(folders)
        } else {
            settings::usual(folders)
        };
        let parameters = settings::parameters(&file, &folders.inbox, "\"");
        let command = format!("JFR.start {}", parameters.join(" "));
        let objection = objection(jvm);
        let is_wanted = Arc::new(AtomicBool::new(true));
        let is_still_wanted = Arc::clone(&is_wanted);
        let thread = std::thread::Builder::new().spawn(move || match objection {
            Some(objection) => Start::Refused(objection.to_owned()),
            None => start(process, java_home.as_deref(), &command, &is_still_wanted),
        })?;
        Ok(Self { is_wanted, thread })
    }

    /// A starter that is not wanted stops waiting for its JVM.
    pub(super) fn set_wanted(&self, is_wanted: bool) {
        self.is_wanted.store(is_wanted, SeqCst);
    }

    pub(super) fn join(self) -> Start {
        self.thread.join().unwrap_or(Start::TooLate)
    }
}

fn start(process: u32, java_home: Option<&Path>, command: &str, is_wanted: &AtomicBool) -> Start {
    if !attach::wait_until_started(process, || is_wanted.load(SeqCst)) {
        return Start::TooLate;
    }
    match attach::run(process, java_home, command) {
        Ok(text) if text.contains("Started recording") => Start::Recording,
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Start::Unanswered,
        answer => {
            // A JVM that is on its way out fails in many ways, none of which is news.
            std::thread::sleep(Duration::from_millis(200));
            if is_wanted.load(SeqCst) {
                Start::Refused(refusal(answer))
            } else {
                Start::TooLate
            }
        }
    }
}

/// How a recording would harm this JVM.
fn objection(jvm: &Jvm) -> Option<&'static str> {
    if WRITES_ARCHIVE
        .iter()
        .any(|sign| jvm.arguments().contains(sign))
    {
        return Some("it writes a class-data archive, which JFR would change");
    }
    // After a second recording has started beside a stock one, a thread that attaches during a collection crashes.
    let is_jdk_8 = jvm.head.as_ref().is_some_and(|head| head.is_jdk_8);
    if is_jdk_8 && jvm.arguments().contains("-XX:StartFlightRecording") {
        return Some("it has a recording of its own, and a second one can crash JDK 8");
    }
    None
}

fn refusal(answer: io::Result<String>) -> String {
    match answer {
        Err(error) => format!("it could not be attached to: {error}"),
        Ok(text)
            if text.contains("jdk.jfr not found")
                || text.contains("Unknown diagnostic command") =>
        {
            "it has no flight recorder".to_owned()
        }
        Ok(text) => format!(
            "its flight recorder did not start: {}",
            text.trim().lines().next().unwrap_or_default()
        ),
    }
}

/// Stops our recording and no other. If that fails, it ends with the JVM.
pub(super) fn stop(jvm: &Jvm, destination: Option<&Path>) {
    let mut command = format!("JFR.stop name={RECORDING_NAME}");
    if let Some(destination) = destination {
        command += &format!(" filename=\"{}\"", destination.display());
    }
    let _ = attach::run(jvm.process, jvm.java_home(), &command);
}
