//! What the limits mean for one method.

use super::limits::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT};
use crate::report::Term;

/// What HotSpot does with a hot method of some size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Inlined, with room to grow.
    Fits,
    /// Inlined whatever its size: a method of the JDK with `@ForceInline`.
    Forced,
    /// Inlined, but not with one more byte.
    AtLimit,
    /// Compiled, but not inlined.
    TooBig,
    /// Never compiled.
    Huge,
}

impl Verdict {
    /// The verdict on `size` bytes when `FreqInlineSize` is `limit`.
    pub fn of(size: u32, limit: u32) -> Self {
        if size > HUGE_METHOD_LIMIT {
            Self::Huge
        } else if size > limit {
            Self::TooBig
        } else if size == limit {
            Self::AtLimit
        } else {
            Self::Fits
        }
    }

    /// The word for [`Self::Forced`] with its sentence, for the reports that can have it.
    pub fn forced_meaning() -> Term {
        let meaning =
            "A method of the JDK with @ForceInline. HotSpot inlines it whatever its size.";
        Self::Forced.term(meaning.to_owned())
    }

    /// The verdicts that are findings, each with a sentence for someone who has not met it.
    pub fn meanings(limit: u32) -> Vec<Term> {
        let given = match limit {
            FREQ_INLINE_SIZE => String::new(),
            _ => format!(
                " That holds with -XX:FreqInlineSize={limit}; the default is {FREQ_INLINE_SIZE}."
            ),
        };
        let at_limit = format!(
            "Exactly {limit} bytes. HotSpot still inlines it where it is hot, \
             but not with one more byte.{given}"
        );
        let too_big = format!(
            "Over {limit} bytes. It is compiled but never inlined, so its callers pay for each call \
             and cannot be optimised across it.{given}"
        );
        let huge = format!(
            "Over {HUGE_METHOD_LIMIT} bytes. It is never compiled: \
             it runs in the interpreter however hot it gets."
        );
        vec![
            Self::AtLimit.term(at_limit),
            Self::TooBig.term(too_big),
            Self::Huge.term(huge),
        ]
    }

    fn term(self, meaning: String) -> Term {
        Term {
            word: self.label(),
            meaning,
        }
    }

    /// The word for it in reports.
    pub fn label(self) -> &'static str {
        match self {
            Self::Fits => "fits",
            Self::Forced => "forced",
            Self::AtLimit => "at-limit",
            Self::TooBig => "too-big",
            Self::Huge => "huge",
        }
    }
}
