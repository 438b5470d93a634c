//! Compares today's methods with the baseline.
//!
//! Lines with the same names are copies of one method: several jars hold it, or a merge kept two lines.
//! Methods are paired first, also across a renamed class, and then their copies. A copy answers to the
//! lines of its own place if there are any, and else to those of all places. Among several sizes the
//! largest goes with the largest, the second with the second, and any further ones with the smallest.
//! Other code that another module compiled under the same names is no copy, unless it has moved from there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::baseline::Entry;
use super::coverage::{Coverage, are_compiled_apart};
use crate::pairing::{Candidate, Identity, find_moves, pair, pair_moved};

#[derive(Default)]
pub(super) struct Comparison<'a> {
    /// The size that the baseline allows each of today's methods.
    pub allowed: BTreeMap<&'a Entry, u32>,
    /// The entries that allow more than today's code needs, each with the reason.
    pub slack: BTreeMap<&'a Entry, Slack>,
}

#[derive(Clone, Copy)]
pub(super) enum Slack {
    Fixed,
    Smaller(u32),
    Gone,
}

impl Slack {
    pub fn describe(self, entry: &Entry) -> String {
        let Entry {
            class,
            name,
            descriptor,
            ..
        } = entry;
        let state = match self {
            Self::Fixed => "fixed".to_owned(),
            Self::Smaller(size) => format!("smaller, at {size} bytes"),
            Self::Gone => "gone".to_owned(),
        };
        format!(
            "{class}.{name}{descriptor} is {state}; the baseline allows {}",
            entry.size.unwrap_or(0)
        )
    }
}

/// The methods of a class and its numbered siblings, each as its copies.
type Family<'a> = Vec<&'a [Entry]>;

fn families(entries: &[Entry]) -> BTreeMap<Vec<u8>, Family<'_>> {
    let mut families = BTreeMap::<_, Family<'_>>::new();
    for copies in entries.chunk_by(|a, b| a.names() == b.names()) {
        families.entry(copies[0].family()).or_default().push(copies);
    }
    families
}

/// The largest copy stands for each method.
fn identities<'a>(family: &Family<'a>) -> Vec<Identity<'a>> {
    family
        .iter()
        .filter_map(|copies| copies.last())
        .map(Entry::identity)
        .collect()
}

impl<'a> Comparison<'a> {
    /// Both lists are sorted.
    pub fn new(known: &'a [Entry], today: &'a [Entry], coverage: &Coverage) -> Self {
        let mut comparison = Self::default();
        if known.is_empty() {
            return comparison;
        }
        comparison.slack.extend(
            known
                .iter()
                .filter(|entry| entry.size.is_some())
                .map(|entry| (entry, Slack::Gone)),
        );
        let mut new_families = families(today);
        let mut missing = Vec::new();
        for (name, old) in families(known) {
            if let Some(new) = new_families.remove(&name) {
                comparison.add_family(&old, &new, false, coverage);
            } else if !coverage.families.contains_key(&name) {
                missing.push(old);
            }
        }
        let appeared: Vec<_> = new_families.into_values().collect();
        let candidate = |family: &Family<'a>| Candidate::new(identities(family).into_iter());
        let old_candidates: Vec<_> = missing.iter().map(candidate).collect();
        let new_candidates: Vec<_> = appeared.iter().map(candidate).collect();
        for (old, partner) in missing
            .iter()
            .zip(find_moves(&old_candidates, &new_candidates))
        {
            if let Some(at) = partner {
                comparison.add_family(old, &appeared[at], true, coverage);
            }
        }
        comparison
    }

    fn add_family(
        &mut self,
        old: &Family<'a>,
        new: &Family<'a>,
        has_moved: bool,
        coverage: &Coverage,
    ) {
        let pair_methods = if has_moved { pair_moved } else { pair };
        for partners in pair_methods(&identities(old), &identities(new)) {
            if let (Some(before), Some(after)) = partners {
                self.add_method(old[before], new[after], coverage);
            }
        }
    }

    fn add_method(&mut self, old: &'a [Entry], new: &'a [Entry], coverage: &Coverage) {
        let mut old_places = by_place(old);
        let mut strangers = Vec::new();
        for (place, copies) in by_place(new) {
            match old_places.remove(&place) {
                Some(lines) => self.add_copies(&lines, &copies),
                None => strangers.extend(copies),
            }
        }
        let unclaimed: Vec<_> = old_places.into_values().flatten().collect();
        let has_left_its_place = unclaimed
            .iter()
            .any(|line| coverage.has_read_whole(line.place.as_deref()));
        if !has_left_its_place {
            strangers.retain(|copy| {
                let has_same_code = old.iter().any(|line| line.shape == copy.shape);
                has_same_code || !old.iter().any(|line| are_compiled_apart(line, copy))
            });
        }
        if !unclaimed.is_empty() {
            self.add_copies(&unclaimed, &strangers);
        } else if let Some(largest) = old.last().and_then(|line| line.size) {
            self.allowed
                .extend(strangers.into_iter().map(|copy| (copy, largest)));
        }
    }

    fn add_copies(&mut self, lines: &[&'a Entry], copies: &[&'a Entry]) {
        let (old_sizes, new_sizes) = (sizes(lines), sizes(copies));
        for &copy in copies {
            if let Some(size) = counterpart(copy, &new_sizes, &old_sizes).flatten() {
                self.allowed.insert(copy, size);
            }
        }
        for &line in lines.iter().filter(|line| line.size.is_some()) {
            match counterpart(line, &old_sizes, &new_sizes) {
                None => {}
                Some(None) => _ = self.slack.insert(line, Slack::Fixed),
                Some(Some(size)) if Some(size) < line.size => {
                    _ = self.slack.insert(line, Slack::Smaller(size))
                }
                Some(Some(_)) => _ = self.slack.remove(line),
            }
        }
    }
}

fn by_place(copies: &[Entry]) -> BTreeMap<Option<&str>, Vec<&Entry>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for copy in copies {
        places.entry(copy.place.as_deref()).or_default().push(copy);
    }
    places
}

/// The distinct sizes, largest first.
fn sizes(copies: &[&Entry]) -> Vec<Option<u32>> {
    let distinct: BTreeSet<_> = copies.iter().map(|copy| copy.size).collect();
    distinct.into_iter().rev().collect()
}

/// The size that has the same rank on the other side, or the smallest there.
fn counterpart(copy: &Entry, own: &[Option<u32>], other: &[Option<u32>]) -> Option<Option<u32>> {
    let rank = own
        .binary_search_by_key(&Reverse(copy.size), |&size| Reverse(size))
        .ok()?;
    other.get(rank).or(other.last()).copied()
}
