//! Works out the next baseline: today's entries, and the old ones of code that was not scanned.

use std::collections::BTreeMap;

use super::entry::Entry;

/// How the entries with a size fared.
#[derive(Default)]
pub(crate) struct Counts {
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
    pub kept: u64,
}

/// The sizes of the copies of one method, smallest first.
#[derive(Default)]
struct Sizes {
    old: Vec<u32>,
    new: Vec<u32>,
}

impl Counts {
    /// Both lists are sorted.
    pub(crate) fn between(old: &[Entry], new: &[Entry]) -> Self {
        let mut methods = BTreeMap::<_, Sizes>::new();
        for entry in old {
            if let Some(size) = entry.size {
                methods.entry(entry.variant()).or_default().old.push(size);
            }
        }
        for entry in new {
            if let Some(size) = entry.size {
                methods.entry(entry.variant()).or_default().new.push(size);
            }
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

    /// How many the new baseline holds.
    pub(crate) fn recorded(&self) -> u64 {
        self.added + self.changed + self.kept
    }
}

/// Sorted and distinct.
pub(crate) fn merged(today: Vec<Entry>, unscanned: &[Entry]) -> Vec<Entry> {
    let mut entries = today;
    entries.extend_from_slice(unscanned);
    entries.sort_unstable();
    entries.dedup();
    entries
}
