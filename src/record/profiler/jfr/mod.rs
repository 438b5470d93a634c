//! The JVM's own flight recorder. It takes only samples, since the log has the decisions.
//!
//! The option that starts JFR stops some JVMs from starting, and cannot be taken back, so it is never put in the
//! environment. A command that is itself `java` gets it as an argument if that is known to be safe. Every other JVM is
//! attached to as soon as it is up, where a refusal harms nothing. At the end the recording of a JVM that still runs
//! is stopped, and that of a killed one is taken from its repository.

mod repository;
mod samples;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use super::{Driver, Exported};
use crate::record::folders::{Folders, entries};
use crate::record::java::Java;
use crate::record::jvms::{Jvm, Jvms};
use crate::record::{attach, options};

const SETTINGS: &str = include_str!("samples.jfc");
const RECORDING_NAME: &str = "jarscan";

/// Signs of options that clash with starting JFR, that set it up in their own way, or that can hide such options.
const CLASHES: [&str; 11] = [
    "-XX:AOT",
    "-Xshare",
    "Archive",
    "SharedSpaces",
    "FlightRecord",
    "--limit-modules",
    "-XX:VMOptionsFile",
    "-XX:Flags",
    "-minimal",
    "-XX:DumpLoadedClassList",
    "-XX:+RecordDynamicDumpInfo",
];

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

pub(super) struct Jfr {
    first_arguments: Vec<String>,
    began: SystemTime,
    starters: BTreeMap<u32, Starter>,
}

/// A thread that starts the recording of one JVM.
struct Starter {
    is_wanted: Arc<AtomicBool>,
    thread: JoinHandle<Start>,
}

enum Start {
    Recording,
    /// The JVM, or the run, ended first.
    TooLate,
    Unanswered,
    Refused(String),
}

fn settings(folders: &Folders) -> PathBuf {
    folders.root.join("samples.jfc")
}

/// A JVM samples at the fastest rate that any recording asks for. These ask for no more than JFR's default does.
fn slow_settings(folders: &Folders) -> PathBuf {
    folders.root.join("slow-samples.jfc")
}

impl Jfr {
    pub fn new(
        folders: &Folders,
        java: Option<&Java<'_>>,
        arguments: &[OsString],
    ) -> io::Result<Self> {
        folders.swap_in(&settings(folders), SETTINGS)?;
        folders.swap_in(&slow_settings(folders), &SETTINGS.replace("10 ms", "20 ms"))?;
        let first_arguments = match java {
            Some(java) if !may_clash(arguments) => starting_arguments(java, folders),
            _ => Vec::new(),
        };
        Ok(Self {
            first_arguments,
            began: SystemTime::now(),
            starters: BTreeMap::new(),
        })
    }

    /// Says why, if the JVM's samples are missing.
    fn collect(&mut self, jvm: &Jvm, folders: &Folders) -> Result<(), String> {
        let start = match self.starters.remove(&jvm.process) {
            Some(starter) => starter.thread.join().unwrap_or(Start::TooLate),
            None if has_our_argument(jvm, folders) => Start::Recording,
            None => return Ok(()),
        };
        let is_recording = matches!(start, Start::Recording);
        // A start that got no answer in time may have happened since.
        if !jvm.has_ended && matches!(start, Start::Recording | Start::Unanswered) {
            stop(
                jvm,
                Some(
                    &folders
                        .inbox
                        .join(format!("stopped-pid-{}-.jfr", jvm.process)),
                ),
            );
        }
        let dumps = dumps(jvm, folders);
        let mut files = dumps.clone();
        if files.is_empty() && is_recording {
            files = match repository::emergency_dump(jvm, self.began) {
                Some(dump) => vec![dump],
                None => repository::find(jvm, self.began)
                    .map(|found| repository::chunks(&found))
                    .unwrap_or_default(),
            };
        }
        let result = folders
            .results
            .join(format!("samples-pid{}.jfr", jvm.process));
        let copied = fs::File::create(&result).and_then(|mut out| samples::copy(&files, &mut out));
        for dump in dumps {
            let _ = fs::remove_file(dump);
        }
        if !copied.as_ref().is_ok_and(|copied| copied.chunks > 0) {
            let _ = fs::remove_file(result);
        }
        let copied = copied.map_err(|error| error.to_string())?;
        match start {
            Start::Refused(cause) => Err(cause),
            Start::Unanswered if copied.chunks == 0 => {
                Err("it did not answer when JFR was to start".to_owned())
            }
            Start::Recording if copied.chunks == 0 => {
                Err("it ended before JFR had written any".to_owned())
            }
            Start::Recording | Start::Unanswered | Start::TooLate => Ok(()),
        }
    }
}

