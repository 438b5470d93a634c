//! Counting by key, for the operations that rank things.

use std::cmp::Reverse;
use std::hash::Hash;

use rayon::slice::ParallelSliceMut;

use crate::class::{Opcode, Utf8};

/// How often each key was seen.
#[derive(Debug)]
pub struct Counter<K>(foldhash::HashMap<K, u64>);

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self(foldhash::HashMap::default())
    }
}

impl<K: Hash + Ord + Send> Counter<K> {
    /// Counts `key` `count` more times.
    #[inline]
    pub fn add(&mut self, key: K, count: u64) {
        *self.0.entry(key).or_default() += count;
    }

    /// Adds another counter's counts.
    pub fn merge(&mut self, mut other: Self) {
        if other.0.len() > self.0.len() {
            std::mem::swap(self, &mut other);
        }
        other.0.into_iter().for_each(|(key, count)| self.add(key, count));
    }

    /// The keys with their counts, most frequent first, then by key.
    pub fn ranked(self) -> Vec<(K, u64)> {
        let mut rows: Vec<_> = self.0.into_iter().collect();
        rows.par_sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        rows
    }
}

/// Several names from a class file in one allocation. Modified UTF-8 has no zero byte, so that separates them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Names(Box<[u8]>);

impl std::borrow::Borrow<[u8]> for Names {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

impl Names {
    /// The name at `position`; empty past the last.
    pub fn get(&self, position: usize) -> Utf8<'_> {
        let mut ends = memchr::memchr_iter(0, &self.0);
        let start = position.checked_sub(1).map_or(Some(0), |before| ends.nth(before).map(|end| end + 1));
        start.zip(ends.next()).map_or(Utf8::default(), |(start, end)| Utf8(&self.0[start..end]))
    }

    /// The opcode whose byte stands in the place of a name.
    pub(super) fn opcode(&self, position: usize) -> Opcode {
        self.get(position).0.first().and_then(|&byte| Opcode::from_byte(byte)).unwrap_or(Opcode::NOP)
    }
}

/// Counts by [`Names`], and copies them only the first time.
#[derive(Debug, Default)]
pub struct NameCounter {
    /// The counts.
    pub counts: Counter<Names>,
    key: Vec<u8>,
}

impl NameCounter {
    pub(super) fn add(&mut self, names: &[Utf8<'_>], count: u64) {
        self.key.clear();
        for name in names {
            self.key.extend_from_slice(name.0);
            self.key.push(0);
        }
        match self.counts.0.get_mut(&self.key[..]) {
            Some(known) => *known += count,
            None => self.counts.add(Names(self.key[..].into()), count),
        }
    }
}

/// The sum of the counts of ranked rows.
pub(super) fn total<K>(rows: &[(K, u64)]) -> u64 {
    rows.iter().map(|(_, count)| count).sum()
}
