//! The names that are most like one that matched nothing.

use std::collections::BTreeSet;

use crate::class;
use crate::scan::{Class, Operation, Query};

const SHOWN: usize = 5;

pub(super) struct Nearest<'a>(pub &'a Query);

/// Names by their distance from the query.
pub(super) type Names = BTreeSet<(usize, String)>;

fn keep(names: &mut Names, candidates: impl IntoIterator<Item = (usize, String)>) {
    names.extend(candidates);
    while names.len() > SHOWN {
        names.pop_last();
    }
}

/// Edits between two names, in either case. Only their starts count, so that a huge name costs little.
fn distance(a: &str, b: &str) -> usize {
    let [a, b] = [a, b].map(|name| {
        name.chars()
            .take(64)
            .flat_map(char::to_lowercase)
            .collect::<String>()
    });
    strsim::osa_distance(&a, &b)
}

impl Operation for Nearest<'_> {
    type Tally = Names;

    fn visit_class(&self, names: &mut Names, class: &Class<'_>) -> Result<(), class::Error> {
        let class_name = class.file.name().dotted();
        let simple = class_name
            .trim_end_matches('$')
            .rsplit(['.', '$'])
            .next()
            .unwrap_or_default();
        let class_distance = if self.0.simple_class().is_empty() {
            0
        } else {
            distance(simple, self.0.simple_class())
        };
        let is_too_far = |names: &Names, distance| {
            names.len() == SHOWN && names.last().is_some_and(|worst| worst.0 < distance)
        };
        for method in class.file.methods() {
            let name = method.name().decode();
            if is_too_far(
                names,
                class_distance + name.len().min(64).abs_diff(self.0.method().len().min(64)) / 4,
            ) {
                continue;
            }
            let total = class_distance + distance(&name, self.0.method());
            if !is_too_far(names, total) {
                let note = if method.code().is_none() {
                    " (has no code)"
                } else {
                    ""
                };
                keep(
                    names,
                    [(
                        total,
                        format!("{class_name}.{name}{}{note}", method.descriptor().decode()),
                    )],
                );
            }
        }
        Ok(())
    }

    fn merge(&self, into: &mut Names, from: Names) {
        keep(into, from);
    }
}
