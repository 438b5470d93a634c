//! What a reader finds, before it is known which files belong together.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::branch::{Branch, BranchCount};
use super::decision::{CallProfile, ReasonId, Site, SiteCounts};
use super::file::FileKind;
use super::methods::MethodId;
use super::records::{CompilationRecord, HeapRecord};
use super::samples::{CodeRange, NativeSample, Sampler, Samples};
use super::settings::Settings;

/// A time after 2001 is a date. A smaller one counts from the start of a JVM, a trace or the machine.
pub(super) const FIRST_DATE_MILLISECONDS: i64 = 1_000_000_000_000;

/// A stretch of one file that is of one kind: most files, a chunk of a recording, or one answer of `jcmd`.
#[derive(Default)]
pub(super) struct Part {
    /// Its position among the files.
    pub file: u32,
    pub kind: FileKind,
    pub process: Option<u32>,
    /// When the JVM or the trace started, in milliseconds since 1970.
    pub started: Option<i64>,
    /// async-profiler takes `started` from the system, which may give any later moment of the process.
    pub is_start_rough: bool,
    /// Whether the JVM's options could make it write a text log, if they are known.
    pub could_print: Option<bool>,
    pub chunk: Option<Chunk>,
    pub settings: Settings,
    /// The JMH benchmarks that it shows running.
    pub benchmarks: HashSet<String>,
    /// Its compilations by id, in brief.
    pub sightings: HashMap<u32, Sighting>,
    /// Its compilations in full, if they are wanted.
    pub compilations: Vec<CompilationRecord>,
    /// The methods that a compiler worked on, each with whether an optimising one did.
    pub compiled: HashMap<MethodId, bool>,
    pub decisions: Decisions,
    /// The fullest reading of each branch, if they are wanted.
    pub branches: HashMap<Branch, BranchCount>,
    /// The decisions made in compiling each method that our own profiler may have made hot.
    pub suspect_decisions: HashMap<MethodId, Decisions>,
    /// When the program's own code first got hot, in milliseconds since the JVM started.
    pub program_started: Option<u32>,
    /// When each of the JDK's methods was first queued for compilation, on the same clock.
    pub first_queued: HashMap<MethodId, u32>,
    /// The methods that each thread had queued.
    pub queued_by_thread: HashMap<u64, HashSet<MethodId>>,
    /// With weights as the sampler gives them.
    pub samples: HashMap<(Sampler, MethodId), Samples>,
    /// How many of the program's samples had each method anywhere on the stack.
    pub on_stack: HashMap<MethodId, u64>,
    pub native_samples: Vec<NativeSample>,
    pub code: Vec<CodeRange>,
    pub heaps: Vec<HeapRecord>,
}

/// Tells one chunk of a recording from another.
#[derive(Clone)]
pub(super) struct Chunk {
    /// Nanoseconds since 1970.
    pub time: Range<i64>,
    pub start_ticks: i64,
    pub events: u64,
}

/// Enough of a compilation to find it again in another file.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub method: MethodId,
    /// Whether this part has the start of the compilation, and not only what became of its code.
    pub has_start: bool,
    /// When it started, in milliseconds: a date, or the JVM's uptime.
    pub time: Option<i64>,
    /// When a text log first says that its code was given up, on the same clock.
    pub ended: Option<i64>,
}

/// Inlining decisions.
#[derive(Default)]
pub(super) struct Decisions {
    pub counts: HashMap<ReasonId, u64>,
    pub refusals: HashMap<(Site, ReasonId), RefusedSite>,
    pub judged: HashSet<MethodId>,
    pub virtual_calls: HashSet<MethodId>,
    pub huge_callees: HashMap<MethodId, bool>,
    pub largest_inlined: Option<u32>,
}

#[derive(Default)]
pub(super) struct RefusedSite {
    pub counts: SiteCounts,
    /// From the compilation that saw the most calls.
    pub profile: Option<CallProfile>,
}

impl Part {
    /// The ids of the compilations that start in it, in no order.
    pub(super) fn started_ids(&self) -> impl Iterator<Item = u32> {
        self.sightings
            .iter()
            .filter(|(_, sighting)| sighting.has_start)
            .map(|(&id, _)| id)
    }

    /// The decisions of every compilation.
    pub(super) fn all_decisions(&self) -> impl Iterator<Item = &Decisions> {
        self.suspect_decisions.values().chain([&self.decisions])
    }

    /// How often one of these reasons was given.
    pub(super) fn count_of(&self, is_counted: impl Fn(ReasonId) -> bool) -> u64 {
        let counts = self.all_decisions().flat_map(|decisions| &decisions.counts);
        counts
            .filter(|&(&reason, _)| is_counted(reason))
            .map(|(_, count)| count)
            .sum()
    }
}
