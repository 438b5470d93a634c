//! Totals for each jar.
//!
//! A thread stays with a jar for long. So it starts new totals whenever the jar changes, which needs no lookup by
//! name, and the totals of one jar are added up at the end.

use std::cmp::Reverse;
use std::sync::Arc;

use super::selection::Selection;
use crate::class;
use crate::input::{Directory, Jar};
use crate::scan::{Class, Operation, append};

/// Counts the classes and methods of each jar, and the methods that the selection lists.
pub(crate) struct JarCount {
    pub selection: Selection,
}

/// The totals of one jar or class folder.
#[derive(Debug)]
pub(crate) struct JarTotals {
    pub jar: Arc<Jar>,
    /// Its classes, multi-release variants included.
    pub classes: u64,
    /// Its methods that have code.
    pub methods: u64,
    /// Those that the selection lists.
    pub listed: u64,
    /// The size of the largest method, whether listed or not. `<clinit>` counts if it can be listed.
    pub largest: Option<u32>,
}

/// Totals for each run of classes from one jar.
#[derive(Debug, Default)]
pub(crate) struct Jars {
    runs: Vec<JarTotals>,
}

impl Jars {
    fn current_run(&mut self, jar: &Arc<Jar>) -> &mut JarTotals {
        let is_same_jar = self
            .runs
            .last()
            .is_some_and(|run| Arc::ptr_eq(&run.jar, jar));
        if !is_same_jar {
            self.runs.push(JarTotals {
                jar: Arc::clone(jar),
                classes: 0,
                methods: 0,
                listed: 0,
                largest: None,
            });
        }
        let last = self.runs.len() - 1;
        &mut self.runs[last]
    }

    /// The totals of each jar, those with the most listed methods first.
    pub(crate) fn ranked(self) -> Vec<JarTotals> {
        let mut totals = self.runs;
        totals.sort_unstable_by(|a, b| a.jar.cmp(&b.jar));
        totals.dedup_by(|run, kept| {
            let is_same_jar = run.jar == kept.jar;
            if is_same_jar {
                kept.classes += run.classes;
                kept.methods += run.methods;
                kept.listed += run.listed;
                kept.largest = kept.largest.max(run.largest);
            }
            is_same_jar
        });
        totals.sort_by_key(|jar| Reverse((jar.listed, jar.largest)));
        totals
    }
}

impl Operation for JarCount {
    type Tally = Jars;

    fn visit_archive(&self, jars: &mut Jars, jar: &Arc<Jar>, _: &Directory) {
        // A jar without classes has totals too.
        jars.current_run(jar);
    }

    fn visit_class(&self, jars: &mut Jars, class: &Class<'_>) -> Result<(), class::Error> {
        let totals = jars.current_run(&class.root.jar);
        totals.classes += 1;
        for member in class.file.methods() {
            let Some(code) = member.code() else { continue };
            totals.methods += 1;
            let size = code.size();
            let has_listed_size = self.selection.sizes.contains(&size);
            let is_largest = Some(size) > totals.largest;
            // The name is looked at last, since few methods get that far.
            if (has_listed_size || is_largest) && self.selection.counts(&member) {
                totals.listed += u64::from(has_listed_size);
                totals.largest = totals.largest.max(Some(size));
            }
        }
        Ok(())
    }

    fn merge(&self, into: &mut Jars, from: Jars) {
        append(&mut into.runs, from.runs);
    }
}
