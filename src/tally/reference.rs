//! Counts instructions by the names that they refer to.
//!
//! References are grouped by class, so that a class's long name is stored, hashed and compared once; with one flat
//! table, `calls` took a third longer. Within a class, the opcode and the other names are packed into one key, which
//! is built in a reused buffer: a reference that was seen before costs one lookup and no allocation.
//!
//! Merging only collects each thread's table. Ranking sorts them all by class and adds up each class on its own, so
//! that work runs on all cores.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::counter::{ByName, Counted, update};
use crate::class::{Opcode, Utf8};

/// Ends each name in a key. Modified UTF-8 has no zero byte.
const END_OF_NAME: u8 = 0;

/// An instruction with the names that it refers to.
#[derive(Debug)]
pub(crate) struct Reference {
    class: Arc<str>,
    /// The opcode, then the other names.
    key: Box<[u8]>,
}

impl Reference {
    pub(crate) fn opcode(&self) -> Opcode {
        self.key
            .first()
            .and_then(|&byte| Opcode::from_byte(byte))
            .unwrap_or(Opcode::NOP)
    }

    /// The class, dotted. An array type keeps its descriptor form.
    pub(crate) fn class(&self) -> &str {
        &self.class
    }

    /// The other names, in the order in which they were added.
    pub(super) fn names(&self) -> impl Iterator<Item = Utf8<'_>> {
        let mut rest = self.key.get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let end = memchr::memchr(END_OF_NAME, rest)?;
            let name = Utf8(&rest[..end]);
            rest = &rest[end + 1..];
            Some(name)
        })
    }
}

/// The references seen so far.
#[derive(Debug, Default)]
pub(crate) struct ReferenceCounter {
    by_class: ByName<ByName<u64>>,
    of_other_threads: Vec<ByName<ByName<u64>>>,
    key_buffer: Vec<u8>,
}

/// What one thread counted for one class.
struct ClassCounts {
    class: Box<[u8]>,
    by_key: ByName<u64>,
}

impl ReferenceCounter {
    pub(super) fn add(&mut self, opcode: Opcode, class: Utf8<'_>, names: &[Utf8<'_>], count: u64) {
        let key = &mut self.key_buffer;
        key.clear();
        key.push(opcode.byte());
        for name in names {
            key.extend_from_slice(name.0);
            key.push(END_OF_NAME);
        }
        update(&mut self.by_class, class.0, |by_key| {
            update(by_key, key, |total| *total += count)
        });
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.of_other_threads.extend(other.of_other_threads);
        self.of_other_threads.push(other.by_class);
    }

    /// The references with their counts, most frequent first, then by class, opcode and name.
    pub(crate) fn ranked(self) -> Vec<Counted<Reference>> {
        let mut tables = self.of_other_threads;
        tables.push(self.by_class);
        let mut classes: Vec<_> = tables
            .into_iter()
            .flatten()
            .map(|(class, by_key)| ClassCounts { class, by_key })
            .collect();
        classes.par_sort_unstable_by(|a, b| a.class.cmp(&b.class));
        let mut rows: Vec<_> = classes
            .par_chunk_by_mut(|a, b| a.class == b.class)
            .flat_map_iter(add_up)
            .collect();
        // The sort is stable, so ties stay in the order of their names.
        rows.par_sort_by_key(|row| Reverse(row.count));
        rows
    }
}

/// Empties the threads' counts for one class into rows, in the order of their keys.
fn add_up(parts: &mut [ClassCounts]) -> impl Iterator<Item = Counted<Reference>> + use<> {
    let class = Arc::<str>::from(Utf8(&parts[0].class).dotted());
    let mut keys = Vec::new();
    for part in parts {
        let by_key = std::mem::take(&mut part.by_key);
        keys.extend(
            by_key
                .into_iter()
                .map(|(item, count)| Counted { item, count }),
        );
    }
    keys.sort_unstable_by(|a, b| a.item.cmp(&b.item));
    keys.dedup_by(|next, kept| {
        let is_same = next.item == kept.item;
        if is_same {
            kept.count += next.count;
        }
        is_same
    });
    keys.into_iter().map(move |counted| {
        counted.map(|key| Reference {
            class: Arc::clone(&class),
            key,
        })
    })
}
