//! The private folder of a run.
//!
//! The JVM options that the command inherits name files in it, and a JVM fails if they are missing. So unlike other
//! temporary folders, it is only emptied at the end, and removed once no process names it any more.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::options::LOG_PREFIX;
use super::{Error, processes};

#[derive(Debug, Clone)]
pub(super) struct Folders {
    pub root: PathBuf,
    /// Where the JVMs write.
    pub inbox: PathBuf,
    /// For what `hot` reads.
    pub results: PathBuf,
    /// For the files of a profiler.
    pub work: PathBuf,
}

impl Folders {
    pub fn create() -> Result<Self, Error> {
        let root = crate::scratch::private_folder()?;
        // The JVM's options have no way to escape these.
        if root.path().to_str().is_none_or(|path| path.contains([',', '%', '"'])) {
            return Err(Error(format!(
                "a JVM cannot write to {}; set TMPDIR to a path without , % or \"",
                root.path().display()
            )));
        }
        let folders = Self::at(root.path());
        for folder in [&folders.inbox, &folders.results, &folders.work] {
            fs::create_dir(folder)?;
        }
        let _ = root.keep();
        Ok(folders)
    }

    pub fn at(root: &Path) -> Self {
        Self { root: root.to_owned(), inbox: root.join("inbox"), results: root.join("logs"), work: root.join("work") }
    }

    pub fn is_of_a_run(&self) -> bool {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        self.root.is_absolute() && name.starts_with(crate::scratch::FOLDER_PREFIX) && self.inbox.is_dir()
    }

    /// Changes a file that a JVM may be reading at this moment.
    pub fn swap_in(&self, path: &Path, text: &str) -> io::Result<()> {
        let new = self.root.join("new");
        fs::write(&new, text)?;
        fs::rename(new, path)
    }

    /// Removes all that no JVM needs, and returns whether that was everything.
    pub fn clear(&self) -> bool {
        // What cannot be removed is left to the system.
        let _ = fs::remove_dir_all(&self.results);
        let _ = fs::remove_dir_all(&self.work);
        let has_logs = entries(&self.inbox).iter().any(|(name, _)| name.starts_with(LOG_PREFIX));
        if has_logs || processes::may_name(&self.root) {
            return false;
        }
        let _ = fs::remove_dir_all(&self.root);
        true
    }
}

/// The entries of a folder with their names, or none if it cannot be read.
pub(super) fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let readable = fs::read_dir(folder).into_iter().flatten().flatten();
    readable.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path())).collect()
}
