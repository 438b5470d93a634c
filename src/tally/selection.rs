//! Which methods the main scan lists.

use std::ops::RangeInclusive;

use crate::class::Member;
use crate::scan::{Initializers, Method};

/// Which methods to list.
#[derive(Debug, Clone)]
pub struct Selection {
    /// The sizes to list, in bytes.
    pub sizes: RangeInclusive<u32>,
    /// Whether `<clinit>` counts.
    pub initializers: Initializers,
}

impl Selection {
    /// Whether this method counts at all, whatever its size.
    #[inline]
    pub(super) fn counts(&self, member: &Member<'_>) -> bool {
        self.initializers.admit(member.name())
    }

    #[inline]
    pub(super) fn lists(&self, method: &Method<'_>) -> bool {
        self.sizes.contains(&method.code.size()) && self.counts(&method.member)
    }
}
