//! Where the output goes.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use jarscan::ops::Error;
use jarscan::replace::{probe, replace};

use super::common::Common;

pub(super) enum Target {
    Stdout,
    File(PathBuf),
    Nowhere,
}

impl Target {
    /// Fails if the file cannot be written.
    pub(super) fn new(flags: &Common) -> Result<Self, Error> {
        let Some(path) = flags.output_file() else {
            return Ok(if flags.quiet {
                Self::Nowhere
            } else {
                Self::Stdout
            });
        };
        if path.is_dir() {
            return Err(Error::at(path, "this is a folder; -o takes a file"));
        }
        if path
            .parent()
            .is_some_and(|folder| folder != "" && !folder.is_dir())
        {
            return Err(Error::at(path, "its folder does not exist"));
        }
        probe(path).map_err(|error| Error::at(path, error))?;
        Ok(Self::File(path.to_owned()))
    }

    pub(super) fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        match self {
            Self::Nowhere => Ok(()),
            Self::File(path) => outcome(path, replace(path, write)),
            Self::Stdout => {
                let mut out = BufWriter::new(io::stdout().lock());
                let written = write(&mut out).and_then(|()| out.flush());
                outcome(Path::new("stdout"), written)
            }
        }
    }
}

fn outcome(name: &Path, written: io::Result<()>) -> Result<(), Error> {
    match written {
        // A reader that has seen enough, as with `| head`, is no error.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::at(name, error)),
        _ => Ok(()),
    }
}
