//! Spreads files, and batches of entries within them, over the threads.
//!
//! No task waits for another. Rayon finishes the batches of open archives before it takes the next
//! files, which keeps few of them open and few nested archives in memory.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::Scope;

use super::archive::{Archive, Buffers};
use super::batch::{Selection, batches, deliver};
use super::exclude::Exclude;
use super::fault::Fault;
use super::file::InputFile;
use super::jar::Jar;
use super::kind::{self, Kind};
use super::library_versions::library_versions;
use super::place::Place;
use super::plan::{Allowance, Nested, Plan};
use super::problem::Problem;
use super::source::Source;
use super::visitor::{Progress, Visitor};
use super::{artifact, image, jdk};

/// Reads every class in `files` on the current rayon pool, and returns the visitors that saw them.
pub fn read<V: Visitor>(
    files: &[InputFile],
    exclude: &Exclude,
    progress: &Progress,
    new_visitor: &(dyn Fn() -> V + Sync),
) -> Vec<V> {
    progress.files.fetch_add(files.len() as u64, Relaxed);
    let reader = Reader {
        exclude,
        progress,
        new_visitor,
        idle: Mutex::default(),
    };
    rayon::in_place_scope(|scope| {
        for versions in library_versions(files) {
            reader.spawn(scope, move |reader, scope, worker| {
                reader.read_files(scope, worker, &versions)
            });
        }
    });
    let workers = reader
        .idle
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    workers.into_iter().map(|worker| worker.visitor).collect()
}

struct Reader<'a, V> {
    exclude: &'a Exclude,
    progress: &'a Progress,
    new_visitor: &'a (dyn Fn() -> V + Sync),
    /// Each task borrows a worker, so there are no more of them than tasks that run at once.
    idle: Mutex<Vec<Box<Worker<V>>>>,
}

struct Worker<V> {
    visitor: V,
    buffers: Buffers,
}

struct Opened {
    archive: Archive,
    plan: Plan,
}

impl<V: Visitor> Reader<'_, V> {
    fn spawn<'s>(
        &'s self,
        scope: &Scope<'s>,
        task: impl FnOnce(&'s Self, &Scope<'s>, &mut Worker<V>) + Send + 's,
    ) {
        scope.spawn(move |scope| {
            let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
            let worker = idle().pop();
            let mut worker = worker.unwrap_or_else(|| {
                Box::new(Worker {
                    visitor: (self.new_visitor)(),
                    buffers: Buffers::default(),
                })
            });
            task(self, scope, &mut worker);
            idle().push(worker);
        });
    }

    /// Opens the files together, so that their common classes can be found.
    fn read_files<'s>(&'s self, scope: &Scope<'s>, worker: &mut Worker<V>, files: &[&InputFile]) {
        let mut archives = Vec::new();
        for &file in files {
            match self.open_file(worker, file) {
                Ok(Some(mut opened)) => {
                    // Many threads, each with all versions of a library open, would pass the system's limit.
                    if files.len() > 1 {
                        opened.archive.source.close(&file.path);
                    }
                    archives.push(opened);
                }
                Ok(None) => {}
                Err(fault) => worker
                    .visitor
                    .problem(Problem::new(Place::File(file), fault)),
            }
        }
        self.progress
            .files_opened
            .fetch_add(files.len() as u64, Relaxed);
        self.schedule(scope, archives);
    }

    /// `None` if it is no archive. A class is delivered at once.
    fn open_file(&self, worker: &mut Worker<V>, file: &InputFile) -> Result<Option<Opened>, Fault> {
        let Worker { visitor, buffers } = worker;
        let source = Source::open(&file.path)?;
        let head = source.read(0..kind::HEAD_LENGTH, &mut buffers.stored)?;
        if kind::is_class(head) || file.kind() == Some(Kind::Class) {
            Kind::Class.admit(source.len())?;
            let contents = source.read(0..source.len(), &mut buffers.stored);
            deliver(visitor, Place::File(file), contents);
            self.progress.classes.fetch_add(1, Relaxed);
            return Ok(None);
        }
        let is_other_modules =
            jdk::is_image_path(&file.real_path) && !image::is_image(head) && !head.is_empty();
        if is_other_modules && !file.is_named() {
            return Ok(None);
        }

        let jar = Jar {
            label: Place::File(file).to_string(),
            artifact: artifact::from_layout(file),
            file: file.path.clone(),
            is_nested: false,
            nesting: Vec::new(),
            obstacle: None,
        };
        let allowance = Allowance::for_file(source.len());
        let Some(archive) = Archive::open(jar, source, file.is_named(), buffers, visitor)? else {
            return Ok(None);
        };
        let shadowed = jdk::shadowed_entries(file);
        let plan = archive.plan(allowance, self.exclude, &shadowed, visitor);
        Ok(Some(Opened { archive, plan }))
    }

    fn read_nested<'s>(
        &'s self,
        scope: &Scope<'s>,
        worker: &mut Worker<V>,
        outer: &Archive,
        nested: &Nested,
    ) {
        match self.open_nested(worker, outer, nested) {
            Ok(Some(opened)) => self.schedule(scope, vec![opened]),
            Ok(None) => {}
            Err(fault) => {
                let place = outer.place(nested.position);
                worker.visitor.problem(Problem::new(place, fault));
            }
        }
    }

    fn open_nested(
        &self,
        worker: &mut Worker<V>,
        outer: &Archive,
        nested: &Nested,
    ) -> Result<Option<Opened>, Fault> {
        let Worker { visitor, buffers } = worker;
        let mut nesting = outer.jar.nesting.clone();
        nesting.push(outer.entry(nested.position).offset);
        let jar = Jar {
            label: outer.place(nested.position).to_string(),
            artifact: None,
            file: outer.jar.file.clone(),
            is_nested: true,
            nesting,
            obstacle: outer.jar.obstacle,
        };
        let bytes = buffers.owned_contents(&outer.source, outer.entry(nested.position))?;
        let Some(archive) = Archive::open(jar, Source::Memory(bytes), false, buffers, visitor)?
        else {
            return Ok(None);
        };
        let plan = archive.plan(nested.allowance, self.exclude, &HashSet::new(), visitor);
        Ok(Some(Opened { archive, plan }))
    }

    /// Spawns a task for each nested archive, and for each batch of classes.
    fn schedule<'s>(&'s self, scope: &Scope<'s>, archives: Vec<Opened>) {
        let mut selections = Vec::with_capacity(archives.len());
        for Opened { archive, plan } in archives {
            let archive = Arc::new(archive);
            for nested in plan.nested {
                let outer = Arc::clone(&archive);
                self.spawn(scope, move |reader, scope, worker| {
                    reader.read_nested(scope, worker, &outer, &nested);
                });
            }
            selections.push(Selection {
                archive,
                classes: plan.classes,
            });
        }
        // The last task spawned runs first, so this reads each file from front to back.
        for batch in batches(&selections).into_iter().rev() {
            self.spawn(scope, move |reader, _, worker| {
                batch.deliver(&mut worker.buffers, &mut worker.visitor);
                let classes = batch.len() as u64;
                reader.progress.classes.fetch_add(classes, Relaxed);
            });
        }
    }
}
