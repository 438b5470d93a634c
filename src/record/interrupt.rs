//! How a signal handler and a recording talk to each other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// Ctrl-C, as a signal handler passes it on.
#[derive(Debug, Clone, Default)]
pub struct Interrupt {
    /// The handler sets this.
    pub is_requested: Arc<AtomicBool>,
    is_expected: Arc<AtomicBool>,
    is_stopping: Arc<AtomicBool>,
}

impl Interrupt {
    /// Whether there is a request that no recording will take as the order to stop its program.
    pub fn is_unanswered(&self) -> bool {
        !self.is_expected.load(SeqCst) && self.is_requested.load(SeqCst)
    }

    /// Whether a recording has begun to stop its program since this was last asked.
    pub fn has_begun_stopping(&self) -> bool {
        self.is_stopping.swap(false, SeqCst)
    }

    /// Says whether a recording is there to answer a request.
    pub(super) fn set_expected(&self, is_expected: bool) {
        self.is_expected.store(is_expected, SeqCst);
    }

    pub(super) fn begin_stopping(&self) {
        self.is_stopping.store(true, SeqCst);
    }

    /// Whether there is a request, which is then answered.
    pub(super) fn take(&self) -> bool {
        self.is_requested.swap(false, SeqCst)
    }
}
