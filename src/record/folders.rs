//! The private folder of a run.
//!
//! The JVM options that the command inherits name files in it, and a JVM fails if they are missing. So unlike other
//! temporary folders, it is only emptied at the end, and removed once no process names it any more.
//!
//! A script that root runs may start its JVM as another user. For root, the folder can therefore be passed through,
//! though not listed, and anyone who knows the inbox's random name, which the inherited options tell, can write there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::Error;
use super::files::{entries, set_mode};
use super::processes;

/// How the name of a log in the inbox starts. The JVM puts `pid` and its process id for `%p`.
pub(super) const LOG_PREFIX: &str = "jit-pid";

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
    pub(super) fn create() -> Result<Self, Error> {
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

    pub(super) fn around(inbox: &Path) -> Self {
        let root = inbox.parent().unwrap_or(inbox);
        Self {
            root: root.to_owned(),
            inbox: inbox.to_owned(),
            private_inbox: root.join("private"),
            results: root.join("logs"),
            work: root.join("work"),
        }
    }

    pub(super) fn is_of_a_run(&self) -> bool {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        self.root.is_absolute()
            && name.starts_with(crate::scratch::FOLDER_PREFIX)
            && self.inbox.is_dir()
    }

    /// Writes a file that a JVM of any user may be reading at this moment.
    pub(super) fn swap_in(&self, path: &Path, text: &str) -> io::Result<()> {
        let new = self.root.join("new");
        fs::write(&new, text)?;
        set_mode(&new, 0o644)?;
        fs::rename(new, path)
    }

    /// Removes all that no JVM needs, and returns whether that was everything.
    pub(super) fn clear(&self) -> bool {
        // What cannot be removed is left to the system.
        let _ = fs::remove_dir_all(&self.results);
        let _ = fs::remove_dir_all(&self.work);
        let has_logs = entries(&self.inbox)
            .iter()
            .any(|entry| entry.name.starts_with(LOG_PREFIX));
        if has_logs || processes::may_name(&self.root) {
            return false;
        }
        let _ = fs::remove_dir_all(&self.root);
        true
    }
}
