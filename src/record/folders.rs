//! The private folder of a run.
//!
//! The JVM options that the command inherits name files in it, and a JVM fails if they are missing. So unlike other
//! temporary folders, it is only emptied at the end, and removed once no process names it any more.
//!
//! A script that root runs may start its JVM as another user. For root, the folder can therefore be passed through,
//! though not listed, and anyone who knows the inbox's random name, which the inherited options tell, can write there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::options::LOG_PREFIX;
use super::{Error, processes};

#[derive(Debug, Clone)]
pub(super) struct Folders {
    pub root: PathBuf,
    /// Where the JVMs write.
    pub inbox: PathBuf,
    /// Where JVMs write that get its name as an argument, which every user can see.
    pub private_inbox: PathBuf,
    /// For what `hot` reads.
    pub results: PathBuf,
    /// For the files of a profiler.
    pub work: PathBuf,
}

impl Folders {
    pub fn create() -> Result<Self, Error> {
        let root = crate::scratch::private_folder()?;
        // The JVM's options have no way to escape these.
        if root
            .path()
            .to_str()
            .is_none_or(|path| path.contains([',', '%', '"']))
        {
            return Err(Error(format!(
                "a JVM cannot write to {}; set TMPDIR to a path without , % or \"",
                root.path().display()
            )));
        }
        let inbox = tempfile::Builder::new()
            .prefix("inbox-")
            .rand_bytes(12)
            .tempdir_in(root.path())?
            .keep();
        let folders = Self::around(&inbox);
        for folder in [&folders.private_inbox, &folders.results, &folders.work] {
            fs::create_dir(folder)?;
            set_mode(folder, 0o700)?;
        }
        if processes::can_change_user() {
            set_mode(&folders.inbox, 0o1733)?;
            set_mode(&folders.root, 0o711)?;
        }
        let _ = root.keep();
        Ok(folders)
    }

    pub fn around(inbox: &Path) -> Self {
        let root = inbox.parent().unwrap_or(inbox);
        Self {
            root: root.to_owned(),
            inbox: inbox.to_owned(),
            private_inbox: root.join("private"),
            results: root.join("logs"),
            work: root.join("work"),
        }
    }

    pub fn is_of_a_run(&self) -> bool {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        self.root.is_absolute()
            && name.starts_with(crate::scratch::FOLDER_PREFIX)
            && self.inbox.is_dir()
    }

    /// Writes a file that a JVM of any user may be reading at this moment.
    pub fn swap_in(&self, path: &Path, text: &str) -> io::Result<()> {
        let new = self.root.join("new");
        fs::write(&new, text)?;
        set_mode(&new, 0o644)?;
        fs::rename(new, path)
    }

    /// Removes all that no JVM needs, and returns whether that was everything.
    pub fn clear(&self) -> bool {
        // What cannot be removed is left to the system.
        let _ = fs::remove_dir_all(&self.results);
        let _ = fs::remove_dir_all(&self.work);
        let has_logs = entries(&self.inbox)
            .iter()
            .any(|(name, _)| name.starts_with(LOG_PREFIX));
        if has_logs || processes::may_name(&self.root) {
            return false;
        }
        let _ = fs::remove_dir_all(&self.root);
        true
    }
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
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

/// The entries of a folder with their names, or none if it cannot be read.
pub(super) fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let readable = fs::read_dir(folder).into_iter().flatten().flatten();
    readable
        .map(|entry| {
            (
                entry.file_name().to_string_lossy().into_owned(),
                entry.path(),
            )
        })
        .collect()
}
