//! Decides which entries of an archive to read, within the limits.

use super::directory::Directory;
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
    pub fn for_file(size: u64) -> Self {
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
    pub nested: Vec<(usize, Allowance)>,
    pub refused: Vec<(usize, Fault)>,
    pub past_allowance: usize,
}

impl Plan {
    pub fn new(
        directory: &Directory,
        allowance: Allowance,
        is_excluded: impl Fn(&[u8]) -> bool,
    ) -> Self {
        let mut plan = Self::default();
        let mut left = allowance.inflated_bytes;
        let mut nested = Vec::new();
        for (position, entry) in directory.entries.iter().enumerate() {
            let name = directory.name(entry);
            let is_folder = name.ends_with(b"/") && entry.inflated == 0;
            let Some(kind) = Kind::of_name(name)
                .or_else(|| jdk::is_image_entry(name).then_some(Kind::Archive))
                .filter(|_| !is_folder && !is_excluded(name))
            else {
                continue;
            };
            if let Err(fault) = kind.admit(entry.inflated) {
                plan.refused.push((position, fault));
            } else if kind == Kind::Archive && allowance.depth == limits::NESTING_DEPTH {
                plan.refused.push((position, Fault::TooDeep));
            } else if entry.inflated > left {
                plan.past_allowance += 1;
            } else {
                left -= entry.inflated;
                match kind {
                    Kind::Class => plan.classes.push(position),
                    Kind::Archive => {
                        nested.push((position, u128::from(entry.end - entry.offset) + 1))
                    }
                }
            }
        }
        // Shares are fixed now: drawing on a common account would make the result depend on timing.
        let total: u128 = nested.iter().map(|(_, size)| size).sum();
        plan.nested
            .extend(nested.into_iter().map(|(position, size)| {
                let inflated_bytes = (u128::from(left) * size / total) as u64;
                (
                    position,
                    Allowance {
                        depth: allowance.depth + 1,
                        inflated_bytes,
                    },
                )
            }));
        plan
    }
}
