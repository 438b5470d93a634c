//! The scan itself.
//!
//! [`input::read`] hands class bytes to a visitor for each thread. A visitor parses them into buffers that it reuses,
//! and shows the class and its methods to the operation, with a tally of its own. So threads share nothing while
//! they run, and their tallies are merged once, at the end.

use std::path::PathBuf;
use std::sync::Arc;

use super::class_root::LastRoot;
use super::operation::Operation;
use super::packages::Packages;
use super::view::{Class, Method};
use crate::class::{ClassFile, Index, Instruction};
use crate::input::{self, Directory, Exclude, InputFile, Jar, Place, Problem, Progress};

/// The settings of a scan. It runs on the current rayon pool.
#[derive(Debug, Clone, Default)]
pub struct Scanner {
    /// Paths to leave out.
    pub exclude: Exclude,
    /// The classes to visit.
    pub packages: Packages,
    /// Counters for another thread to watch.
    pub progress: Arc<Progress>,
}

/// The result of a scan.
#[derive(Debug)]
pub struct Scanned<T> {
    /// What the operation gathered.
    pub tally: T,
    /// What could not be read, sorted. The tally is complete only if this is empty.
    pub problems: Vec<Problem>,
    /// How many classes were read.
    pub classes_found: u64,
    /// How many of them passed the package filter.
    pub classes_visited: u64,
}

impl<T: Default> Scanned<T> {
    fn nothing() -> Self {
        Self {
            tally: T::default(),
            problems: Vec::new(),
            classes_found: 0,
            classes_visited: 0,
        }
    }
}

impl Scanner {
    /// Visits every class at and below `paths`.
    pub fn scan<O: Operation>(
        &self,
        paths: impl IntoIterator<Item: Into<PathBuf>>,
        operation: &O,
    ) -> Scanned<O::Tally> {
        let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
        let (files, problems) = input::find(&paths, &self.exclude);
        self.scan_files(&files, problems, operation)
    }

    /// Visits every class in `files`, and adds to the `problems` met in finding them.
    pub(crate) fn scan_files<O: Operation>(
        &self,
        files: &[InputFile],
        problems: Vec<Problem>,
        operation: &O,
    ) -> Scanned<O::Tally> {
        let new_visitor = || Visitor {
            operation,
            packages: &self.packages,
            seen: Scanned::nothing(),
            index: Index::default(),
            instructions: Vec::new(),
            last_root: LastRoot::default(),
        };
        let visitors = input::read(files, &self.exclude, &self.progress, &new_visitor);

        let mut all = Scanned {
            problems,
            ..Scanned::nothing()
        };
        for Visitor { seen, .. } in visitors {
            operation.merge(&mut all.tally, seen.tally);
            all.problems.extend(seen.problems);
            all.classes_found += seen.classes_found;
            all.classes_visited += seen.classes_visited;
        }
        all.problems.sort_unstable();
        all.problems.dedup();
        all
    }
}

struct Visitor<'a, O: Operation> {
    operation: &'a O,
    packages: &'a Packages,
    seen: Scanned<O::Tally>,
    index: Index,
    instructions: Vec<Instruction>,
    last_root: LastRoot,
}

impl<O: Operation> input::Visitor for Visitor<'_, O> {
    fn archive(&mut self, jar: &Arc<Jar>, directory: &Directory) {
        self.operation
            .visit_archive(&mut self.seen.tally, jar, directory);
    }

    fn class(&mut self, place: Place<'_>, bytes: &[u8]) {
        let Scanned {
            tally,
            problems,
            classes_found,
            classes_visited,
        } = &mut self.seen;
        let file = match ClassFile::parse(bytes, &mut self.index) {
            Ok(file) => file,
            Err(error) => {
                problems.push(Problem::new(place, error));
                return;
            }
        };
        *classes_found += 1;
        if !self.packages.admits(file.name()) {
            return;
        }
        *classes_visited += 1;
        let class = Class::new(&file, place, self.last_root.of(place, file.name()));
        if let Err(error) = self.operation.visit_class(tally, &class) {
            problems.push(Problem::new(place, error));
        }
        for member in file.methods() {
            let Some(code) = member.code() else { continue };
            let buffer = std::mem::take(&mut self.instructions);
            let method = Method::new(&class, member, code, buffer);
            if let Err(error) = self.operation.visit_method(tally, &method) {
                problems.push(Problem::new(
                    place,
                    format_args!("method {}: {error}", member.name().decode()),
                ));
            }
            self.instructions = method.into_buffer();
        }
        if let Err(error) = self.operation.leave_class(tally, &class) {
            problems.push(Problem::new(place, error));
        }
    }

    fn problem(&mut self, problem: Problem) {
        self.seen.problems.push(problem);
    }
}
