//! What a JVM says about its compilers, in one small model.
//!
//! A [`LogBuilder`] reads files of any kind, each recognised by its content. It then works out which of them
//! describe the same JVM, so that the finished [`Log`] counts each event once. Nothing but names and numbers is
//! taken from a file: its system properties and command line stay out of the model.

mod branch;
mod branch_profile;
mod builder;
mod compilation;
mod decision;
mod error;
mod file;
pub(crate) mod jfr_format;
mod log;
mod merge;
mod methods;
mod part;
mod read;
mod reading;
mod reasons;
mod records;
mod samples;
mod settings;
#[cfg(test)]
mod tests;

pub use branch::{Branch, BranchCount};
pub use branch_profile::BranchProfile;
pub use builder::LogBuilder;
pub use compilation::{Compilation, Compiler, Outcome};
pub use decision::{Heat, Reason, Refusal, SiteCounts};
pub use error::Error;
pub use file::{FileKind, FileSummary, Heap, Origin};
pub use log::{Jvm, Log};
pub use methods::{MethodId, MethodName, Methods};
pub use read::{LONGEST_LINE, TraceContents};
pub use reading::Wanted;
pub use reasons::{HOT_TOO_BIG, TOO_BIG};
pub use samples::{NativeSample, Sampler, Samples};
pub use settings::Settings;
