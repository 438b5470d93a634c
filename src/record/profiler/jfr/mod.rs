//! The JVM's own flight recorder. It takes only samples, since the log has the decisions.
//!
//! The option that starts JFR stops some JVMs from starting, and cannot be taken back, so it is never put in the
//! environment. A command that is itself `java` gets it as an argument if that is known to be safe. Every other JVM is
//! attached to as soon as it is up, where a refusal harms nothing. At the end the recording of a JVM that still runs
//! is stopped, and that of a killed one is taken from its repository.

mod arguments;
mod control;
pub(in crate::record) mod leftovers;
mod repository;
mod samples;
mod settings;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, io};

use super::driver::{Driver, Exported};
use crate::record::files::entries;
use crate::record::folders::Folders;
use crate::record::java::Java;
use crate::record::jvms::{Jvm, Jvms};
use arguments::{has_our_argument, may_clash, starting_arguments};
use control::{Start, Starter};

pub(super) struct Jfr {
    first_arguments: Vec<String>,
    began: SystemTime,
    starters: BTreeMap<u32, Starter>,
}

impl Jfr {
    pub(super) fn new(
        folders: &Folders,
        java: Option<&Java<'_>>,
        arguments: &[OsString],
    ) -> io::Result<Self> {
        settings::write(folders)?;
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
            Some(starter) => starter.join(),
            None if has_our_argument(jvm, folders) => Start::Recording,
            None => return Ok(()),
        };
        let is_recording = matches!(start, Start::Recording);
        // A start that got no answer in time may have happened since.
        if !jvm.has_ended && matches!(start, Start::Recording | Start::Unanswered) {
            let destination = folders
                .inbox
                .join(format!("stopped-pid-{}-.jfr", jvm.process));
            control::stop(jvm, Some(&destination));
        }
        let dumps = dumps(jvm, folders);
        let files = if dumps.is_empty() && is_recording {
            repository::remains(jvm, self.began)
        } else {
            dumps.clone()
        };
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
                starter.set_wanted(!jvm.has_ended);
            } else if !jvm.has_ended && jvm.head.is_some() && !has_our_argument(jvm, folders) {
                // If no thread can be had, the next look tries again.
                if let Ok(starter) = Starter::spawn(jvm, folders) {
                    self.starters.insert(jvm.process, starter);
                }
            }
        }
    }

    fn export(&mut self, folders: &Folders, jvms: &Jvms<'_>) -> Exported {
        for starter in self.starters.values() {
            starter.set_wanted(false);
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
        settings::empty(folders);
        leftovers::remove(folders, jvms, self.began);
        let mut causes: Vec<_> = by_cause
            .iter()
            .map(|(cause, jvms)| format!("JVM {}: {cause}", jvms.join(", ")))
            .collect();
        let has_samples = entries(&folders.results)
            .iter()
            .any(|entry| entry.name.ends_with(".jfr"));
        if causes.is_empty() && !has_samples {
            causes.push("every JVM ended before JFR had started".to_owned());
        }
        let shortfall = if causes.is_empty() {
            None
        } else {
            Some(causes.join("; "))
        };
        Exported {
            shortfall,
            failure_code: None,
        }
    }
}

/// The files that the JVM wrote when its recording ended. One that did not get that far may leave an empty file.
fn dumps(jvm: &Jvm, folders: &Folders) -> Vec<PathBuf> {
    let part = format!("-pid-{}-", jvm.process);
    let mut dumps = Vec::new();
    for folder in [&folders.inbox, &folders.private_inbox] {
        for entry in entries(folder) {
            let is_own = entry.name.contains(&part) && entry.name.ends_with(".jfr");
            if is_own && entry.path.metadata().is_ok_and(|about| about.len() > 0) {
                dumps.push(entry.path);
            }
        }
    }
    dumps
}
