//! Which methods changed their size between two builds.
//!
//! The classes of both builds are sorted into families. A family that both have is compared with itself. Of the
//! others, those that moved are compared with what they became, and the rest were added or removed.

use std::cmp::{Ordering, Reverse};

use rayon::prelude::*;

use super::facts::{Facts, Side};
use super::inventory::{ListedMethod, PackedClass, Threshold};
use super::moves::{Candidate, find_moves, pair_moved};
use super::namesakes::pair;
use crate::hotspot::Verdict;
use crate::scan::{self, MethodRow};

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Crossed,
    Added,
    Grew,
    Shrank,
    Fixed,
    Removed,
}

impl Change {
    pub(crate) const ALL: [Self; 6] = [
        Self::Crossed,
        Self::Added,
        Self::Grew,
        Self::Shrank,
        Self::Fixed,
        Self::Removed,
    ];

    fn of(
        old: Option<&ListedMethod<'_>>,
        new: Option<&ListedMethod<'_>>,
        threshold: Threshold,
    ) -> Self {
        let Some(old) = old else {
            return Self::Added;
        };
        let Some(new) = new else {
            return Self::Removed;
        };
        let old_standing = threshold.standing(old.burden());
        match threshold.standing(new.burden()).cmp(&old_standing) {
            Ordering::Greater => Self::Crossed,
            Ordering::Less => Self::Fixed,
            Ordering::Equal if new.facts.size > old.facts.size => Self::Grew,
            Ordering::Equal => Self::Shrank,
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Crossed => "crossed",
            Self::Added => "added",
            Self::Grew => "grew",
            Self::Shrank => "shrank",
            Self::Fixed => "fixed",
            Self::Removed => "removed",
        }
    }
}

pub(crate) struct ChangedMethod {
    pub change: Change,
    /// The new method, or the old one if it was removed.
    pub method: MethodRow,
    pub old_size: Option<u32>,
    pub new_size: Option<u32>,
    /// The old class, name and descriptor, if they were different.
    pub old_method: Option<String>,
}

impl ChangedMethod {
    /// `None` if the size stayed, or does not matter.
    fn of(
        old: Option<&ListedMethod<'_>>,
        new: Option<&ListedMethod<'_>>,
        threshold: Threshold,
    ) -> Option<Self> {
        let shown = new.or(old)?;
        let old_size = old.map(|method| method.facts.size);
        let new_size = new.map(|method| method.facts.size);
        let old_burden = old.map_or(0, ListedMethod::burden);
        if old_size == new_size || !threshold.matters(old_burden.max(shown.burden())) {
            return None;
        }
        let renamed = old.filter(|old| old.facts.identity != shown.facts.identity);
        Some(Self {
            change: Change::of(old, new, threshold),
            method: shown.to_row(),
            old_size,
            new_size,
            old_method: renamed.map(|old| old.to_row().identity().to_string()),
        })
    }

    pub(crate) fn delta(&self) -> i64 {
        i64::from(self.new_size.unwrap_or(0)) - i64::from(self.old_size.unwrap_or(0))
    }

    fn rank(&self, threshold: Threshold) -> impl Ord {
        let worst = threshold.standing(self.old_size.max(self.new_size).unwrap_or(0));
        let is_within_limit = worst == Verdict::AtLimit;
        (
            is_within_limit,
            self.change,
            Reverse(worst),
            Reverse(self.delta().abs()),
            &self.method,
            self.old_size,
            &self.old_method,
        )
    }
}

/// The classes of both sides that have one name but for the compiler's numbers.
type Family = [PackedClass];

/// The changes that matter, worst first. `classes` are those of both sides.
pub(crate) fn compare_builds(
    mut classes: Vec<PackedClass>,
    threshold: Threshold,
) -> Vec<ChangedMethod> {
    classes.par_sort_unstable_by(|a, b| a.family.cmp(&b.family));
    let mut changes: Vec<ChangedMethod> = families(&classes)
        .filter(|family| !is_on_one_side(family))
        .flat_map_iter(|family| compare_family(family, None, threshold))
        .collect();
    scan::append(&mut changes, compare_one_sided(&classes, threshold));
    // Freeing the classes takes as long as comparing them, so it happens beside the rest.
    rayon::spawn(|| drop(classes));
    changes.par_sort_unstable_by(|a, b| a.rank(threshold).cmp(&b.rank(threshold)));
    changes
}

fn families(sorted: &[PackedClass]) -> impl ParallelIterator<Item = &Family> {
    sorted.par_chunk_by(|a, b| a.family == b.family)
}

fn is_on_one_side(family: &Family) -> bool {
    family.iter().all(|class| class.side == family[0].side)
}

fn could_matter(family: &Family, threshold: Threshold) -> bool {
    family.iter().any(|class| threshold.matters(class.largest))
}

fn is_unchanged(family: &Family) -> bool {
    matches!(family, [a, b] if a.side != b.side && a.has_same_methods(b))
}

fn candidates<'a>(families: &[&'a Family]) -> Vec<Candidate<'a>> {
    let candidate = |family: &&'a Family| {
        let methods = family.iter().flat_map(PackedClass::methods);
        Candidate::new(methods.map(|method| method.facts))
    };
    families.par_iter().map(candidate).collect()
}

/// Compares the families whose names only one side has.
fn compare_one_sided(sorted: &[PackedClass], threshold: Threshold) -> Vec<ChangedMethod> {
    let (appeared, missing): (Vec<_>, Vec<_>) = families(sorted)
        .filter(|family| is_on_one_side(family) && could_matter(family, threshold))
        .partition(|family| family[0].side == Side::New);
    let partners = find_moves(&candidates(&missing), &candidates(&appeared));

    let mut unclaimed: Vec<Option<&Family>> = appeared.into_iter().map(Some).collect();
    let mut comparisons = Vec::new();
    for (family, partner) in missing.into_iter().zip(partners) {
        let moved_to = partner.and_then(|at| unclaimed[at].take());
        comparisons.push((family, moved_to));
    }
    for family in unclaimed.into_iter().flatten() {
        comparisons.push((family, None));
    }
    comparisons
        .into_par_iter()
        .flat_map_iter(|(family, moved_to)| compare_family(family, moved_to, threshold))
        .collect()
}

/// `moved_to` is the family under its new name, if it has one.
fn compare_family(
    family: &Family,
    moved_to: Option<&Family>,
    threshold: Threshold,
) -> Vec<ChangedMethod> {
    if !could_matter(family, threshold) || is_unchanged(family) {
        return Vec::new();
    }
    let mut old = Vec::new();
    let mut new = Vec::new();
    for class in family.iter().chain(moved_to.unwrap_or_default()) {
        match class.side {
            Side::Old => old.extend(class.methods()),
            Side::New => new.extend(class.methods()),
        }
    }
    let pairs = match moved_to {
        Some(_) => pair_moved(&facts_of(&old), &facts_of(&new)),
        None => pair(&facts_of(&old), &facts_of(&new)),
    };
    let changes = pairs.into_iter().filter_map(|pair| {
        let before = pair.old.map(|at| &old[at]);
        let after = pair.new.map(|at| &new[at]);
        ChangedMethod::of(before, after, threshold)
    });
    changes.collect()
}

fn facts_of<'a>(methods: &[ListedMethod<'a>]) -> Vec<Facts<'a>> {
    methods.iter().map(|method| method.facts).collect()
}