impl Driver for Jfr {
    fn first_arguments(&self) -> &[String] {
        &self.first_arguments
    }

    fn watch(&mut self, folders: &Folders, jvms: &Jvms<'_>) {
        for jvm in jvms.iter() {
            if let Some(starter) = self.starters.get(&jvm.process) {
                starter.is_wanted.store(!jvm.has_ended, SeqCst);
            } else if !jvm.has_ended && jvm.head.is_some() && !has_our_argument(jvm, folders) {
                self.starters.extend(
                    Starter::spawn(jvm, folders)
                        .ok()
                        .map(|starter| (jvm.process, starter)),
                );
            }
        }
    }

    fn export(&mut self, folders: &Folders, jvms: &Jvms<'_>) -> Exported {
        for starter in self.starters.values() {
            starter.is_wanted.store(false, SeqCst);
        }
        let mut by_cause = BTreeMap::<String, Vec<String>>::new();
        for jvm in jvms.iter() {
            if let Err(cause) = self.collect(jvm, folders) {
                by_cause
                    .entry(cause)
                    .or_default()
                    .push(jvm.process.to_string());
            }
        }
        empty_settings(folders);
        remove_leftovers(folders, jvms, self.began);
        let mut causes: Vec<_> = by_cause
            .iter()
            .map(|(cause, jvms)| format!("JVM {}: {cause}", jvms.join(", ")))
            .collect();
        if causes.is_empty()
            && !entries(&folders.results)
                .iter()
                .any(|(name, _)| name.ends_with(".jfr"))
        {
            causes.push("every JVM ended before JFR had started".to_owned());
        }
        Exported {
            shortfall: Some(causes.join("; ")).filter(|text| !text.is_empty()),
            failure_code: None,
        }
    }
}

impl Starter {
    fn spawn(jvm: &Jvm, folders: &Folders) -> io::Result<Self> {
        let process = jvm.process;
        let java_home = jvm.head.as_ref().and_then(|head| head.java_home.clone());
        let settings = if uses_jfr_itself(jvm, folders) {
            slow_settings(folders)
        } else {
            settings(folders)
        };
        let command = format!(
            "JFR.start {}",
            parameters(&settings, &folders.inbox, "\"").join(" ")
        );
        let objection = objection(jvm);
        let is_wanted = Arc::new(AtomicBool::new(true));
        let is_still_wanted = Arc::clone(&is_wanted);
        let thread = std::thread::Builder::new().spawn(move || {
            if let Some(objection) = objection {
                return Start::Refused(objection.to_owned());
            }
            if !attach::wait_until_started(process, || is_still_wanted.load(SeqCst)) {
                return Start::TooLate;
            }
            let answer = attach::run(process, java_home.as_deref(), &command);
            if answer
                .as_ref()
                .is_ok_and(|answer| answer.contains("Started recording"))
            {
                return Start::Recording;
            }
            if answer
                .as_ref()
                .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
            {
                return Start::Unanswered;
            }
            // A JVM that is on its way out fails in many ways, none of which is news.
            std::thread::sleep(Duration::from_millis(200));
            if is_still_wanted.load(SeqCst) {
                Start::Refused(refusal(answer))
            } else {
                Start::TooLate
            }
        })?;
        Ok(Self { is_wanted, thread })
    }
}

