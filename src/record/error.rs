use std::io;

/// Why nothing was recorded.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Error(pub(super) String);

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(format!("cannot record: {error}"))
    }
}
