//! Tidies up after JFR.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use super::arguments::uses_jfr_itself;
use super::{control, repository, samples, settings};
use crate::record::attach;
use crate::record::folders::Folders;
use crate::record::jvms::Jvms;

/// Removes what JFR left of JVMs that did not end normally, unless the user was recording too.
pub(in crate::record) fn remove(folders: &Folders, jvms: &Jvms<'_>, since: SystemTime) {
    if !settings::exist(folders) {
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
pub(in crate::record) fn stop_recordings(folders: &Folders, jvms: &Jvms<'_>) {
    const PATIENCE: Duration = Duration::from_secs(20);
    if !settings::exist(folders) {
        return;
    }
    settings::empty(folders);
    let since = Instant::now();
    for jvm in jvms.iter().filter(|jvm| !jvm.has_ended) {
        if attach::wait_until_started(jvm.process, || since.elapsed() < PATIENCE) {
            control::stop(jvm, None);
        }
    }
}
