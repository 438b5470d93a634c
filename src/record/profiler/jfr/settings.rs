//! What our recordings are called, and the files that tell them what to sample.

use std::io;
use std::path::{Path, PathBuf};

use crate::record::folders::Folders;

pub(super) const RECORDING_NAME: &str = "jarscan";

const SETTINGS: &str = include_str!("samples.jfc");

pub(super) fn usual(folders: &Folders) -> PathBuf {
    folders.root.join("samples.jfc")
}

/// A JVM samples at the fastest rate that any recording asks for. These ask for no more than JFR's default does.
pub(super) fn slow(folders: &Folders) -> PathBuf {
    folders.root.join("slow-samples.jfc")
}

pub(super) fn write(folders: &Folders) -> io::Result<()> {
    folders.swap_in(&usual(folders), SETTINGS)?;
    folders.swap_in(&slow(folders), &SETTINGS.replace("10 ms", "20 ms"))
}

/// Whether this run's profiler is JFR.
pub(super) fn exist(folders: &Folders) -> bool {
    usual(folders).exists()
}

/// A later fork that gets our argument from its parent needs the file, but should take no samples.
pub(super) fn empty(folders: &Folders) {
    let _ = folders.swap_in(
        &usual(folders),
        "<configuration version=\"2.0\"></configuration>\n",
    );
}

/// What starts a recording, in an option or in a command.
pub(super) fn parameters(settings: &Path, inbox: &Path, quote: &str) -> [String; 4] {
    [
        format!("name={RECORDING_NAME}"),
        format!("settings={quote}{}{quote}", settings.display()),
        // Given a folder, each JVM makes up a name of its own.
        format!("filename={quote}{}{quote}", inbox.display()),
        "dumponexit=true".to_owned(),
    ]
}
