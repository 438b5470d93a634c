//! The `FreqInlineSize` that applies to each method of a run.

use crate::hotspot::FREQ_INLINE_SIZE;
use crate::jit::Log;

pub(crate) struct Limits {
    /// By the position of the JVM in the log.
    by_jvm: Vec<u32>,
    /// For a method that no JVM refused.
    pub usual: u32,
}

impl Limits {
    /// `asked` overrides what the logs say.
    pub(crate) fn new(log: &Log, asked: Option<u32>) -> Self {
        let by_jvm: Vec<u32> = log
            .jvms
            .iter()
            .map(|jvm| asked.unwrap_or(jvm.settings.hot_limit()))
            .collect();
        let busiest = log
            .jvms
            .iter()
            .zip(&by_jvm)
            .max_by_key(|(jvm, _)| jvm.decisions);
        let usual = busiest.map_or(asked.unwrap_or(FREQ_INLINE_SIZE), |(_, &limit)| limit);
        Self { by_jvm, usual }
    }

    pub(super) fn of_jvm(&self, jvm: u32) -> u32 {
        self.by_jvm[jvm as usize]
    }
}
