//! Counting by key, for the operations that rank things.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;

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
        other
            .0
            .into_iter()
            .for_each(|(key, count)| self.add(key, count));
    }

    /// The keys with their counts, most frequent first, then by key.
    pub fn ranked(self) -> Vec<(K, u64)> {
        let mut rows: Vec<_> = self.0.into_iter().collect();
        rows.par_sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        rows
    }
}

/// Changes the value of `name`, which is copied only the first time.
#[inline]
pub(super) fn update<T: Default>(map: &mut ByName<T>, name: &[u8], change: impl FnOnce(&mut T)) {
    match map.get_mut(name) {
        Some(known) => change(known),
        None => change(map.entry(name.into()).or_default()),
    }
}

pub(super) type ByName<T> = foldhash::HashMap<Box<[u8]>, T>;

/// An instruction with the names that it refers to.
#[derive(Debug, Clone)]
pub struct Reference {
    class: Arc<str>,
    /// The opcode, then the other names. Modified UTF-8 has no zero byte, so one ends each.
    key: Box<[u8]>,
}

impl Reference {
    /// The instruction.
    pub fn opcode(&self) -> Opcode {
        self.key
            .first()
            .and_then(|&byte| Opcode::from_byte(byte))
            .unwrap_or(Opcode::NOP)
    }

    /// The class, dotted. An array type keeps its descriptor form.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// One of the other names; empty past the last.
    pub(super) fn name(&self, position: usize) -> Utf8<'_> {
        let mut rest = self.key.get(1..).unwrap_or_default();
        let mut names = std::iter::from_fn(|| {
            let name;
            (name, rest) = rest.split_at(memchr::memchr(0, rest)?);
            rest = &rest[1..];
            Some(Utf8(name))
        });
        names.nth(position).unwrap_or_default()
    }
}

/// Counts references. They are grouped by class, so that a class's long name is stored, hashed and
/// compared once; with one flat table, `calls` took a third longer.
#[derive(Debug, Default)]
pub struct ReferenceCounter {
    by_class: ByName<ByName<u64>>,
    /// Other threads' counts. They are added up on all cores when the references are ranked.
    merged: Vec<ByName<ByName<u64>>>,
    key: Vec<u8>,
}

impl ReferenceCounter {
    pub(super) fn add(&mut self, opcode: Opcode, class: Utf8<'_>, names: &[Utf8<'_>], count: u64) {
        self.key.clear();
        self.key.push(opcode.byte());
        for name in names {
            self.key.extend_from_slice(name.0);
            self.key.push(0);
        }
        update(&mut self.by_class, class.0, |keys| {
            update(keys, &self.key, |total| *total += count)
        });
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.merged
            .extend(other.merged.into_iter().chain([other.by_class]));
    }

    /// The references with their counts, most frequent first, then by class, opcode and name.
    pub fn ranked(self) -> Vec<(Reference, u64)> {
        let mut classes: Vec<_> = self
            .merged
            .into_iter()
            .chain([self.by_class])
            .flatten()
            .collect();
        classes.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let rows = classes
            .par_chunk_by_mut(|a, b| a.0 == b.0)
            .flat_map_iter(|parts| {
                let class = Arc::<str>::from(Utf8(&parts[0].0).dotted());
                let mut keys: Vec<_> = parts
                    .iter_mut()
                    .flat_map(|(_, keys)| std::mem::take(keys))
                    .collect();
                keys.sort_unstable();
                keys.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
                keys.into_iter().map(move |(key, count)| {
                    (
                        Reference {
                            class: Arc::clone(&class),
                            key,
                        },
                        count,
                    )
                })
            });
        let mut rows: Vec<_> = rows.collect();
        rows.par_sort_by_key(|&(_, count)| Reverse(count));
        rows
    }
}

/// The sum of the counts of ranked rows.
pub(super) fn total<K>(rows: &[(K, u64)]) -> u64 {
    rows.iter().map(|(_, count)| count).sum()
}
