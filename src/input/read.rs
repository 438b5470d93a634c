//! Spreads files, and batches of entries within them, over the threads.
//!
//! No task waits for another. Rayon finishes the batches of open archives before it takes the next
//! files, which keeps few of them open and few nested archives in memory.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::Scope;

use super::archive::{Archive, Buffers};
use super::batch::{batches, deliver};
use super::family::families;
use super::fault::Fault;
use super::kind::{self, Kind};
use super::plan::{Allowance, Plan};
use super::source::Source;
use super::{Exclude, InputFile, Jar, Place, Problem, Progress, Visitor, artifact, image, jdk};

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
        for family in families(files) {
            reader.spawn(scope, move |reader, scope, worker| {
                reader.family(scope, worker, &family)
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
    idle: Mutex<Vec<Box<Worker<V>>>>,
}

struct Worker<V> {
    visitor: V,
    buffers: Buffers,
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

    fn family<'s>(&'s self, scope: &Scope<'s>, worker: &mut Worker<V>, files: &[&InputFile]) {
        let mut opened = Vec::new();
        for &file in files {
            match self.file(worker, file) {
                Ok(archive) => opened.extend(archive.map(|(mut archive, plan)| {
                    // Many threads with whole families open would pass the system's limit.
                    if files.len() > 1 {
                        archive.source.close(&file.path);
                    }
                    (archive, plan)
                })),
                Err(fault) => worker
                    .visitor
                    .problem(Problem::new(Place::File(file), fault)),
            }
        }
        self.progress
            .files_opened
            .fetch_add(files.len() as u64, Relaxed);
        self.schedule(scope, opened);
    }

    /// A class is delivered at once.
    fn file(
        &self,
        Worker { visitor, buffers }: &mut Worker<V>,
        file: &InputFile,
    ) -> Result<Option<(Archive, Plan)>, Fault> {
        let source = Source::open(&file.path)?;
        let head = source.read(0..kind::HEAD_LENGTH, &mut buffers.stored)?;
        if kind::is_class(head)
            || Kind::of_name(file.path.as_os_str().as_encoded_bytes()) == Some(Kind::Class)
        {
            Kind::Class.admit(source.len())?;
            deliver(
                visitor,
                Place::File(file),
                source.read(0..source.len(), &mut buffers.stored),
            );
            self.progress.classes.fetch_add(1, Relaxed);
            return Ok(None);
        }
        if file.depth > 0
            && jdk::is_image_path(&file.real_path)
            && !image::is_image(head)
            && !head.is_empty()
        {
            return Ok(None);
        }
        let jar = Jar {
            label: Place::File(file).to_string(),
            artifact: artifact::from_layout(file),
            file: file.path.clone(),
            is_nested: false,
        };
        let allowance = Allowance::for_file(source.len());
        Ok(
            Archive::open(jar, source, file.depth == 0, buffers, visitor)?.map(|archive| {
                let plan = archive.plan(
                    allowance,
                    self.exclude,
                    &jdk::shadowed_entries(file),
                    visitor,
                );
                (archive, plan)
            }),
        )
    }

    fn nested<'s>(
        &'s self,
        scope: &Scope<'s>,
        Worker { visitor, buffers }: &mut Worker<V>,
        outer: &Archive,
        (position, allowance): (usize, Allowance),
    ) {
        let (entry, place) = outer.entry(position);
        let jar = Jar {
            label: place.to_string(),
            artifact: None,
            file: outer.jar.file.clone(),
            is_nested: true,
        };
        match buffers
            .owned_contents(&outer.source, entry)
            .and_then(|bytes| Archive::open(jar, Source::Memory(bytes), false, buffers, visitor))
        {
            Ok(Some(archive)) => {
                let plan = archive.plan(allowance, self.exclude, &HashSet::new(), visitor);
                self.schedule(scope, vec![(archive, plan)]);
            }
            Ok(None) => {}
            Err(fault) => visitor.problem(Problem::new(place, fault)),
        }
    }

    fn schedule<'s>(&'s self, scope: &Scope<'s>, opened: Vec<(Archive, Plan)>) {
        let with_classes = opened.into_iter().map(|(archive, plan)| {
            let archive = Arc::new(archive);
            for nested in plan.nested {
                let outer = Arc::clone(&archive);
                self.spawn(scope, move |reader, scope, worker| {
                    reader.nested(scope, worker, &outer, nested)
                });
            }
            (archive, plan.classes)
        });
        // The last task spawned runs first, so this reads each file from front to back.
        for batch in batches(&with_classes.collect::<Vec<_>>()).into_iter().rev() {
            self.spawn(scope, move |reader, _, Worker { visitor, buffers }| {
                batch.deliver(buffers, visitor);
                reader
                    .progress
                    .classes
                    .fetch_add(batch.len() as u64, Relaxed);
            });
        }
    }
}
