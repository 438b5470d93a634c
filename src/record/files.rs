//! Small operations on files, the same on every system.

use std::path::{Path, PathBuf};
use std::{fs, io};

#[cfg(unix)]
pub(super) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub(super) fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

/// Hides a log from other users, who learn the inbox's name when a JVM passes its options on as arguments.
#[cfg(unix)]
pub(super) fn make_private(log: &Path) {
    use rustix::fs::{Mode, OFlags, fchmod, open};
    if let Ok(file) = open(
        log,
        OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    ) {
        let _ = fchmod(file, Mode::RUSR | Mode::WUSR);
    }
}

#[cfg(not(unix))]
pub(super) fn make_private(_log: &Path) {}

pub(super) struct Entry {
    pub name: String,
    pub path: PathBuf,
}

/// The entries of a folder, or none if it cannot be read.
pub(super) fn entries(folder: &Path) -> Vec<Entry> {
    let Ok(listing) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut entries = Vec::new();
    for entry in listing.flatten() {
        entries.push(Entry {
            name: entry.file_name().to_string_lossy().into_owned(),
            path: entry.path(),
        });
    }
    entries
}
