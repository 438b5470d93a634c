//! Temporary files and folders that go away even when a signal ends the process.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static PENDING: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn pending() -> MutexGuard<'static, Vec<PathBuf>> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file and folder that is in use, then calls `exit`. None can be made in between.
pub fn abandon<T>(exit: impl FnOnce() -> T) -> T {
    let mut paths = pending();
    for path in paths.drain(..) {
        // There is nobody left to tell of a failure.
        let _ = std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path));
    }
    exit()
}

/// Something temporary, which [`abandon`] knows of for as long as this lives.
#[derive(Debug)]
pub(crate) struct Tracked(PathBuf);

impl Tracked {
    pub(crate) fn new<T: AsRef<Path>>(
        create: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        let mut paths = pending();
        let created = create()?;
        paths.push(created.as_ref().to_owned());
        let tracked = Self(created.as_ref().to_owned());
        Ok((created, tracked))
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        let mut paths = pending();
        // Its owner may be dropped later than this, and a signal could come in between.
        let _ = std::fs::remove_file(&self.0);
        paths.retain(|path| *path != self.0);
    }
}

pub(crate) const FOLDER_PREFIX: &str = "jarscan-";

/// A new folder that only this user can enter. [`abandon`] does not know of it.
pub(crate) fn private_folder() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(FOLDER_PREFIX).tempdir()
}
