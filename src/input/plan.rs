//! Decides which entries of an archive to read, within the limits.
//!
//! A file may inflate to an allowance that grows with its size. Entries draw on it in the order of their
//! data, and what is left is shared among the nested archives by their stored sizes. The shares are fixed
//! before anything is read: drawing on a common account would make the result depend on timing.

use super::directory::{Directory, Entry};
use super::fault::Fault;
use super::kind::Kind;
use super::{jdk, limits};

/// What an archive may still cost.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    depth: u32,
    inflated_bytes: u64,
}

impl Allowance {
    pub(super) fn for_file(size: u64) -> Self {
        let inflated_bytes = size
            .saturating_mul(limits::EXPANSION_RATIO)
            .saturating_add(limits::EXPANSION_BASE);
        Self {
            depth: 0,
            inflated_bytes,
        }
    }
}

/// Entries are named by their position in the directory.
#[derive(Default)]
pub(super) struct Plan {
    pub classes: Vec<usize>,
    pub nested: Vec<Nested>,
    pub refused: Vec<Refused>,
    /// How many entries the allowance did not cover.
    pub past_allowance: usize,
}

/// An entry that is an archive itself.
pub(super) struct Nested {
    pub position: usize,
    pub allowance: Allowance,
}

/// An entry that is past a limit.
pub(super) struct Refused {
    pub position: usize,
    pub fault: Fault,
}

impl Plan {
    pub(super) fn new(
        directory: &Directory,
        allowance: Allowance,
        is_excluded: impl Fn(&[u8]) -> bool,
    ) -> Self {
        let mut plan = Self::default();
        let mut left = allowance.inflated_bytes;
        let mut archives = Vec::new();
        for (position, entry) in directory.entries.iter().enumerate() {
            let name = directory.name(entry);
            let Some(kind) = kind_of(name, entry) else {
                continue;
            };
            if is_excluded(name) {
                continue;
            }
            if let Err(fault) = kind.admit(entry.inflated) {
                plan.refused.push(Refused { position, fault });
            } else if kind == Kind::Archive && allowance.depth == limits::NESTING_DEPTH {
                let fault = Fault::TooDeep;
                plan.refused.push(Refused { position, fault });
            } else if entry.inflated > left {
                plan.past_allowance += 1;
            } else {
                left -= entry.inflated;
                match kind {
                    Kind::Class => plan.classes.push(position),
                    Kind::Archive => archives.push(position),
                }
            }
        }

        let weight = |position: usize| {
            let entry = &directory.entries[position];
            u128::from(entry.end - entry.offset) + 1
        };
        let total: u128 = archives.iter().copied().map(weight).sum();
        for position in archives {
            let allowance = Allowance {
                depth: allowance.depth + 1,
                inflated_bytes: (u128::from(left) * weight(position) / total) as u64,
            };
            plan.nested.push(Nested {
                position,
                allowance,
            });
        }
        plan
    }
}

fn kind_of(name: &[u8], entry: &Entry) -> Option<Kind> {
    let is_folder = name.ends_with(b"/") && entry.inflated == 0;
    if is_folder {
        None
    } else if jdk::is_image_entry(name) {
        Some(Kind::Archive)
    } else {
        Kind::of_name(name)
    }
}
