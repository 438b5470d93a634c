use std::fmt::Display;
use std::path::Path;

/// What is wrong with a baseline or a configuration, and where.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub(crate) struct Error {
    place: String,
    cause: String,
}

impl Error {
    pub(super) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self {
            place: path.display().to_string(),
            cause: cause.to_string(),
        }
    }

    pub(super) fn at_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self {
            place: format!("{}:{line}", path.display()),
            cause: cause.to_string(),
        }
    }
}
