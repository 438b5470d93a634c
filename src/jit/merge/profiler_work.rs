//! Finds the compilations that only our own profiler caused.
//!
//! The flight recorder is written in Java, and starting and stopping it makes hundreds of the JDK's methods hot. Such
//! a method is known by being queued for compilation by one of the recorder's threads, or before any of the program's
//! methods, or as the recording ends. The program may use it too: the samples then show it on the program's stack,
//! and it counts.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::jit::methods::{MethodId, MethodName, Methods};
use crate::jit::part::Part;

/// With fewer samples, the program only passed through the method, as each does in making its first lambda.
const SAMPLES_OF_REAL_USE: u64 = 5;

/// The recorder begins to stop about this long before its last chunk ends.
const STOPPING_MILLISECONDS: i64 = 30;

/// A log and a recording have different ids for one method, since only the log has its size.
type Signature<'a> = (&'a str, &'a str, Option<&'a str>);

fn signature(method: &MethodName) -> Signature<'_> {
    (&method.class, &method.name, method.descriptor.as_deref())
}

pub(super) struct ProfilerWork {
    methods: HashSet<MethodId>,
}

impl ProfilerWork {
    pub(super) fn of(run: &[Part], methods: &Methods) -> Self {
        let mut on_stack = HashMap::<Signature<'_>, u64>::default();
        for (&method, &samples) in run.iter().flat_map(|part| &part.on_stack) {
            *on_stack.entry(signature(&methods[method])).or_default() += samples;
        }
        let Some(running) = time_of_program(run, methods) else {
            return Self {
                methods: HashSet::default(),
            };
        };
        let on_own_threads = queued_by_recorder(run, methods);
        let mut caused = HashSet::default();
        for (&id, &queued) in run.iter().flat_map(|part| &part.first_queued) {
            let method = &methods[id];
            let was_warmed = method.is_of_recorder()
                || on_own_threads.contains(&id)
                || !running.contains(&queued.into());
            let samples = on_stack.get(&signature(method)).copied().unwrap_or(0);
            if was_warmed && samples < SAMPLES_OF_REAL_USE {
                caused.insert(id);
            }
        }
        Self { methods: caused }
    }

    /// Whether the profiler is why `method` was compiled.
    pub(super) fn explains(&self, method: MethodId) -> bool {
        self.methods.contains(&method)
    }
}

/// The methods queued by the threads that ran the recorder's code and none of the program's.
fn queued_by_recorder(run: &[Part], methods: &Methods) -> HashSet<MethodId> {
    let mut all = HashSet::default();
    for queued in run.iter().flat_map(|part| part.queued_by_thread.values()) {
        let names = || queued.iter().map(|&method| &methods[method]);
        if names().any(|method| method.is_of_recorder()) && names().all(|method| method.is_of_jdk())
        {
            all.extend(queued);
        }
    }
    all
}

/// When the program had the JVM to itself, in milliseconds since that started. `None` if there was no recorder.
fn time_of_program(run: &[Part], methods: &Methods) -> Option<Range<i64>> {
    let last_chunk_end = run
        .iter()
        .filter_map(|part| Some(part.chunk.as_ref()?.time.end / 1_000_000))
        .max();
    let mut queued = run.iter().flat_map(|part| part.first_queued.keys());
    if last_chunk_end.is_none() && !queued.any(|&method| methods[method].is_of_recorder()) {
        return None;
    }
    let start = run
        .iter()
        .find_map(|part| part.program_started)
        .map_or(i64::MAX, |time| i64::from(time) + 1);
    let jvm_started = run.iter().find_map(|part| part.started);
    let end = last_chunk_end.zip(jvm_started).map(|(chunk, jvm)| {
        chunk
            .saturating_sub(jvm)
            .saturating_sub(STOPPING_MILLISECONDS)
    });
    Some(start..end.unwrap_or(i64::MAX))
}
