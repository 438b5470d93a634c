//! What a search of a log found.

use super::join::Joined;
use super::sites::Site;
use crate::hotspot::Verdict;
use crate::jit::{Heat, MethodName, Samples, SiteCounts};
use crate::scan::MethodRow;

#[derive(Default)]
pub(crate) struct Findings {
    /// Worst first.
    pub hot: Vec<Finding>,
    /// Heaviest first.
    pub sampled: Vec<Sampled>,
    /// Huge methods that compiled code can call, with nothing to show that it did.
    pub unproven: Vec<MethodName>,
    /// Sampled methods over the limit that C2 never considered for inlining, heaviest first.
    pub unjudged: Vec<MethodName>,
}

pub(crate) struct Finding {
    pub method: Joined,
    /// The lowest `FreqInlineSize` of the JVMs that refused it.
    pub limit: u32,
    pub sites: u64,
    pub refusals: u64,
    pub calls: Option<u64>,
    pub samples: Option<Samples>,
    pub reason: String,
    /// Of its hottest call that was refused for its size.
    pub heat: Heat,
    /// Whether it ran, and is too big to compile.
    pub is_interpreted: bool,
    /// The size of the smallest caller, if all are known.
    pub smallest_caller: Option<u32>,
    /// Busiest first.
    pub callers: Vec<Caller>,
}

/// One site that refused a listed method.
pub(crate) struct Caller {
    pub callee: MethodName,
    pub site: Site,
    pub counts: SiteCounts,
}

/// One method's samples in one JVM.
pub(crate) struct Sampled {
    pub method: MethodName,
    pub jvm: String,
    pub samples: Samples,
}

impl Finding {
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let size = self.method.name.size;
        let by_size = size.map(|size| Verdict::of(size, self.limit));
        // The JVM's word counts, whatever its limit was.
        if self.heat.is_finding() {
            by_size.max(Some(Verdict::TooBig))
        } else {
            by_size
        }
    }

    pub(crate) fn over_by(&self) -> Option<u32> {
        Some(self.method.name.size?.saturating_sub(self.limit))
    }

    /// The method in the jars.
    pub(crate) fn declaration(&self) -> Option<&MethodRow> {
        Some(&self.method.declared.as_ref()?.row)
    }

    pub(crate) fn suggestion(&self) -> Option<&str> {
        self.method.declared.as_ref()?.suggestion.as_deref()
    }

    /// Greater for what is likely to cost more.
    pub(super) fn severity(&self) -> impl Ord + use<> {
        let heat = if self.is_interpreted {
            Heat::Hot
        } else {
            self.heat
        };
        let weight = self.samples.map(|samples| samples.weight);
        (
            heat,
            weight,
            self.is_interpreted,
            self.calls,
            self.sites,
            self.refusals,
            self.method.name.size,
        )
    }
}

impl Caller {
    /// The method with the call, if it is known.
    pub(crate) fn method(&self) -> Option<&MethodName> {
        self.site.place.caller.as_ref()
    }
}
