/// Why a file could not be read to its end. What came before is in the model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("not a JIT log, a JFR recording, a code list or a profile")]
    UnknownKind,
    #[error("byte {0}: {1}")]
    At(u64, String),
    #[error("{0}")]
    Content(String),
}
