//! Samples from a native profiler, and the code ranges that give their addresses names.

use std::ops::Range;

use super::{Log, MethodId, Samples};

/// The class of the row for time outside compiled Java code.
pub(super) const NATIVE: &str = "(native)";
/// The class of the row for addresses that no one method can be shown to own.
pub(super) const UNRESOLVED: &str = "(unresolved)";
/// The class of the rows for the interpreter and the JVM's other generated code.
pub(super) const STUB: &str = "(stub)";

/// The JVM's clock and the profiler's agree only roughly. Closer than this to a change, a sample could be either side.
const CLOCK_SLACK_SECONDS: f64 = 0.025;

/// A time after 2001 is a date. A smaller one counts from a boot or from the start of a trace.
const FIRST_DATE_SECONDS: f64 = 1e9;

/// One sample, as the profiler gives it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NativeSample {
    /// The file that it came from, by its position in [`Log::files`].
    pub file: u32,
    /// The process that was running.
    pub process: Option<u32>,
    /// Nanoseconds on the profiler's clock.
    pub time: u64,
    /// The time or the cycles that it stands for.
    pub weight: u64,
    /// Where the top frame was; 0 if there was none.
    pub address: u64,
    /// Whether that is in a program file, a library or the kernel.
    pub is_native: bool,
    /// The name that the profiler itself found in a perf map.
    pub method: Option<MethodId>,
}

#[derive(Debug, Clone)]
pub(super) struct CodeRange {
    pub file: u32,
    pub addresses: Range<u64>,
    pub method: MethodId,
    /// Milliseconds since the JVM started.
    pub installed: Option<u32>,
}

impl Log {
    pub(super) fn add_native_sample(&mut self, sample: NativeSample) {
        self.file.samples += 1;
        self.native_samples.push(NativeSample { file: self.files.len() as u32, ..sample });
    }

    /// Adds the native samples to the others. Each file's weights are scaled to its number of samples,
    /// since time and cycles cannot be added.
    pub(super) fn resolve_native_samples(&mut self) {
        if self.native_samples.is_empty() {
            return;
        }
        let [native, unresolved] = [NATIVE, UNRESOLVED].map(|class| self.methods.id(class, "", None, None));
        self.code.sort_by_key(|code| code.addresses.start);
        let furthest_ends = self.code.iter().scan(0, |furthest, code| {
            *furthest = code.addresses.end.max(*furthest);
            Some(*furthest)
        });
        let furthest_ends: Vec<u64> = furthest_ends.collect();

        let mut resolved = Vec::with_capacity(self.native_samples.len());
        for samples in self.native_samples.chunk_by(|a, b| a.file == b.file) {
            let scale = samples.len() as f64 / samples.iter().map(|sample| sample.weight as f64).sum::<f64>().max(1.0);
            resolved.extend(samples.iter().map(|sample| {
                let before = self.code.partition_point(|code| code.addresses.start <= sample.address);
                let near =
                    (0..before).rev().take_while(|&at| furthest_ends[at] > sample.address).map(|at| &self.code[at]);
                let method = if sample.is_native { Some(native) } else { self.owner(sample, near) };
                (method.unwrap_or(unresolved), sample.weight as f64 * scale)
            }));
        }
        resolved
            .into_iter()
            .for_each(|(method, weight)| *self.samples.entry(method).or_default() += Samples::one(weight, false));
    }

    fn owner<'a>(&self, sample: &NativeSample, near: impl Iterator<Item = &'a CodeRange>) -> Option<MethodId> {
        let file = |code: &CodeRange| &self.files[code.file as usize];
        let is_of_process = |code: &&CodeRange| file(code).process.zip(sample.process).is_none_or(|(a, b)| a == b);
        let candidates: Vec<&CodeRange> =
            near.filter(|code| code.addresses.contains(&sample.address)).filter(is_of_process).collect();
        if candidates.is_empty() {
            return sample.method;
        }

        // How long each candidate had been there, where both sides have dates.
        let date = self.date_of(sample);
        let age = |code: &CodeRange| Some(date? - (file(code).started? as f64 + f64::from(code.installed?)) / 1e3);
        let newest_certain =
            candidates.iter().filter_map(|code| age(code)).filter(|&age| age > CLOCK_SLACK_SECONDS).reduce(f64::min);
        let has_dates = candidates.iter().any(|code| age(code).is_some());
        let mut possible = candidates.iter().filter(|code| match age(code) {
            Some(age) => age >= -CLOCK_SLACK_SECONDS && newest_certain.is_none_or(|newest| age <= newest),
            // A snapshot of the code cache says less than the log of the same process.
            None => !has_dates,
        });
        let first = possible.next()?.method;
        let name = |id: MethodId| (&self.methods[id].class, &self.methods[id].name, &self.methods[id].descriptor);
        possible.all(|code| name(code.method) == name(first)).then_some(first)
    }

    /// Seconds since 1970. An xctrace table counts from the start that its table of contents gives.
    fn date_of(&self, sample: &NativeSample) -> Option<f64> {
        let seconds = sample.time as f64 / 1e9;
        let mut contents = self
            .files
            .iter()
            .filter(|file| file.kind == super::FileKind::TraceContents && file.process == sample.process);
        if seconds > FIRST_DATE_SECONDS {
            Some(seconds)
        } else {
            Some(contents.next()?.started? as f64 / 1e3 + seconds)
        }
    }
}
