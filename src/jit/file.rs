//! What is known of each file that was read.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

/// The kinds of file. Where several describe one event, the one that says most comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// `-XX:+LogCompilation`.
    LogCompilation,
    /// One compiler thread's part of that, which only a killed JVM leaves behind.
    ThreadLog,
    /// A JFR recording.
    Recording,
    /// `-XX:+PrintCompilation` or `-XX:+PrintInlining`.
    PrintCompilation,
    /// `-Xlog:jit+...`.
    UnifiedLog,
    /// Graal's own lines.
    Graal,
    /// `jcmd Compiler.codelist`.
    CodeList,
    /// `jcmd Compiler.codecache` or `-XX:+PrintCodeCache`.
    CodeHeaps,
    /// `jcmd Compiler.perfmap`.
    PerfMap,
    /// `perf script` output, or a table from `xctrace`.
    Profile,
    /// The table of contents from `xctrace`.
    TraceContents,
    /// What `jcmd` prints when the JVM lacks the command.
    FailedCommand,
    /// Nothing in it was recognised.
    #[default]
    Unknown,
}

impl FileKind {
    /// Whether it is made of the lines that the JVM prints as it compiles.
    pub fn is_text_log(self) -> bool {
        matches!(self, Self::PrintCompilation | Self::UnifiedLog)
    }

    /// Whether it is a LogCompilation file, or one thread's part of that.
    pub(super) fn is_xml_log(self) -> bool {
        matches!(self, Self::LogCompilation | Self::ThreadLog)
    }
}

/// Who chose the options that made a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// The user.
    #[default]
    User,
    /// `jarscan record`. What its profiler made the JVM do is left out.
    Record,
}

/// What one file held.
#[derive(Debug, Clone, Default)]
pub struct FileSummary {
    /// Where it is.
    pub path: PathBuf,
    /// What it is.
    pub kind: FileKind,
    /// Who had it written.
    pub origin: Origin,
    /// How many inlining decisions it had.
    pub decisions: u64,
    /// How many compilations it had.
    pub compilations: u64,
    /// How many of those had a size of machine code.
    pub machine_code_sizes: u64,
    /// How many counts of branches it had, if those are wanted.
    pub branches: u64,
    /// How many regions of the code cache it had.
    pub heaps: u64,
    /// How many samples it had.
    pub samples: u64,
    /// How many ranges of machine code it had.
    pub code_ranges: u64,
    /// Whether a later snapshot of the same JVM replaces it.
    pub is_superseded: bool,
    /// Whether nothing in it could show that another file is of the same run.
    pub is_unidentified: bool,
    /// Whether it counts as one run with another file, on evidence that a second run could also give.
    pub is_matched_by_guess: bool,
    /// Refusals as `hot method too big` whose line was torn, so that the method is unknown.
    pub torn_findings: u64,
    /// How many lines look like decisions, and could not be read.
    pub unread_lines: u64,
    /// The number of the first of those.
    pub first_unread_line: Option<u64>,
    /// Whether a LogCompilation file ends early.
    pub is_cut_off: bool,
    /// The thread logs that it names and does not contain.
    pub thread_logs: Vec<PathBuf>,
}

impl FileSummary {
    /// Its name, without its folder.
    pub(super) fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }
}

/// A region of the code cache. Sizes are in kilobytes.
#[derive(Debug, Clone)]
pub struct Heap {
    /// The JVM that it belongs to, by its position in [`Log::jvms`](super::Log::jvms).
    pub jvm: u32,
    /// The JVM's name for it.
    pub name: String,
    /// What is reserved for it.
    pub size: u64,
    /// What was in use.
    pub used: u64,
    /// The most that had been in use.
    pub max_used: u64,
    /// What was free.
    pub free: u64,
    /// Where it is; empty if the file does not say.
    pub addresses: Range<u64>,
}
