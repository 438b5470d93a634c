//! Writes a file so that it is never seen half-written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::scratch::Tracked;

/// Lets `write` fill a temporary file, which takes the place of `path` only when it is complete.
///
/// A symbolic link is followed, owner and permissions are kept, and a device or a pipe is written directly.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    if is_stream(path) {
        return fill(&File::options().append(true).open(path)?);
    }
    let old = fs::metadata(path).ok();
    let draft = Draft::beside(path)?;
    let file = draft.file.as_file();
    if let Some(old) = &old {
        #[cfg(unix)]
        keep_owner(file, old);
        file.set_permissions(old.permissions())?;
    }
    fill(file)?;
    // A full disk may show only now, and a crash must not leave an empty file in the place of a good one.
    if old.is_some() {
        file.sync_data()?;
    }
    draft.file.persist(&draft.destination)?;
    Ok(())
}

/// Only root may give a file away, and others only to their own groups. They keep what they can.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(old.uid()), None);
    let _ = fchown(file, None, Some(old.gid()));
}

/// Lets `write` fill a new file, which gets the name `path` only when it is complete.
///
/// Whatever had that name is not written to, so a link there cannot lead to harm. Nothing waits for the disk.
pub(crate) fn create(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let draft = Draft::new(std::path::absolute(path)?)?;
    write(draft.file.as_file())?;
    draft.file.persist(&draft.destination)?;
    Ok(())
}

/// Fails if [`replace`] could not even start, so that a long job need not run first.
pub fn probe(path: &Path) -> io::Result<()> {
    if !is_stream(path) {
        Draft::beside(path)?;
    }
    Ok(())
}

/// A temporary file that is to take another's place.
struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
    _tracked: Tracked,
}

impl Draft {
    fn beside(path: &Path) -> io::Result<Self> {
        let destination = real_path(path)?;
        // A rename asks only the folder, but a file that is protected must stay as it is.
        if destination.exists() {
            File::options().write(true).open(&destination)?;
        }
        Self::new(destination)
    }

    fn new(destination: PathBuf) -> io::Result<Self> {
        let folder = destination.parent().unwrap_or(&destination);
        // Unlike the crate's own private files, this one gets the permissions of any new file.
        let (file, tracked) = Tracked::new(|| {
            tempfile::Builder::new()
                .prefix(".jarscan-")
                .make_in(folder, |path| File::create_new(path))
        })?;
        Ok(Self {
            file,
            destination,
            _tracked: tracked,
        })
    }
}

/// `/dev/stdout` may lead to a regular file, which the shell has open and must keep.
fn is_stream(path: &Path) -> bool {
    let names_descriptor = path.parent().is_some_and(|folder| {
        ["/dev", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|known| folder == *known)
    });
    names_descriptor || fs::metadata(path).is_ok_and(|old| !old.is_file())
}

/// Where [`replace`] would put the file, whether or not it exists yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => real_path(&path.with_file_name("").join(target)),
            Err(_) => std::path::absolute(path),
        },
        found => found,
    }
}