/// How a recording would harm this JVM.
fn objection(jvm: &Jvm) -> Option<&'static str> {
    if WRITES_ARCHIVE
        .iter()
        .any(|sign| arguments(jvm).contains(sign))
    {
        return Some("it writes a class-data archive, which JFR would change");
    }
    // After a second recording has started beside a stock one, a thread that attaches during a collection crashes.
    let is_jdk_8 = jvm.head.as_ref().is_some_and(|head| head.is_jdk_8);
    if is_jdk_8 && arguments(jvm).contains("-XX:StartFlightRecording") {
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

fn parameters(settings: &Path, inbox: &Path, quote: &str) -> [String; 4] {
    [
        format!("name={RECORDING_NAME}"),
        format!("settings={quote}{}{quote}", settings.display()),
        // Given a folder, each JVM makes up a name of its own.
        format!("filename={quote}{}{quote}", inbox.display()),
        "dumponexit=true".to_owned(),
    ]
}

fn may_clash(arguments: &[OsString]) -> bool {
    let variables = options::VARIABLES.into_iter().filter_map(std::env::var_os);
    variables.chain(arguments.iter().cloned()).any(|text| {
        let text = text.to_string_lossy();
        let names_file = text
            .split_whitespace()
            .any(|word| word.trim_start_matches(['"', '\'']).starts_with('@'));
        names_file || CLASHES.iter().any(|clash| text.contains(clash))
    })
}

/// None for a JVM without the flight recorder.
fn starting_arguments(java: &Java<'_>, folders: &Folders) -> Vec<String> {
    let start = format!(
        "-XX:StartFlightRecording={}",
        parameters(&settings(folders), &folders.private_inbox, "").join(",")
    );
    match java.query(&["--list-modules"]) {
        Ok(modules)
            if modules
                .lines()
                .any(|module| module.split('@').next() == Some("jdk.jfr")) =>
        {
            // JFR's greeting on stdout would upset whatever reads that.
            vec![start, "-Xlog:jfr*=error".to_owned()]
        }
        // JDK 8 has no modules.
        Err(_) if java.query(&["-XX:+FlightRecorder", "-version"]).is_ok() => vec![start],
        _ => Vec::new(),
    }
}

fn arguments(jvm: &Jvm) -> &str {
    jvm.head.as_ref().map_or("", |head| &head.arguments)
}

/// So it is for the command itself, and for a fork that got its parent's arguments, as under JMH.
fn has_our_argument(jvm: &Jvm, folders: &Folders) -> bool {
    // The log escapes what is not ASCII, but the folder's own name is.
    let run = folders
        .root
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let after =
        arguments(jvm).split_once(&format!("-XX:StartFlightRecording=name={RECORDING_NAME},"));
    after.is_some_and(|(_, rest)| rest.contains(&*run))
}

fn uses_jfr_itself(jvm: &Jvm, folders: &Folders) -> bool {
    arguments(jvm).matches("FlightRecord").count() > usize::from(has_our_argument(jvm, folders))
}

/// The files that the JVM wrote when its recording ended. One that did not get that far may leave an empty file.
fn dumps(jvm: &Jvm, folders: &Folders) -> Vec<PathBuf> {
    let part = format!("-pid-{}-", jvm.process);
    let all = entries(&folders.inbox)
        .into_iter()
        .chain(entries(&folders.private_inbox));
    let own = all.filter(|(name, _)| name.contains(&part) && name.ends_with(".jfr"));
    own.map(|(_, path)| path)
        .filter(|path| path.metadata().is_ok_and(|about| about.len() > 0))
        .collect()
}

/// Stops our recording and no other. If that fails, it ends with the JVM.
fn stop(jvm: &Jvm, destination: Option<&Path>) {
    let mut command = format!("JFR.stop name={RECORDING_NAME}");
    if let Some(destination) = destination {
        command += &format!(" filename=\"{}\"", destination.display());
    }
    let _ = attach::run(
        jvm.process,
        jvm.head.as_ref().and_then(|head| head.java_home.as_deref()),
        &command,
    );
}

/// A later fork that gets our argument from its parent needs the file, but should take no samples.
fn empty_settings(folders: &Folders) {
    let _ = folders.swap_in(
        &settings(folders),
        "<configuration version=\"2.0\"></configuration>\n",
    );
}

/// Removes what JFR left of JVMs that did not end normally, unless the user was recording too.
pub(in crate::record) fn remove_leftovers(folders: &Folders, jvms: &Jvms<'_>, since: SystemTime) {
    if !settings(folders).exists() {
        return;
    }
    let is_only_ours = |files: &[PathBuf]| {
        samples::copy(files, &mut io::sink()).is_ok_and(|seen| !seen.saw_other_events)
    };
    for jvm in jvms
        .iter()
        .filter(|jvm| jvm.has_ended && !uses_jfr_itself(jvm, folders))
    {
        if let Some(found) = repository::find(jvm, since)
            && is_only_ours(&repository::chunks(&found))
        {
            let _ = fs::remove_dir_all(found);
        }
        if let Some(dump) = repository::emergency_dump(jvm, since)
            && is_only_ours(std::slice::from_ref(&dump))
        {
            let _ = fs::remove_file(dump);
        }
    }
}

/// Stops the recordings of a run that nobody will report on.
pub(in crate::record) fn abandon(folders: &Folders, jvms: &Jvms<'_>) {
    const PATIENCE: Duration = Duration::from_secs(20);
    if !settings(folders).exists() {
        return;
    }
    empty_settings(folders);
    let since = Instant::now();
    for jvm in jvms.iter().filter(|jvm| !jvm.has_ended) {
        if attach::wait_until_started(jvm.process, || since.elapsed() < PATIENCE) {
            stop(jvm, None);
        }
    }
}
