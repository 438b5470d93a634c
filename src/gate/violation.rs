//! The offenders that the baseline does not excuse.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::entry::Entry;
use super::offenders::Offender;
use crate::hotspot::HUGE_METHOD_LIMIT;

pub(crate) struct Violation {
    pub offender: Offender,
    /// The size that the baseline allows, if it has the method.
    pub baseline_size: Option<u32>,
}

/// The offenders that are new or have grown, worst first.
pub(crate) fn violations(
    offenders: Vec<Offender>,
    allowed: &BTreeMap<&Entry, u32>,
) -> Vec<Violation> {
    let judged = offenders.into_par_iter().map(|offender| Violation {
        baseline_size: allowed.get(&offender.entry).copied(),
        offender,
    });
    let mut violations: Vec<_> = judged.filter(Violation::is_new_or_grown).collect();
    violations.par_sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
    violations
}

impl Violation {
    fn is_new_or_grown(&self) -> bool {
        self.baseline_size
            .is_none_or(|allowed| self.offender.method.size() > allowed)
    }

    fn rank(&self) -> impl Ord {
        (Reverse(self.over_by()), &self.offender.method)
    }

    pub(crate) fn over_by(&self) -> u32 {
        self.offender.method.size() - self.offender.limit
    }

    pub(crate) fn message(&self) -> String {
        let Offender { method, limit, .. } = &self.offender;
        let mut message = format!(
            "{} has {} bytes, {} over its limit of {limit}",
            method.identity().qualified_name(),
            method.size(),
            self.over_by()
        );
        if let Some(size) = self.baseline_size {
            message += &format!(", and grew from {size} in the baseline");
        }
        if method.size() > HUGE_METHOD_LIMIT {
            message += "; it is never compiled";
        }
        message
    }
}
