/// Why a method cannot be analysed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    Malformed(crate::class::Error),
    /// The JVM would refuse the instruction that came from this offset.
    Unverifiable(u16),
    /// It would take too much time or memory.
    TooTangled,
}

impl From<crate::class::Error> for Flaw {
    fn from(error: crate::class::Error) -> Self {
        Self::Malformed(error)
    }
}

/// The most cells in any one table about a method. Real methods need less than a tenth of this.
const MOST_CELLS: usize = 1 << 24;

pub(super) fn within_limit(cells: usize) -> Result<(), Flaw> {
    if cells > MOST_CELLS {
        Err(Flaw::TooTangled)
    } else {
        Ok(())
    }
}
