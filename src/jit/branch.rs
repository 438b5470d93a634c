//! Which way conditional branches went, as C2 read it from the profile.

use super::methods::MethodId;

/// A conditional branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Branch {
    /// The method whose bytecode has it, wherever that was inlined.
    pub method: MethodId,
    /// Its offset in that bytecode.
    pub offset: u16,
}

/// How often a branch went each way while it was profiled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct BranchCount {
    /// It jumped.
    pub taken: u64,
    /// It fell through.
    pub not_taken: u64,
    /// Whether compiled code met a way that the profile had never seen.
    pub has_surprised: bool,
}

impl BranchCount {
    pub(super) fn keep_fuller(&mut self, other: Self) {
        // The second part settles ties, so that the order of files does not matter.
        let fullness = |count: Self| (count.taken.saturating_add(count.not_taken), count.taken);
        let has_surprised = self.has_surprised || other.has_surprised;
        if fullness(other) > fullness(*self) {
            *self = other;
        }
        self.has_surprised = has_surprised;
    }

    pub(super) fn add(&mut self, other: Self) {
        self.taken = self.taken.saturating_add(other.taken);
        self.not_taken = self.not_taken.saturating_add(other.not_taken);
        self.has_surprised |= other.has_surprised;
    }
}
