//! Compares today's methods with the baseline.
//!
//! Lines with the same names are copies of one method: several jars hold it, or a merge kept two lines.
//! Methods are paired first, also across a renamed class, and then their copies. A copy answers to the
//! lines of its own place if there are any, and else to those of all places. Among several sizes the
//! largest goes with the largest, the second with the second, and any further ones with the smallest.
//! Other code that another module compiled under the same names is no copy, unless it has moved from there.

use std::collections::{BTreeMap, BTreeSet};

use super::coverage::Coverage;
use super::entry::Entry;
use super::places::are_compiled_apart;
use crate::pairing::{Candidate, Facts, Pair, find_moves, pair, pair_moved};

#[derive(Default)]
pub(crate) struct Comparison<'a> {
    /// The size that the baseline allows each of today's methods.
    pub allowed: BTreeMap<&'a Entry, u32>,
    /// The entries that allow more than today's code needs, each with the reason.
    pub slack: BTreeMap<&'a Entry, Slack>,
}

#[derive(Clone, Copy)]
pub(crate) enum Slack {
    Fixed,
    Smaller(u32),
    Gone,
}

impl Slack {
    pub(crate) fn describe(self, entry: &Entry) -> String {
        let state = match self {
            Self::Fixed => "fixed".to_owned(),
            Self::Smaller(size) => format!("smaller, at {size} bytes"),
            Self::Gone => "gone".to_owned(),
        };
        let allowed = entry.size.unwrap_or(0);
        format!(
            "{} is {state}; the baseline allows {allowed}",
            entry.identity
        )
    }
}

/// The methods of a class and its numbered siblings, each as its copies.
type Family<'a> = Vec<&'a [Entry]>;

fn families(entries: &[Entry]) -> BTreeMap<Vec<u8>, Family<'_>> {
    let mut families = BTreeMap::<_, Family<'_>>::new();
    for copies in entries.chunk_by(|a, b| a.variant() == b.variant()) {
        families.entry(copies[0].family()).or_default().push(copies);
    }
    families
}

/// The largest copy stands for each method.
fn facts_of<'a>(family: &Family<'a>) -> Vec<Facts<'a>> {
    family
        .iter()
        .filter_map(|copies| copies.last())
        .map(Entry::facts)
        .collect()
}

impl<'a> Comparison<'a> {
    /// Both lists are sorted.
    pub(crate) fn new(known: &'a [Entry], today: &'a [Entry], coverage: &Coverage) -> Self {
        let mut comparison = Self::default();
        if known.is_empty() {
            return comparison;
        }
        // Each offender is gone until it is found again.
        for entry in known.iter().filter(|entry| entry.is_offender()) {
            comparison.slack.insert(entry, Slack::Gone);
        }
        let mut new_families = families(today);
        let mut missing = Vec::new();
        for (name, old) in families(known) {
            if let Some(new) = new_families.remove(&name) {
                let pairs = pair(&facts_of(&old), &facts_of(&new));
                comparison.add_family(&old, &new, pairs, coverage);
            } else if !coverage.has_seen(&name) {
                missing.push(old);
            }
        }
        let appeared: Vec<_> = new_families.into_values().collect();
        let candidate = |family: &Family<'a>| Candidate::new(facts_of(family).into_iter());
        let old_candidates: Vec<_> = missing.iter().map(candidate).collect();
        let new_candidates: Vec<_> = appeared.iter().map(candidate).collect();
        let partners = find_moves(&old_candidates, &new_candidates);
        for (old, partner) in missing.iter().zip(partners) {
            if let Some(at) = partner {
                let new = &appeared[at];
                let pairs = pair_moved(&facts_of(old), &facts_of(new));
                comparison.add_family(old, new, pairs, coverage);
            }
        }
        comparison
    }

    fn add_family(
        &mut self,
        old: &Family<'a>,
        new: &Family<'a>,
        pairs: Vec<Pair>,
        coverage: &Coverage,
    ) {
        for pair in pairs {
            if let (Some(before), Some(after)) = (pair.old, pair.new) {
                self.add_method(old[before], new[after], coverage);
            }
        }
    }

    fn add_method(&mut self, old: &'a [Entry], new: &'a [Entry], coverage: &Coverage) {
        let mut old_places = by_place(old);
        // The copies in places where the baseline has no line.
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
                let is_apart =
                    |line: &Entry| are_compiled_apart(line.place.as_deref(), copy.place.as_deref());
                has_same_code || !old.iter().any(is_apart)
            });
        }
        if !unclaimed.is_empty() {
            self.add_copies(&unclaimed, &strangers);
        } else if let Some(largest) = old.last().and_then(|line| line.size) {
            for copy in strangers {
                self.allowed.insert(copy, largest);
            }
        }
    }

    fn add_copies(&mut self, lines: &[&'a Entry], copies: &[&'a Entry]) {
        let old_sizes = sizes(lines);
        let new_sizes = sizes(copies);
        for &copy in copies {
            if let Counterpart::Offender(size) = counterpart(copy, &new_sizes, &old_sizes) {
                self.allowed.insert(copy, size);
            }
        }
        for &line in lines {
            let Some(old_size) = line.size else { continue };
            match counterpart(line, &old_sizes, &new_sizes) {
                Counterpart::Missing => {}
                Counterpart::WithinLimit => {
                    self.slack.insert(line, Slack::Fixed);
                }
                Counterpart::Offender(size) if size < old_size => {
                    self.slack.insert(line, Slack::Smaller(size));
                }
                Counterpart::Offender(_) => {
                    self.slack.remove(line);
                }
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

/// What a copy is compared with on the other side.
enum Counterpart {
    Missing,
    WithinLimit,
    Offender(u32),
}

/// The size that has the same rank on the other side, or the smallest there.
fn counterpart(copy: &Entry, own: &[Option<u32>], other: &[Option<u32>]) -> Counterpart {
    let rank = own.partition_point(|&size| size > copy.size);
    match other.get(rank).or(other.last()) {
        None => Counterpart::Missing,
        Some(size) => size.map_or(Counterpart::WithinLimit, Counterpart::Offender),
    }
}
