//! Adds up the branch counts of runs.
//!
//! Within a run, every compilation reads the same growing profile, so only the fullest reading of a branch counts.

use foldhash::HashMap;

use crate::jit::branch::{Branch, BranchCount};
use crate::jit::log::Log;
use crate::jit::part::Part;

pub(super) fn add(log: &mut Log, run: &[Part]) {
    let mut fullest = HashMap::<Branch, BranchCount>::default();
    for part in run {
        for (&branch, &count) in &part.branches {
            fullest.entry(branch).or_default().keep_fuller(count);
        }
    }
    for (branch, count) in fullest {
        log.branches.entry(branch).or_default().add(count);
    }
}
