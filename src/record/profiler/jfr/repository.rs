//! The folder in which JFR keeps a JVM's chunks until a recording ends. It stays when the JVM is killed.
//! JDK 8 and 11 also copy it to their working folder at `Runtime.halt`, as later ones do when they crash.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::record::attach::JVM_TEMP;
use crate::record::files::entries;
use crate::record::jvms::Jvm;

/// File times are coarser than the clock.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

/// The files that are left of a recording that never ended.
pub(super) fn remains(jvm: &Jvm, since: SystemTime) -> Vec<PathBuf> {
    if let Some(dump) = emergency_dump(jvm, since) {
        return vec![dump];
    }
    match find(jvm, since) {
        Some(repository) => chunks(&repository),
        None => Vec::new(),
    }
}

/// One that is older than `since` was left by an earlier process with the same id.
pub(super) fn find(jvm: &Jvm, since: SystemTime) -> Option<PathBuf> {
    let head = jvm.head.as_ref()?;
    let parent = head
        .jfr_repository
        .as_ref()
        .or(head.temp_folder.as_ref())
        .unwrap_or(&JVM_TEMP);
    let found = entries(parent)
        .into_iter()
        .find(|entry| is_name_for(&entry.name, jvm.process) && is_new(&entry.path, since));
    found.map(|entry| entry.path)
}

pub(super) fn emergency_dump(jvm: &Jvm, since: SystemTime) -> Option<PathBuf> {
    let dump = jvm
        .head
        .as_ref()?
        .working_folder
        .join(format!("hs_err_pid{}.jfr", jvm.process));
    Some(dump).filter(|dump| is_new(dump, since))
}

fn is_new(path: &Path, since: SystemTime) -> bool {
    let about = path.symlink_metadata();
    about.is_ok_and(|about| {
        !about.is_symlink()
            && about
                .modified()
                .is_ok_and(|time| time + CLOCK_SLACK >= since)
    })
}

/// As in `2025_01_31_23_59_59_4711`.
fn is_name_for(name: &str, process: u32) -> bool {
    let numbers: Option<Vec<u32>> = name.split('_').map(|part| part.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.len() == 7 && numbers[6] == process)
}

pub(super) fn chunks(repository: &Path) -> Vec<PathBuf> {
    let mut chunks: Vec<_> = entries(repository)
        .into_iter()
        .map(|entry| entry.path)
        .collect();
    chunks.sort();
    chunks
}
