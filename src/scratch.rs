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
    pub fn new<T: AsRef<Path>>(create: impl FnOnce() -> io::Result<T>) -> io::Result<(T, Self)> {
        let mut paths = pending();
        let created = create()?;
        paths.push(created.as_ref().to_owned());
        let tracked = Self(created.as_ref().to_owned());
        Ok((created, tracked))
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        pending().retain(|path| *path != self.0);
    }
}

/// A folder that only this user can enter, removed with its contents when it is dropped.
#[derive(Debug)]
pub(crate) struct ScratchFolder((tempfile::TempDir, Tracked));

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Tracked::new(|| builder.prefix("jarscan-").tempdir()).map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.0.path()
    }
}
