//! What a JVM says about its compilers, in one small model. Each kind of file has a reader of its own.
//!
//! The kind is recognised from the content. Nothing but names and numbers is taken from a file:
//! its system properties and command line stay out of the model.

mod code_heaps;
mod code_list;
mod compilation;
mod graal;
mod jfr;
mod log_compilation;
mod methods;
mod model;
mod native;
mod perf_map;
mod perf_script;
mod print_compilation;
mod read;
mod reasons;
mod runs;
mod text;
mod xctrace;
mod xml;

pub use compilation::{Compilation, Compiler, Outcome};
pub use methods::{MethodId, MethodName, Methods};
pub use model::{FileKind, FileSummary, Heap, Log, Reason, Refusal, Samples, SiteCounts, Wanted};
pub use native::NativeSample;
pub use read::LONGEST_LINE;
pub use reasons::HOT_TOO_BIG;
pub use xctrace::TraceContents;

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
