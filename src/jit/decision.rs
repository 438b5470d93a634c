//! The compilers' decisions on inlining.

use std::sync::Arc;

use super::compilation::Compiler;
use super::methods::MethodId;

/// Why a compiler did or did not inline a call.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reason {
    /// A text log shows it only through the words.
    pub compiler: Option<Compiler>,
    /// HotSpot's words.
    pub text: Arc<str>,
    /// Whether the call was inlined.
    pub inlined: Option<bool>,
}

/// A position in the list of all reasons that were read.
pub(super) type ReasonId = usize;

/// A reason as a reader finds it.
#[derive(Clone, Copy)]
pub(super) struct Decision<'a> {
    pub compiler: Option<Compiler>,
    pub text: &'a str,
    pub inlined: Option<bool>,
}

/// Whether a call that C2 refused for the callee's size was hot. HotSpot's words alone do not always say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heat {
    /// It was cold, or was refused for another reason.
    Cold,
    /// C2 took it for cold only because its caller had no profile yet, as happens when the queue is long.
    Unprofiled,
    /// HotSpot has the same words for a hot and a cold call here, and the log has no counts that decide.
    Unknown,
    /// It was hot.
    Hot,
}

impl Heat {
    /// Whether the refusal is worth a row with no samples to back it.
    pub fn is_finding(self) -> bool {
        self >= Self::Unknown
    }
}

/// A call that was not inlined.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Refusal {
    /// The JVM that refused it, by its position in [`Log::jvms`](super::Log::jvms).
    pub jvm: u32,
    /// The method that was called.
    pub callee: MethodId,
    /// The method with the call. A text log names it only if it was itself inlined.
    pub caller: Option<MethodId>,
    /// The offset of the call.
    pub offset: Option<u16>,
    /// Why.
    pub reason: Reason,
    /// Whether it is a finding.
    pub heat: Heat,
}

/// How much a call site matters.
#[derive(Debug, Clone, Copy, Default)]
pub struct SiteCounts {
    /// How many compilations refused it.
    pub refusals: u64,
    /// The calls that the profile had seen. It only grows, so this is the highest figure.
    pub calls: Option<u64>,
}

impl SiteCounts {
    /// Adds another record of the same site.
    pub fn add(&mut self, other: Self) {
        self.refusals += other.refusals;
        self.calls = self.calls.max(other.calls);
    }
}

/// A refused call, as a reader finds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub callee: MethodId,
    pub caller: Option<MethodId>,
    pub offset: Option<u16>,
}

/// What the profile said of a call when it was compiled.
#[derive(Clone, Copy)]
pub(super) struct CallProfile {
    /// The calls that went to this callee.
    pub calls: u64,
    /// The calls at the site, to any callee.
    pub site_calls: u64,
    /// How often the caller had been called. It was not profiled all that time, so this is too high to compare.
    pub caller_calls: u64,
    /// The fewest calls of the caller that the profile can be taken to cover.
    pub fewest_profiled: u64,
}
