//! The call sites that refused one method.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::jit::{Compiler, Log, MethodName, Reason, Refusal, SiteCounts};
use crate::ops::join::Join;

/// Where a call is. A text log may lack the caller, and a pasted line the offset too.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub caller: Option<MethodName>,
    pub offset: Option<u16>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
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
        completed
            .entry(Site {
                place,
                ..site.clone()
            })
            .or_default()
            .add(counts);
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
    by_call: HashMap<(u16, &'a str), BTreeSet<MethodName>>,
}

impl<'a> Roots<'a> {
    pub fn new(log: &Log, join: &'a Join<'_>) -> Self {
        let optimised = log
            .compiled
            .iter()
            .filter(|&(_, &is_optimised)| is_optimised)
            .map(|(&id, _)| &log.methods[id]);
        let optimised: BTreeSet<_> = optimised
            .map(|method| (&*method.class, &*method.name, method.size))
            .collect();
        let mut by_call = HashMap::<_, BTreeSet<_>>::default();
        for declared in join.all_declared() {
            let row = &declared.row;
            if !optimised.contains(&(&row.class.name, row.name(), Some(row.size()))) {
                continue;
            }
            let name = MethodName {
                class: row.class.name.clone(),
                name: row.name().into(),
                descriptor: Some(row.descriptor().into()),
                size: Some(row.size()),
            };
            for (offset, callee) in &declared.calls {
                by_call
                    .entry((*offset, &**callee))
                    .or_default()
                    .insert(name.clone());
            }
        }
        Self { by_call }
    }

    pub fn caller_of(&self, log: &Log, refusal: &Refusal) -> Option<MethodName> {
        let candidates = self
            .by_call
            .get(&(refusal.offset?, &*log.methods[refusal.callee].name))?;
        if candidates.len() > 1 || refusal.reason.compiler != Some(Compiler::C2) {
            return None;
        }
        candidates.first().cloned()
    }
}
