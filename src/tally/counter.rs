//! Counting by key, for the operations that rank things.

use std::cmp::Ordering;
use std::hash::Hash;
use std::ops::AddAssign;

use rayon::slice::ParallelSliceMut;

/// Something with the number of times that it was seen.
#[derive(Debug)]
pub(crate) struct Counted<T> {
    pub item: T,
    pub count: u64,
}

impl<T> Counted<T> {
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Counted<U> {
        Counted {
            item: convert(self.item),
            count: self.count,
        }
    }
}

impl<T: Ord> Counted<T> {
    /// Ties go by item.
    #[inline]
    pub(crate) fn most_frequent_first(a: &Self, b: &Self) -> Ordering {
        b.count.cmp(&a.count).then_with(|| a.item.cmp(&b.item))
    }
}

/// The sum of the counts.
pub(crate) fn total<T>(rows: &[Counted<T>]) -> u64 {
    rows.iter().map(|row| row.count).sum()
}

/// How often each key was seen.
#[derive(Debug)]
pub(crate) struct Counter<K> {
    counts: foldhash::HashMap<K, u64>,
}

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self {
            counts: foldhash::HashMap::default(),
        }
    }
}

impl<K: Hash + Ord + Send> Counter<K> {
    /// Counts `key` `count` more times.
    #[inline]
    pub(crate) fn add(&mut self, key: K, count: u64) {
        *self.counts.entry(key).or_default() += count;
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        if other.counts.len() > self.counts.len() {
            std::mem::swap(self, &mut other);
        }
        for (key, count) in other.counts {
            self.add(key, count);
        }
    }

    /// The keys with their counts, most frequent first, then by key.
    pub(crate) fn ranked(self) -> Vec<Counted<K>> {
        let mut rows: Vec<_> = self
            .counts
            .into_iter()
            .map(|(item, count)| Counted { item, count })
            .collect();
        rows.par_sort_unstable_by(Counted::most_frequent_first);
        rows
    }
}

/// Values under names as class files store them.
pub(super) type ByName<T> = foldhash::HashMap<Box<[u8]>, T>;

/// Changes the value of `name`, which is copied only the first time.
#[inline]
pub(super) fn update<T: Default>(map: &mut ByName<T>, name: &[u8], change: impl FnOnce(&mut T)) {
    match map.get_mut(name) {
        Some(known) => change(known),
        None => change(map.entry(name.into()).or_default()),
    }
}

/// Adds each amount to the total at the same position.
pub(super) fn add_each<T: AddAssign + Copy>(totals: &mut [T], amounts: &[T]) {
    for (total, &amount) in totals.iter_mut().zip(amounts) {
        *total += amount;
    }
}
