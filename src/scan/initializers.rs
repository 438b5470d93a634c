//! The one rule for `<clinit>`.

use crate::class::Utf8;

/// Whether static initializers count. They are never inlined, so commands leave them out unless asked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Initializers {
    /// They do not count.
    #[default]
    LeftOut,
    /// They count like any method.
    Included,
}

impl Initializers {
    /// From the flag `--include-clinit`.
    pub fn included_if(flag: bool) -> Self {
        if flag { Self::Included } else { Self::LeftOut }
    }

    /// Whether a method of this name counts.
    #[inline]
    pub fn admit(self, method: Utf8<'_>) -> bool {
        self == Self::Included || method != "<clinit>"
    }
}
