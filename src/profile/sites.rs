//! The call sites that refused one method.
//!
//! Files differ in how much they say of a call, so one site can appear with and without its caller or offset. A
//! vague place is taken for a fuller one that it could be, and counts as a site of its own only if there is none.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::join::Join;
use crate::class::Identity;
use crate::jit::{Compiler, Log, MethodName, Reason, Refusal, SiteCounts};

/// Where a call is. A text log may lack the caller, and a pasted line the offset too.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub caller: Option<MethodName>,
    pub offset: Option<u16>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    pub place: Place,
    pub reason: Reason,
    /// The label of the JVM.
    pub jvm: String,
}

/// Gives each site that lacks a caller or an offset those of the one complete site that fits it, if there is one.
pub(super) fn complete(sites: BTreeMap<Site, SiteCounts>) -> BTreeMap<Site, SiteCounts> {
    let known = Known::of(&sites);
    let mut completed = BTreeMap::<Site, SiteCounts>::new();
    for (site, &counts) in &sites {
        let place = known.only_fit(&site.place).unwrap_or(&site.place).clone();
        let site = Site {
            place,
            ..site.clone()
        };
        completed.entry(site).or_default().add(counts);
    }
    completed
}

/// The fewest call sites that can account for all these.
pub(super) fn count(sites: &BTreeMap<Site, SiteCounts>) -> u64 {
    let known = Known::of(sites);
    known
        .places
        .iter()
        .filter(|place| known.fuller_than(place).is_empty())
        .count() as u64
}

/// The distinct places of a method's sites.
struct Known<'a> {
    places: BTreeSet<&'a Place>,
    with_offset: Vec<&'a Place>,
    with_caller_by_offset: HashMap<u16, Vec<&'a Place>>,
}

impl<'a> Known<'a> {
    fn of(sites: &'a BTreeMap<Site, SiteCounts>) -> Self {
        let places: BTreeSet<_> = sites.keys().map(|site| &site.place).collect();
        let mut with_caller_by_offset = HashMap::<_, Vec<_>>::default();
        for &place in places.iter().filter(|place| place.caller.is_some()) {
            if let Some(offset) = place.offset {
                with_caller_by_offset.entry(offset).or_default().push(place);
            }
        }
        let with_offset = places
            .iter()
            .copied()
            .filter(|place| place.offset.is_some())
            .collect();
        Self {
            places,
            with_offset,
            with_caller_by_offset,
        }
    }

    /// The places that say more than `place`, and could be the same.
    fn fuller_than(&self, place: &Place) -> &[&'a Place] {
        match (&place.caller, place.offset) {
            (Some(_), _) => &[],
            (None, Some(offset)) => self
                .with_caller_by_offset
                .get(&offset)
                .map_or(&[], Vec::as_slice),
            (None, None) => &self.with_offset,
        }
    }

    fn only_fit(&self, place: &Place) -> Option<&'a Place> {
        match self.fuller_than(place) {
            &[only] => Some(only),
            _ => None,
        }
    }
}

/// A text log does not say which compilation a call belongs to. The jars do, if only one method that C2 compiled
/// has such a call at that offset.
pub(super) struct Roots<'a> {
    /// By the call's offset and the callee's name.
    by_call: HashMap<(u16, &'a str), BTreeSet<MethodName>>,
}

impl<'a> Roots<'a> {
    pub(super) fn new(log: &Log, join: &'a Join<'_>) -> Self {
        let optimised: BTreeSet<_> = optimised_methods(log)
            .map(|method| (&*method.class, &*method.name, method.size))
            .collect();
        let mut by_call = HashMap::<_, BTreeSet<_>>::default();
        for declared in join.all_declared() {
            let Identity {
                class,
                name,
                descriptor,
            } = declared.row.identity();
            let size = Some(declared.row.size());
            if !optimised.contains(&(class, name, size)) {
                continue;
            }
            let identity = Identity {
                class: class.to_owned(),
                name: name.to_owned(),
                descriptor: Some(descriptor.to_owned()),
            };
            let caller = MethodName { identity, size };
            for call in &declared.calls {
                let callers = by_call.entry((call.offset, &*call.callee)).or_default();
                callers.insert(caller.clone());
            }
        }
        Self { by_call }
    }

    pub(super) fn caller_of(&self, log: &Log, refusal: &Refusal) -> Option<MethodName> {
        let candidates = self
            .by_call
            .get(&(refusal.offset?, &*log.methods[refusal.callee].name))?;
        if candidates.len() > 1 || refusal.reason.compiler != Some(Compiler::C2) {
            return None;
        }
        candidates.first().cloned()
    }
}

/// The methods that an optimising compiler worked on.
pub(super) fn optimised_methods(log: &Log) -> impl Iterator<Item = &MethodName> {
    let optimised = log
        .compiled
        .iter()
        .filter(|&(_, &is_optimised)| is_optimised);
    optimised.map(|(&id, _)| &*log.methods[id])
}
