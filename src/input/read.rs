//! Spreads files, and batches of entries within them, over the threads.
//!
//! No task waits for another. Rayon finishes the batches of open archives before it takes the next
//! file, which keeps few files open and few nested archives in memory.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::Scope;

use super::directory::{Directory, Entry};
use super::fault::Fault;
use super::inflate::Inflater;
use super::kind::{self, Kind};
use super::plan::{Allowance, Batch, Plan};
use super::salvage::salvage;
use super::source::Source;
use super::{Exclude, InputFile, Jar, Place, Problem, Progress, Visitor, artifact, image, jdk, limits};

/// Reads every class in `files` on the current rayon pool, and returns the visitors that saw them.
pub fn read<V: Visitor>(
    files: &[InputFile],
    exclude: &Exclude,
    progress: &Progress,
    new_visitor: &(dyn Fn() -> V + Sync),
) -> Vec<V> {
    progress.files.fetch_add(files.len() as u64, Relaxed);
    let reader = Reader { exclude, progress, new_visitor, idle: Mutex::default() };
    rayon::in_place_scope(|scope| {
        for file in files {
            reader.spawn(scope, |reader, scope, worker| {
                reader.progress.files_opened.fetch_add(1, Relaxed);
                if let Err(fault) = reader.file(scope, worker, file) {
                    worker.visitor.problem(Problem::new(Place::File(file), fault));
                }
            });
        }
    });
    let workers = reader.idle.into_inner().unwrap_or_else(PoisonError::into_inner);
    workers.into_iter().map(|worker| worker.visitor).collect()
}

struct Reader<'a, V> {
    exclude: &'a Exclude,
    progress: &'a Progress,
    new_visitor: &'a (dyn Fn() -> V + Sync),
    idle: Mutex<Vec<Worker<V>>>,
}

struct Worker<V> {
    visitor: V,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    inflater: Inflater,
    stored: Vec<u8>,
    inflated: Vec<u8>,
}

impl Buffers {
    fn owned_contents(&mut self, source: &Source, entry: &Entry) -> Result<Vec<u8>, Fault> {
        let (mut stored, mut inflated) = (Vec::new(), Vec::new());
        let data = entry.data(source.read(entry.span(), &mut stored)?)?;
        let length = self.inflater.contents(entry, data, &mut inflated)?.len();
        if inflated.is_empty() {
            super::source::room(&mut inflated, length as u64)?.copy_from_slice(&data[..length]);
        }
        inflated.truncate(length);
        Ok(inflated)
    }
}

struct Archive {
    jar: Arc<Jar>,
    source: Source,
    directory: Directory,
}

impl Archive {
    fn entry(&self, position: usize) -> (&Entry, Place<'_>) {
        let entry = &self.directory.entries[position];
        (entry, Place::Entry(&self.jar, self.directory.name(entry), entry.offset))
    }
}

