//! Writes a file so that it is never seen half-written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::scratch::Tracked;

/// Lets `write` fill a temporary file, which takes the place of `path` only when it is complete.
///
/// A symbolic link is followed, permissions are kept, and a device or a pipe is written directly.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    let old = fs::metadata(path).ok();
    if is_stream(path) {
        return fill(&File::options().append(true).open(path)?);
    }
    let (path, (new, _tracked)) = start(path)?;
    let has_old = old.is_some();
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    fill(new.as_file())?;
    // A full disk may show only now, and a crash must not leave an empty file in the place of a good one.
    if has_old {
        new.as_file().sync_data()?;
    }
    new.persist(&path)?;
    Ok(())
}

/// Fails if [`replace`] could not even start, so that a long job need not run first.
pub fn probe(path: &Path) -> io::Result<()> {
    if is_stream(path) {
        Ok(())
    } else {
        start(path).map(drop)
    }
}

/// The real path, and an empty temporary file beside it.
fn start(path: &Path) -> io::Result<(PathBuf, (NamedTempFile, Tracked))> {
    let path = real_path(path)?;
    // A rename asks only the folder, but a file that is protected must stay as it is.
    if path.exists() {
        File::options().write(true).open(&path)?;
    }
    let folder = path.parent().unwrap_or(&path);
    // Unlike the crate's own private files, this one gets the permissions of any new file.
    let new = Tracked::new(|| {
        tempfile::Builder::new()
            .prefix(".jarscan-")
            .make_in(folder, |path| File::create_new(path))
    })?;
    Ok((path, new))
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
