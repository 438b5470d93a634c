//! The finished model: compilations, inlining decisions and samples, from any number of files.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::branch::{Branch, BranchCount};
use super::compilation::Compilation;
use super::decision::{Reason, Refusal, SiteCounts};
use super::file::{FileSummary, Heap};
use super::methods::{MethodId, Methods};
use super::samples::{NativeSample, Samples};
use super::settings::Settings;

/// One run of one JVM.
#[derive(Debug, Clone, Default)]
pub struct Jvm {
    /// What reports call it: its benchmark under JMH, or else its process id, or else its first file.
    pub label: String,
    /// Its process id.
    pub process: Option<u32>,
    /// Its limits.
    pub settings: Settings,
    /// The largest method that C2 inlined because the call was hot.
    pub largest_inlined: Option<u32>,
    /// How many inlining decisions it made.
    pub decisions: u64,
}

/// All that was read. Each event is in it once, however many files describe it.
#[derive(Debug, Default)]
pub struct Log {
    /// The files, in the order of reading.
    pub files: Vec<FileSummary>,
    /// The JVMs that they describe.
    pub jvms: Vec<Jvm>,
    /// The methods that the other fields name.
    pub methods: Methods,
    /// The compilations, if they are wanted.
    pub compilations: Vec<Compilation>,
    /// The methods that a compiler worked on, each with whether an optimising one did.
    pub compiled: HashMap<MethodId, bool>,
    /// C2's refusals for the callee's size, and the others if they are wanted.
    pub refusals: HashMap<Refusal, SiteCounts>,
    /// How often each reason was given.
    pub reasons: HashMap<Reason, u64>,
    /// The callees that C2 made any decision on, but for those that are known to be small.
    pub judged: HashSet<MethodId>,
    /// The methods that C2 found no single target for.
    pub virtual_calls: HashSet<MethodId>,
    /// The callees that are too big to compile, each with whether it is known to have run.
    pub huge_callees: HashMap<MethodId, bool>,
    /// Which way each branch went, if that is wanted, summed over the JVMs.
    pub branches: HashMap<Branch, BranchCount>,
    /// How often each method was on top of the stack, by the position of its JVM in [`Self::jvms`].
    pub samples: HashMap<(u32, MethodId), Samples>,
    /// Whether those are samples of the wall clock, since there are none of CPU time.
    pub is_wall_clock: bool,
    /// How many of async-profiler's wall-clock samples were left out for those of CPU time.
    pub wall_clock_left_out: u64,
    /// The samples of native profilers as they were read. [`Self::samples`] includes them.
    pub native_samples: Vec<NativeSample>,
    /// The regions of the code cache.
    pub heaps: Vec<Heap>,
}

impl Log {
    /// The thread logs that a cut-off file names and that were not read.
    pub fn missing_thread_logs<'a>(
        &'a self,
        file: &'a FileSummary,
    ) -> impl Iterator<Item = &'a PathBuf> {
        file.thread_logs
            .iter()
            .filter(move |named| file.is_cut_off && !self.has_read(named))
    }

    fn has_read(&self, thread_log: &std::path::Path) -> bool {
        // The JVM may have run on another system, so either separator may be in the name.
        let named = thread_log.to_string_lossy();
        let mut names = self.files.iter().filter_map(|file| file.path.file_name());
        names.any(|name| named.ends_with(name.to_string_lossy().trim_end_matches(".gz")))
    }
}