impl<'a, V: Visitor> Reader<'a, V> {
    fn spawn<'s>(&'s self, scope: &Scope<'s>, task: impl FnOnce(&'s Self, &Scope<'s>, &mut Worker<V>) + Send + 's) {
        scope.spawn(move |scope| {
            let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
            let worker = idle().pop();
            let mut worker =
                worker.unwrap_or_else(|| Worker { visitor: (self.new_visitor)(), buffers: Buffers::default() });
            task(self, scope, &mut worker);
            idle().push(worker);
        });
    }

    fn file<'s>(&'s self, scope: &Scope<'s>, worker: &mut Worker<V>, file: &InputFile) -> Result<(), Fault> {
        let source = Source::open(&file.path)?;
        let name = file.path.as_os_str().as_encoded_bytes();
        let head = source.read(0..kind::HEAD_LENGTH, &mut worker.buffers.stored)?;
        if kind::is_class(head) || Kind::of_name(name) == Some(Kind::Class) {
            Kind::Class.admit(source.len())?;
            let bytes = source.read(0..source.len(), &mut worker.buffers.stored)?;
            self.progress.classes.fetch_add(1, Relaxed);
            return deliver(&mut worker.visitor, Place::File(file), bytes);
        }
        if file.depth > 0 && jdk::is_image_path(&file.real_path) && !image::is_image(head) && !head.is_empty() {
            return Ok(());
        }
        let jar = Jar {
            label: Place::File(file).to_string(),
            artifact: artifact::from_layout(file),
            file: file.path.clone(),
            is_nested: false,
        };
        let allowance = Allowance::for_file(source.len());
        self.archive(scope, worker, jar, source, allowance, &jdk::shadowed_entries(file))
    }

    fn archive<'s>(
        &'s self,
        scope: &Scope<'s>,
        worker: &mut Worker<V>,
        mut jar: Jar,
        source: Source,
        allowance: Allowance,
        shadowed: &HashSet<Vec<u8>>,
    ) -> Result<(), Fault> {
        let Worker { visitor, buffers } = worker;
        let head = source.read(0..kind::HEAD_LENGTH, &mut buffers.inflated)?;
        if kind::is_apple_double(jar.label.as_bytes(), head) || kind::is_namesake(jar.label.as_bytes(), head) {
            return Ok(());
        }
        if jar.is_nested && jdk::is_image_entry(jar.label.as_bytes()) && !image::is_image(head) {
            return Ok(());
        }
        let directory = if image::is_image(head) {
            let (directory, is_whole) = image::read(&source, &mut buffers.stored)?;
            if !is_whole {
                visitor.problem(Problem::new(&jar.label, Fault::ImageCutOff));
            }
            Ok(directory)
        } else if kind::is_tar(head) {
            // The last jar in a tar would pass for the whole of it.
            Err(Fault::NotZip)
        } else {
            Directory::read(&source, &mut buffers.stored)
        };
        let directory = match directory {
            Ok(directory) => directory,
            Err(Fault::CutOff | Fault::NotZip) if !kind::may_start_archive(head) => {
                return Err(kind::impostor(head).unwrap_or(Fault::NotZip));
            }
            Err(fault) => {
                visitor.problem(Problem::new(&jar.label, fault));
                salvage(&source, &mut buffers.stored)
            }
        };
        jar.artifact = jar.artifact.take().or_else(|| own_artifact(&jar.label, &source, &directory, buffers));

        let plan =
            Plan::new(&directory, allowance, |name| self.exclude.entry(&jar.label, name) || shadowed.contains(name));
        let archive = Arc::new(Archive { jar: Arc::new(jar), source, directory });
        visitor.archive(&archive.jar, &archive.directory);
        for (position, fault) in plan.refused {
            visitor.problem(Problem::new(archive.entry(position).1, fault));
        }
        for (position, allowance) in plan.nested {
            let outer = Arc::clone(&archive);
            self.spawn(scope, move |reader, scope, worker| reader.nested(scope, worker, &outer, position, allowance));
        }
        // The last task spawned runs first, so this reads the file from front to back.
        for batch in plan.batches.into_iter().rev() {
            let archive = Arc::clone(&archive);
            self.spawn(scope, move |reader, _, worker| reader.batch(worker, &archive, &batch));
        }
        if plan.past_allowance > 0 { Err(Fault::Expansion(plan.past_allowance)) } else { Ok(()) }
    }

    fn nested<'s>(
        &'s self,
        scope: &Scope<'s>,
        worker: &mut Worker<V>,
        outer: &Archive,
        position: usize,
        allowance: Allowance,
    ) {
        let (entry, place) = outer.entry(position);
        let opened = worker.buffers.owned_contents(&outer.source, entry).and_then(|bytes| {
            let jar = Jar { label: place.to_string(), artifact: None, file: outer.jar.file.clone(), is_nested: true };
            self.archive(scope, worker, jar, Source::Memory(bytes), allowance, &HashSet::new())
        });
        if let Err(fault) = opened {
            worker.visitor.problem(Problem::new(place, fault));
        }
    }

    fn batch(&self, Worker { visitor, buffers }: &mut Worker<V>, archive: &Archive, batch: &Batch) {
        let stored = match archive.source.read(batch.span.clone(), &mut buffers.stored) {
            Ok(stored) => stored,
            Err(fault) => return visitor.problem(Problem::new(&archive.jar.label, fault)),
        };
        for &position in &batch.entries {
            let (entry, place) = archive.entry(position);
            let span = entry.span();
            let span = (span.start - batch.span.start) as usize..(span.end - batch.span.start) as usize;
            let delivered = entry
                .data(stored.get(span).unwrap_or_default())
                .and_then(|data| buffers.inflater.contents(entry, data, &mut buffers.inflated))
                .and_then(|bytes| deliver(visitor, place, bytes));
            if let Err(fault) = delivered {
                visitor.problem(Problem::new(place, fault));
            }
        }
        self.progress.classes.fetch_add(batch.entries.len() as u64, Relaxed);
    }
}

fn deliver(visitor: &mut impl Visitor, place: Place<'_>, bytes: &[u8]) -> Result<(), Fault> {
    if !kind::is_class(bytes) {
        if kind::is_apple_double(place.section().as_bytes(), bytes) {
            return Ok(());
        }
        kind::impostor(bytes).map_or(Ok(()), Err)?;
    }
    visitor.class(place, bytes);
    Ok(())
}

/// A shaded jar holds the `pom.properties` of many artifacts, and then none is used.
fn own_artifact(label: &str, source: &Source, directory: &Directory, buffers: &mut Buffers) -> Option<String> {
    let mut candidates = directory.entries.iter().filter(|entry| artifact::is_pom_properties(directory.name(entry)));
    let only =
        candidates.next().filter(|entry| entry.inflated <= limits::METADATA_BYTES && candidates.next().is_none())?;
    artifact::from_properties(&buffers.owned_contents(source, only).ok()?, label, directory)
}

/// The contents of one small entry, if `archive` is a zip that has it.
pub(crate) fn read_entry(archive: &std::path::Path, name: &[u8]) -> Option<Vec<u8>> {
    let (source, mut buffers) = (Source::open(archive.is_file().then_some(archive)?).ok()?, Buffers::default());
    let directory = Directory::read(&source, &mut buffers.stored).ok()?;
    let entry = directory
        .entries
        .iter()
        .find(|entry| directory.name(entry).eq_ignore_ascii_case(name) && entry.inflated <= limits::METADATA_BYTES)?;
    buffers.owned_contents(&source, entry).ok()
}
