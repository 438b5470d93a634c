//! The events that sample where the time goes.

use foldhash::{HashMap, HashSet};
use jfrs::reader::Chunk;
use jfrs::reader::event::Accessor;
use jfrs::reader::value_descriptor::ValueDescriptor;

use super::fields::{field, method, number, text};
use crate::jit::file::Origin;
use crate::jit::methods::MethodId;
use crate::jit::reading::Reading;
use crate::jit::samples::{NATIVE, Sampler, Samples, UNRESOLVED, pseudo_method};

/// What async-profiler writes as the descriptor of a function that is not Java.
const NO_DESCRIPTOR: &str = "()L;";

/// JMH names its threads after the benchmark.
const JMH_THREAD: &str = "-jmh-worker-";

pub(super) struct SampleReader {
    is_async_profiler: bool,
    /// Each stack is looked at once. The key is its number in the chunk.
    stacks: HashMap<Option<i64>, Stack>,
    /// What the latest sample of CPU time stood for.
    period: u64,
}

struct Stack {
    top: MethodId,
    is_interpreted: bool,
    is_our_profilers: bool,
    /// Only in our own recordings.
    methods: HashSet<MethodId>,
    samples: u64,
}

impl SampleReader {
    pub(super) fn new(chunk: &Chunk) -> Self {
        let is_async_profiler = chunk
            .metadata
            .type_pool
            .get_types()
            .any(|kind| kind.name().starts_with("profiler."));
        Self {
            is_async_profiler,
            stacks: HashMap::default(),
            period: 1,
        }
    }

    fn sampler(&self, name: &str, event: &Accessor<'_>) -> Option<Sampler> {
        match name {
            // async-profiler gives a thread's state only when it samples by the wall clock.
            "jdk.ExecutionSample" if self.is_async_profiler => {
                match text(event, &["state", "name"]) {
                    Some("STATE_RUNNABLE" | "STATE_SLEEPING") => Some(Sampler::AsyncWall),
                    _ => Some(Sampler::AsyncCpu),
                }
            }
            "jdk.ExecutionSample" => Some(Sampler::Execution),
            "jdk.CPUTimeSample" | "jdk.CPUTimeSamplesLost" => Some(Sampler::CpuTime),
            "jdk.NativeMethodSample" => Some(Sampler::NativeMethod),
            "profiler.WallClockSample" => Some(Sampler::AsyncWall),
            _ => None,
        }
    }

    pub(super) fn read(&mut self, reading: &mut Reading, name: &str, event: &Accessor<'_>) {
        let Some(sampler) = self.sampler(name, event) else {
            return;
        };
        let stack = self
            .stacks
            .entry(stack_number(event))
            .or_insert_with(|| Stack::read(reading, event));
        if stack.is_our_profilers {
            return;
        }
        let count = number(event, "samples")
            .or_else(|| number(event, "lostSamples"))
            .unwrap_or(1u32)
            .into();
        stack.samples += count;
        self.period = number(event, "samplingPeriod")
            .filter(|&period| period > 0)
            .unwrap_or(self.period);
        let period = if sampler == Sampler::CpuTime {
            self.period
        } else {
            1
        };
        let interpreted = if stack.is_interpreted { count } else { 0 };
        reading.add_samples(
            sampler,
            stack.top,
            Samples {
                count,
                interpreted,
                weight: period.saturating_mul(count),
            },
        );

        let thread = text(event, &["sampledThread", "javaName"])
            .or_else(|| text(event, &["eventThread", "javaName"]));
        if let Some((benchmark, _)) = thread.and_then(|thread| thread.split_once(JMH_THREAD))
            && !reading.part.benchmarks.contains(benchmark)
        {
            reading.part.benchmarks.insert(benchmark.to_owned());
        }
    }

    pub(super) fn finish(self, reading: &mut Reading) {
        reading.part.is_start_rough = self.is_async_profiler;
        for stack in self.stacks.into_values() {
            for method in stack.methods {
                *reading.part.on_stack.entry(method).or_default() += stack.samples;
            }
        }
    }
}

fn stack_number(event: &Accessor<'_>) -> Option<i64> {
    match event.get_field_raw("stackTrace")?.value {
        ValueDescriptor::ConstantPool { constant_index, .. } => Some(*constant_index),
        _ => None,
    }
}

impl Stack {
    fn read(reading: &mut Reading, event: &Accessor<'_>) -> Self {
        let frames = || {
            field(event, &["stackTrace", "frames"])
                .and_then(Accessor::as_iter)
                .into_iter()
                .flatten()
        };
        let top = frames().next();
        let top_method = match &top {
            Some(top) if text(top, &["method", "descriptor", "string"]) == Some(NO_DESCRIPTOR) => {
                Some(pseudo_method(&mut reading.methods, NATIVE))
            }
            Some(top) => method(&mut reading.methods, top, "method"),
            None => None,
        };
        let mut methods = Vec::new();
        if reading.file.origin == Origin::Record {
            methods.extend(
                frames().filter_map(|frame| method(&mut reading.methods, &frame, "method")),
            );
        }
        // The recorder works on threads of its own, and on the main thread before the program does.
        let mut outermost_first = methods.iter().rev().map(|&method| &reading.methods[method]);
        let first_actor =
            outermost_first.find(|method| method.is_of_recorder() || !method.is_of_jdk());
        let is_our_profilers = first_actor.is_some_and(|method| method.is_of_recorder());
        Self {
            top: top_method.unwrap_or_else(|| pseudo_method(&mut reading.methods, UNRESOLVED)),
            is_interpreted: top
                .is_some_and(|top| text(&top, &["type", "description"]) == Some("Interpreted")),
            is_our_profilers,
            methods: methods.into_iter().collect(),
            samples: 0,
        }
    }
}
