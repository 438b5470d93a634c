//! Works out the next baseline: today's entries, and the old ones of code that was not scanned.

use std::collections::BTreeMap;

use super::baseline::Entry;

/// How the entries with a size fared.
#[derive(Default)]
pub(super) struct Counts {
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
    pub kept: u64,
}

#[derive(Default)]
struct Sizes {
    old: Vec<u32>,
    new: Vec<u32>,
}

impl Counts {
    pub fn between(old: &[Entry], new: &[Entry]) -> Self {
        let mut methods = BTreeMap::<_, Sizes>::new();
        for entry in old {
            methods
                .entry(entry.names())
                .or_default()
                .old
                .extend(entry.size);
        }
        for entry in new {
            methods
                .entry(entry.names())
                .or_default()
                .new
                .extend(entry.size);
        }
        let mut counts = Self::default();
        for Sizes { mut old, new } in methods.into_values() {
            let mut unmatched = 0;
            for size in new {
                if let Ok(at) = old.binary_search(&size) {
                    old.remove(at);
                    counts.kept += 1;
                } else {
                    unmatched += 1;
                }
            }
            let changed = unmatched.min(old.len() as u64);
            counts.changed += changed;
            counts.added += unmatched - changed;
            counts.removed += old.len() as u64 - changed;
        }
        counts
    }
}

/// Sorted and distinct.
pub(super) fn merged(today: Vec<Entry>, unscanned: &[Entry]) -> Vec<Entry> {
    let mut entries = today;
    entries.extend_from_slice(unscanned);
    entries.sort_unstable();
    entries.dedup();
    entries
}
