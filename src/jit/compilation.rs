//! Compilations, as the finished model has them.

use super::methods::MethodId;

/// What made some machine code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Compiler {
    C1,
    C2,
    Graal,
    /// The JVM's own wrapper around a native method.
    Native,
}

impl Compiler {
    /// The name in reports.
    pub fn label(self) -> &'static str {
        match self {
            Self::C1 => "C1",
            Self::C2 => "C2",
            Self::Graal => "Graal",
            Self::Native => "native",
        }
    }

    /// Tier 4 is C2's unless the source says that it is Graal's.
    pub(super) fn of_tier(tier: u8) -> Self {
        match tier {
            0 => Self::Native,
            1..=3 => Self::C1,
            _ => Self::C2,
        }
    }

    /// From a name such as `c1` or `C2 CompilerThread0`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let starts = |start: &str| {
            name.get(..start.len())
                .is_some_and(|first| first.eq_ignore_ascii_case(start))
        };
        if starts("c1") {
            Some(Self::C1)
        } else if starts("c2") {
            Some(Self::C2)
        } else if starts("jvmci") {
            Some(Self::Graal)
        } else {
            None
        }
    }
}

/// What became of a compilation. A later state outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It gave code, and the source does not say whether that is still in use.
    Compiled,
    /// Its code was in use when the file ended.
    Live,
    /// Its code was discarded.
    NotEntrant,
    /// It gave no code.
    Failed,
    /// It was dropped from the queue before it began.
    Stale,
}

impl Outcome {
    /// The words for it in reports.
    pub fn label(self) -> &'static str {
        match self {
            Self::Compiled | Self::Live => "compiled",
            Self::NotEntrant => "made not entrant",
            Self::Failed => "failed",
            Self::Stale => "stale",
        }
    }
}

/// One compilation of one method. What the source lacks is `None`.
#[derive(Debug, Clone, Copy)]
pub struct Compilation {
    /// The file that it came from, by its position in [`Log::files`](super::Log::files).
    pub file: u32,
    /// The JVM that made it, by its position in [`Log::jvms`](super::Log::jvms).
    pub jvm: u32,
    /// The JVM's number for it.
    pub id: u32,
    /// The method.
    pub method: MethodId,
    /// The compiler.
    pub compiler: Option<Compiler>,
    /// The tier, from 0 to 4.
    pub tier: Option<u8>,
    /// Whether it is entered in the middle of a loop.
    pub is_osr: bool,
    /// The offset of that loop.
    pub osr_offset: Option<u16>,
    /// What became of it.
    pub outcome: Option<Outcome>,
    /// How long it took.
    pub microseconds: Option<u32>,
    /// The bytecode of the methods inlined into it.
    pub inlined_bytes: Option<u32>,
    /// Graal's own count of bytecode, which includes inlined methods and may count twice.
    pub graal_bytecodes: Option<u32>,
    /// Bytes of machine code.
    pub machine_code: Option<u32>,
    /// What the compiler allocated.
    pub allocated_kilobytes: Option<u32>,
    /// How often the method had been called when it was compiled.
    pub invocations: Option<u32>,
    /// Where its machine code starts.
    pub address: Option<std::num::NonZeroU64>,
    /// When the code was installed, in milliseconds since the JVM started.
    pub installed: Option<u32>,
}
