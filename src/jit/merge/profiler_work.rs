//! Finds the compilations that only our own profiler caused.
//!
//! The flight recorder is written in Java, and starting it makes hundreds of the JDK's methods hot. Such a method is
//! known by being queued for compilation before the recorder is ready. The program may use it too: the samples then
//! show it on the program's stack, and it counts.

use foldhash::HashMap;

use crate::jit::methods::{MethodId, MethodName, Methods};
use crate::jit::part::Part;

/// With fewer samples, the program only passed through the method, as each does in making its first lambda.
const SAMPLES_OF_REAL_USE: u64 = 5;

/// A log and a recording have different ids for one method, since only the log has its size.
type Signature<'a> = (&'a str, &'a str, Option<&'a str>);

fn signature(method: &MethodName) -> Signature<'_> {
    (&method.class, &method.name, method.descriptor.as_deref())
}

pub(super) struct ProfilerWork {
    methods: foldhash::HashSet<MethodId>,
}

impl ProfilerWork {
    pub fn of(run: &[Part], methods: &Methods) -> Self {
        let mut on_stack = HashMap::<Signature<'_>, u64>::default();
        for (&method, &samples) in run.iter().flat_map(|part| &part.on_stack) {
            *on_stack.entry(signature(&methods[method])).or_default() += samples;
        }
        let ready = ready_time(run);
        let mut caused = foldhash::HashSet::default();
        for (&id, &queued) in run.iter().flat_map(|part| &part.first_queued) {
            let method = &methods[id];
            let was_warmed = method.is_of_recorder() || Some(i64::from(queued)) <= ready;
            if was_warmed && on_stack.get(&signature(method)).is_none_or(|&samples| samples < SAMPLES_OF_REAL_USE) {
                caused.insert(id);
            }
        }
        Self { methods: caused }
    }

    /// Whether the profiler is why `method` was compiled.
    pub fn explains(&self, method: MethodId) -> bool {
        self.methods.contains(&method)
    }
}

/// When the recorder had started, in milliseconds since the JVM did. `None` if there was no recorder.
fn ready_time(run: &[Part]) -> Option<i64> {
    let last_own_work = run.iter().find_map(|part| part.profiler_ready).map(i64::from);
    let jvm_started = run.iter().find_map(|part| part.started);
    let first_chunk = run.iter().filter_map(|part| Some(part.chunk.as_ref()?.time.start / 1_000_000)).min();
    let recording_started = first_chunk.zip(jvm_started).map(|(chunk, jvm)| chunk.saturating_sub(jvm));
    last_own_work.max(recording_started)
}
