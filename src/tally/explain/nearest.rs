//! The names that are most like one that matched nothing.
//!
//! A method's distance from the query is the edits in the last part of its class's name plus those in its own name.
//! Only the nearest few are kept, so most methods are ruled out by their class and the length of their name, before
//! any edits are counted.

use std::collections::BTreeSet;

use crate::class;
use crate::scan::{Class, Operation, Query};

const SHOWN: usize = 5;

/// Only the start of a name counts, so that a huge name costs little.
const COMPARED_LENGTH: usize = 64;

const MOST_BYTES_IN_CHARACTER: usize = 4;

/// Gathers the methods that are nearest to the query.
pub(crate) struct Nearest<'a> {
    pub query: &'a Query,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    distance: usize,
    name: String,
}

/// The nearest methods so far.
#[derive(Default)]
pub(crate) struct NearestNames {
    candidates: BTreeSet<Candidate>,
}

impl NearestNames {
    /// The nearest first.
    pub(crate) fn into_names(self) -> Vec<String> {
        self.candidates
            .into_iter()
            .map(|candidate| candidate.name)
            .collect()
    }

    fn add(&mut self, candidate: Candidate) {
        self.candidates.insert(candidate);
        if self.candidates.len() > SHOWN {
            self.candidates.pop_last();
        }
    }

    fn rules_out(&self, distance: usize) -> bool {
        let is_full = self.candidates.len() == SHOWN;
        is_full
            && self
                .candidates
                .last()
                .is_some_and(|worst| worst.distance < distance)
    }
}

impl Nearest<'_> {
    fn class_distance(&self, class: &str) -> usize {
        let wanted = self.query.simple_class();
        if wanted.is_empty() {
            return 0;
        }
        let last_part = class.trim_end_matches('$').rsplit(['.', '$']).next();
        edits(last_part.unwrap_or_default(), wanted)
    }
}

impl Operation for Nearest<'_> {
    type Tally = NearestNames;

    fn visit_class(
        &self,
        nearest: &mut NearestNames,
        class: &Class<'_>,
    ) -> Result<(), class::Error> {
        let class_name = class.file.name().dotted();
        let class_distance = self.class_distance(&class_name);
        let wanted = self.query.method();
        for method in class.file.methods() {
            let name = method.name().decode();
            if nearest.rules_out(class_distance + fewest_edits(&name, wanted)) {
                continue;
            }
            let distance = class_distance + edits(&name, wanted);
            if nearest.rules_out(distance) {
                continue;
            }
            let descriptor = method.descriptor().decode();
            let note = if method.code().is_none() {
                " (has no code)"
            } else {
                ""
            };
            nearest.add(Candidate {
                distance,
                name: format!("{class_name}.{name}{descriptor}{note}"),
            });
        }
        Ok(())
    }

    fn merge(&self, into: &mut NearestNames, from: NearestNames) {
        for candidate in from.candidates {
            into.add(candidate);
        }
    }
}

/// The edits between two names, ignoring case.
fn edits(a: &str, b: &str) -> usize {
    let lowercase_start = |name: &str| -> String {
        name.chars()
            .take(COMPARED_LENGTH)
            .flat_map(char::to_lowercase)
            .collect()
    };
    strsim::osa_distance(&lowercase_start(a), &lowercase_start(b))
}

/// A cheap estimate of [`edits`] from below, by the lengths alone.
fn fewest_edits(a: &str, b: &str) -> usize {
    let length = |name: &str| name.len().min(COMPARED_LENGTH);
    length(a).abs_diff(length(b)) / MOST_BYTES_IN_CHARACTER
}
