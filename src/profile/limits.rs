//! The `FreqInlineSize` that applies to each method of a run.

use crate::hotspot::{FREQ_INLINE_SIZE, MAX_INLINE_SIZE};
use crate::jit::{Heat, Log, Refusal};

pub(crate) struct Limits {
    /// By the position of the JVM in the log.
    by_jvm: Vec<u32>,
    /// For a method that no JVM refused.
    pub usual: u32,
    /// Whether the limit that was asked for is that of C1 and of cold calls, or lower, and not the JVM's for hot ones.
    is_small: bool,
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
        let is_below_own = |asked| log.jvms.iter().all(|jvm| asked < jvm.settings.hot_limit());
        let is_small = asked.is_some_and(|asked| asked <= MAX_INLINE_SIZE && is_below_own(asked));
        Self {
            by_jvm,
            usual,
            is_small,
        }
    }

    /// Whether a refusal that is no finding by itself is what was asked about.
    pub(super) fn asks_about(&self, refusal: &Refusal) -> bool {
        self.is_small && refusal.reason.is_for_small_limit()
    }

    /// The limit that a callee of this size has hit.
    pub(super) fn hit_by(&self, refusal: &Refusal, size: Option<u32>) -> u32 {
        let limit = self.of_jvm(refusal.jvm);
        let would_fit_if_hot = size.is_some_and(|size| size <= limit) && refusal.heat == Heat::Cold;
        if would_fit_if_hot && refusal.reason.is_for_small_limit() {
            limit.min(MAX_INLINE_SIZE)
        } else {
            limit
        }
    }

    pub(super) fn of_jvm(&self, jvm: u32) -> u32 {
        self.by_jvm[jvm as usize]
    }
}
