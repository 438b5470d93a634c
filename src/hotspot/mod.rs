//! HotSpot's limits on the size of a method's bytecode. A method exactly at a limit passes it.

mod compile_command;

pub use compile_command::{Caveat, CompileCommand, Unspellable};

/// `-XX:MaxInlineSize`: the largest method inlined at a call site that is not hot.
pub const MAX_INLINE_SIZE: u32 = 35;

/// `-XX:FreqInlineSize` on x86, AArch64 and RISC-V: the largest method inlined at a hot call site.
pub const FREQ_INLINE_SIZE: u32 = 325;

/// `HugeMethodLimit`: the largest method that is compiled at all.
pub const HUGE_METHOD_LIMIT: u32 = 8000;

/// `DesiredMethodLimit`: C2 inlines nothing that would bring a compilation to this size.
pub const DESIRED_METHOD_LIMIT: u32 = 8000;

/// The descriptors of `@ForceInline`, in JDK 8 and since.
pub const FORCE_INLINE: [&str; 2] = [
    "Ljava/lang/invoke/ForceInline;",
    "Ljdk/internal/vm/annotation/ForceInline;",
];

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
        match size {
            _ if size > HUGE_METHOD_LIMIT => Self::Huge,
            _ if size > limit => Self::TooBig,
            _ if size == limit => Self::AtLimit,
            _ => Self::Fits,
        }
    }

    /// The word for [`Self::Forced`] with its sentence, for the reports that can have it.
    pub fn forced_meaning() -> (&'static str, String) {
        (
            Self::Forced.label(),
            "A method of the JDK with @ForceInline. HotSpot inlines it whatever its size."
                .to_owned(),
        )
    }

    /// The verdicts that are findings, each with a sentence for someone who has not met it.
    pub fn meanings(limit: u32) -> Vec<(&'static str, String)> {
        let given = match limit {
            FREQ_INLINE_SIZE => String::new(),
            _ => format!(
                " That holds with -XX:FreqInlineSize={limit}; the default is {FREQ_INLINE_SIZE}."
            ),
        };
        let meanings = [
            (
                Self::AtLimit,
                format!(
                    "Exactly {limit} bytes. HotSpot still inlines it where it is hot, but not with one more byte.{given}"
                ),
            ),
            (
                Self::TooBig,
                format!(
                    "Over {limit} bytes. It is compiled but never inlined, so its callers pay for each call and cannot be optimised across it.{given}"
                ),
            ),
            (
                Self::Huge,
                format!(
                    "Over {HUGE_METHOD_LIMIT} bytes. It is never compiled: it runs in the interpreter however hot it gets."
                ),
            ),
        ];
        meanings
            .map(|(verdict, meaning)| (verdict.label(), meaning))
            .into()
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
