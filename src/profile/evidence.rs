//! All that a log says of one method, and the finding that follows from it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::findings::{Caller, Finding};
use super::join::Joined;
use super::sites::{self, Place, Site};
use super::sum::total_samples;
use crate::jit::{HOT_TOO_BIG, Heat, Samples, SiteCounts};

const NEVER_COMPILED: &str = "never compiled";

const HEAT_UNKNOWN: &str = "it may be cold: HotSpot has one reason for all calls of it, and this log has no counts that decide";

pub(super) struct Evidence {
    method: Joined,
    /// The lowest `FreqInlineSize` of the JVMs that refused it.
    limit: Option<u32>,
    /// Of its hottest refusal.
    heat: Heat,
    sites: BTreeMap<Site, SiteCounts>,
    /// Those of the sites that count only if there are no others.
    unprofiled: BTreeSet<Site>,
    /// By the label of the JVM.
    pub samples: BTreeMap<String, Samples>,
    pub was_called: bool,
    /// Whether it ran, and is too big to compile.
    pub is_interpreted: bool,
}

/// How evidence is weighed in one run.
#[derive(Clone, Copy)]
pub(super) struct Weighing {
    /// Whether every refusal is listed.
    pub lists_all: bool,
    /// The limit for a method that no JVM refused.
    pub usual_limit: u32,
    /// Whether the run has samples at all.
    pub has_samples: bool,
}

impl Evidence {
    pub(super) fn new(method: Joined) -> Self {
        Self {
            method,
            limit: None,
            heat: Heat::Cold,
            sites: BTreeMap::new(),
            unprofiled: BTreeSet::new(),
            samples: BTreeMap::new(),
            was_called: false,
            is_interpreted: false,
        }
    }

    pub(super) fn add_refusal(&mut self, site: Site, counts: SiteCounts, heat: Heat, limit: u32) {
        self.limit = Some(self.limit.map_or(limit, |known| known.min(limit)));
        self.heat = self.heat.max(heat);
        if heat == Heat::Unprofiled {
            self.unprofiled.insert(site.clone());
        }
        self.sites.entry(site).or_default().add(counts);
    }

    pub(super) fn all_samples(&self) -> Samples {
        total_samples(self.samples.values())
    }

    pub(super) fn has_run(&self) -> bool {
        self.was_called || !self.samples.is_empty()
    }

    /// `None` if it is too little to list the method.
    pub(super) fn into_finding(mut self, weighing: Weighing) -> Option<Finding> {
        let is_too_weak =
            self.heat == Heat::Unprofiled && self.samples.is_empty() && !weighing.lists_all;
        if !self.is_interpreted && (self.sites.is_empty() || is_too_weak) {
            return None;
        }
        if self.heat.is_finding() && !weighing.lists_all {
            self.sites.retain(|site, _| !self.unprofiled.contains(site));
        }
        let samples = self.all_samples();
        if self.heat > Heat::Cold && (samples.count > 0 || self.is_interpreted) {
            self.heat = Heat::Hot;
        } else if self.heat == Heat::Unknown && self.method.note.is_none() {
            self.method.note = Some(HEAT_UNKNOWN.to_owned());
        }

        let sites = sites::complete(self.sites);
        let mut places = BTreeMap::<&Place, SiteCounts>::new();
        for (site, &counts) in &sites {
            places.entry(&site.place).or_default().add(counts);
        }
        let known_calls = places.values().filter_map(|counts| counts.calls);
        // `None` is the least of all, so one caller without a size leaves the smallest unknown.
        let caller_sizes = places.keys().map(|place| place.caller.as_ref()?.size);
        Some(Finding {
            limit: self.limit.unwrap_or(weighing.usual_limit),
            sites: sites::count(&sites),
            refusals: places.values().map(|counts| counts.refusals).sum(),
            calls: known_calls.reduce(u64::saturating_add),
            samples: if weighing.has_samples {
                Some(samples)
            } else {
                None
            },
            reason: reasons(&sites, self.is_interpreted),
            heat: self.heat,
            is_interpreted: self.is_interpreted,
            smallest_caller: caller_sizes.min().flatten(),
            callers: callers(&self.method, sites),
            method: self.method,
        })
    }
}

/// The distinct reasons on one line, those of size first.
fn reasons(sites: &BTreeMap<Site, SiteCounts>, is_interpreted: bool) -> String {
    let mut reasons: Vec<&str> = sites.keys().map(|site| &*site.reason.text).collect();
    if is_interpreted {
        reasons.push(NEVER_COMPILED);
    }
    reasons.sort_by_key(|&reason| (reason != NEVER_COMPILED, reason != HOT_TOO_BIG, reason));
    reasons.dedup();
    reasons.join("; ")
}

fn callers(callee: &Joined, sites: BTreeMap<Site, SiteCounts>) -> Vec<Caller> {
    let mut callers = Vec::new();
    for (site, counts) in sites {
        callers.push(Caller {
            callee: callee.name.clone(),
            site,
            counts,
        });
    }
    callers.sort_by_key(|caller| Reverse(caller.counts.calls));
    callers
}
