//! Totals for each jar.

use std::cmp::Reverse;
use std::sync::Arc;

use super::freq_inline::Selection;
use crate::class;
use crate::input::{Directory, Jar};
use crate::report::Table;
use crate::scan::{Class, Operation};

/// Counts the classes and methods of each jar, and the methods that the selection lists.
#[derive(Debug, Clone)]
pub struct JarTotals(pub Selection);

/// The totals of one jar or class folder.
#[derive(Debug)]
pub struct Totals {
    /// The jar.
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

/// Totals for each run of classes from one jar. A thread stays with a jar for long, so this needs
/// no lookup by name.
#[derive(Debug, Default)]
pub struct Runs(Vec<Totals>);

impl Runs {
    fn of(&mut self, jar: &Arc<Jar>) -> &mut Totals {
        if !self.0.last().is_some_and(|run| Arc::ptr_eq(&run.jar, jar)) {
            self.0.push(Totals {
                jar: Arc::clone(jar),
                classes: 0,
                methods: 0,
                listed: 0,
                largest: None,
            });
        }
        let last = self.0.len() - 1;
        &mut self.0[last]
    }

    /// The totals of each jar, those with the most listed methods first.
    pub fn by_jar(self) -> Vec<Totals> {
        let mut runs = self.0;
        runs.sort_unstable_by(|a, b| a.jar.cmp(&b.jar));
        runs.dedup_by(|run, kept| {
            let same = run.jar == kept.jar;
            if same {
                kept.classes += run.classes;
                kept.methods += run.methods;
                kept.listed += run.listed;
                kept.largest = kept.largest.max(run.largest);
            }
            same
        });
        runs.sort_by_key(|totals| Reverse((totals.listed, totals.largest)));
        runs
    }
}

impl Operation for JarTotals {
    type Tally = Runs;

    fn visit_archive(&self, runs: &mut Runs, jar: &Arc<Jar>, _: &Directory) {
        runs.of(jar);
    }

    fn visit_class(&self, runs: &mut Runs, class: &Class<'_>) -> Result<(), class::Error> {
        let totals = runs.of(&class.home.jar);
        totals.classes += 1;
        for member in class.file.methods() {
            let Some(size) = member.code().map(|code| code.size()) else {
                continue;
            };
            totals.methods += 1;
            let is_listed = self.0.sizes.contains(&size);
            if (is_listed || Some(size) > totals.largest) && self.0.counts(&member) {
                totals.listed += u64::from(is_listed);
                totals.largest = totals.largest.max(Some(size));
            }
        }
        Ok(())
    }

    fn merge(&self, into: &mut Runs, from: Runs) {
        crate::scan::append(&mut into.0, from.0);
    }
}

/// The `jars` table.
pub fn table(totals: Vec<Totals>) -> Table {
    Table::of("jars", totals)
        .path("jar", |row| (&row.jar.label).into())
        .path("artifact", |row| row.jar.artifact.as_ref().into())
        .detail(1)
        .integer("classes", |row| row.classes)
        .integer("methods", |row| row.methods)
        .integer("listed", |row| row.listed)
        .integer("largest", |row| row.largest)
        .build()
}
