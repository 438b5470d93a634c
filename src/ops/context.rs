//! What a command runs in, and the care that no output overwrites an input.

use std::path::Path;

use super::error::Error;
use super::messages::Messages;
use super::request::Request;
use crate::replace::{probe, real_path};

/// What a command runs in.
#[derive(Debug, Default)]
pub struct Context {
    /// What was asked.
    pub request: Request,
    /// What there is to say.
    pub messages: Messages,
}

impl Context {
    /// Fails if reading `path` would mean that the report overwrites an input.
    pub(super) fn guard(&self, path: &Path) -> Result<(), Error> {
        self.guard_real(path, &real_path(path).unwrap_or_default())
    }

    /// The same, for a file whose real path is known.
    pub(super) fn guard_real(&self, path: &Path, real_path: &Path) -> Result<(), Error> {
        if self.is_output(real_path) {
            return Err(Error::at(
                path,
                "this is an input, so the output cannot go there",
            ));
        }
        Ok(())
    }

    /// Reads a text file that people edit.
    pub(super) fn read_text(&self, path: &Path) -> Result<String, Error> {
        self.guard(path)?;
        crate::decoding::read_text(path).map_err(|error| Error::at(path, error))
    }

    /// Announces a file that the command will write besides its report.
    pub(super) fn reserve_output(&mut self, path: &Path) -> Result<(), Error> {
        probe(path).map_err(|error| Error::at(path, error))?;
        let real_path = real_path(path).map_err(|error| Error::at(path, error))?;
        if self.is_output(&real_path) {
            return Err(Error::at(path, "two outputs cannot go to one file"));
        }
        self.request.outputs.push(real_path);
        Ok(())
    }

    fn is_output(&self, real_path: &Path) -> bool {
        self.request
            .outputs
            .iter()
            .any(|output| output == real_path)
    }
}
