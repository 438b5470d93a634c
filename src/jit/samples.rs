//! Samples, and the ranges of machine code that give their addresses names.

use std::ops::Range;

use super::methods::{MethodId, Methods};

/// The class of the row for time outside compiled Java code.
pub(super) const NATIVE: &str = "(native)";
/// The class of the row for samples that no one method can be shown to own.
pub(super) const UNRESOLVED: &str = "(unresolved)";
/// The class of the rows for the interpreter and the JVM's other generated code.
pub(super) const STUB: &str = "(stub)";

/// The id of a row that is no method, such as [`NATIVE`].
pub(super) fn pseudo_method(methods: &mut Methods, class: &str) -> MethodId {
    methods.id(class, "", None, None)
}

/// How much of the time a method had.
#[derive(Debug, Clone, Copy, Default)]
pub struct Samples {
    /// How often it was on top of the stack.
    pub count: u64,
    /// How often it was then in the interpreter, where the source says.
    pub interpreted: u64,
    /// The count in millionths, with each sample weighted by the time that it stands for.
    pub weight: u64,
}

impl Samples {
    /// One sample outside the interpreter.
    pub(super) fn single(weight: u64) -> Self {
        Self {
            count: 1,
            interpreted: 0,
            weight,
        }
    }
}

impl std::ops::AddAssign for Samples {
    fn add_assign(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.interpreted = self.interpreted.saturating_add(other.interpreted);
        self.weight = self.weight.saturating_add(other.weight);
    }
}

/// What took a sample in a recording, the best measure of CPU time first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sampler {
    /// The JDK's `jdk.CPUTimeSample`.
    CpuTime,
    /// async-profiler, on CPU time or a hardware event.
    AsyncCpu,
    /// The JDK's `jdk.ExecutionSample`: threads that are running Java code.
    Execution,
    /// async-profiler, on the wall clock.
    AsyncWall,
    /// The JDK's `jdk.NativeMethodSample`: threads in native code, whether they run or wait.
    NativeMethod,
}

impl Sampler {
    /// Whether it also samples threads that wait.
    pub fn is_wall_clock(self) -> bool {
        self >= Self::AsyncWall
    }
}

/// One sample, as a native profiler gives it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct NativeSample {
    /// The process that was running.
    pub process: Option<u32>,
    /// Nanoseconds on the profiler's clock; 0 if the profile has no times.
    pub time: u64,
    /// The time or the cycles that it stands for.
    pub weight: u64,
    /// Where the top frame was; 0 if there was none.
    pub address: u64,
    /// Whether that is in a program file, a library or the kernel.
    pub is_native: bool,
    /// The name that the profiler itself found for it.
    pub method: Option<MethodId>,
    /// Whether the profiler knew which code was at the address at that time, so that its name is sure.
    pub is_named_exactly: bool,
}

/// Where a method's machine code was.
#[derive(Debug, Clone)]
pub(super) struct CodeRange {
    pub addresses: Range<u64>,
    pub method: MethodId,
    /// Milliseconds since the JVM started.
    pub installed: Option<u32>,
}
