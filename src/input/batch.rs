//! Cuts the classes of archives into units of work, so that a class with copies is inflated once.
//!
//! A batch is a run of classes that lie close together in one archive, the originals, with the runs of
//! their copies in other archives. Its originals are inflated first, and those with copies are kept
//! until the batch is done.
//!
//! Equal checksums and sizes only find candidates. A copy counts as one if its stored bytes are the same.

use std::collections::hash_map;
use std::ops::Range;
use std::sync::Arc;

use super::archive::{Archive, Buffers};
use super::directory::Packing;
use super::fault::Fault;
use super::kind;
use super::place::Place;
use super::problem::Problem;
use super::visitor::Visitor;

/// Small enough to stay in the processor's cache and to spread a small jar over all threads.
const STORED_BYTES: u64 = 128 << 10;
const INFLATED_BYTES: u64 = 1 << 20;

/// Copying this much that is not needed costs about as much as another read.
const GAP_BYTES: u64 = 16 << 10;

/// Classes that lie close together in one archive, so that one read fetches them all.
struct Run {
    archive: Arc<Archive>,
    span: Range<u64>,
    inflated: u64,
    classes: Vec<Class>,
}

#[derive(Clone, Copy)]
struct Class {
    /// In the archive's directory.
    position: usize,
    /// For a copy, the position of its original in the batch.
    original: Option<usize>,
    has_copies: bool,
}

pub(super) struct Batch {
    originals: Run,
    copies: Vec<Run>,
}

impl Class {
    fn new(position: usize, original: Option<usize>) -> Self {
        Self {
            position,
            original,
            has_copies: false,
        }
    }
}

impl Run {
    fn new(archive: &Arc<Archive>, class: Class) -> Self {
        let entry = archive.entry(class.position);
        Self {
            archive: Arc::clone(archive),
            span: entry.span(),
            inflated: entry.inflated,
            classes: vec![class],
        }
    }

    /// Adds the class if it fits, and returns whether it did.
    fn try_add(&mut self, archive: &Arc<Archive>, class: Class) -> bool {
        let entry = archive.entry(class.position);
        let span = entry.span();
        let fits = Arc::ptr_eq(archive, &self.archive)
            && span.start - self.span.end <= GAP_BYTES
            && span.end - self.span.start <= STORED_BYTES
            && self.inflated + entry.inflated <= INFLATED_BYTES;
        if fits {
            self.span.end = span.end;
            self.inflated += entry.inflated;
            self.classes.push(class);
        }
        fits
    }

    /// The bytes of the whole run. If the file cannot be read, `visitor` is told.
    fn read<'a>(&'a self, buffer: &'a mut Vec<u8>, visitor: &mut impl Visitor) -> Option<&'a [u8]> {
        match self.archive.source.read(self.span.clone(), buffer) {
            Ok(bytes) => Some(bytes),
            Err(fault) => {
                visitor.problem(Problem::new(&self.archive.jar.label, fault));
                None
            }
        }
    }

    /// The stored data of one class, given the `bytes` of the run.
    fn data<'a>(&self, class: &Class, bytes: &'a [u8]) -> Result<&'a [u8], Fault> {
        let entry = self.archive.entry(class.position);
        let span = entry.span();
        let start = (span.start - self.span.start) as usize;
        let end = (span.end - self.span.start) as usize;
        entry.data(bytes.get(start..end).unwrap_or_default())
    }
}

/// An archive, and the positions of the classes to read from it, in rising order.
pub(super) struct Selection {
    pub archive: Arc<Archive>,
    pub classes: Vec<usize>,
}

/// What a copy has in common with its original.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    packing: Packing,
    stored: u64,
    inflated: u64,
}

/// Where an original is.
#[derive(Clone, Copy)]
struct Original {
    batch: usize,
    class: usize,
}

pub(super) fn batches(selections: &[Selection]) -> Vec<Batch> {
    let mut batches = Vec::new();
    let mut originals = foldhash::HashMap::<Likeness, Original>::default();
    for Selection { archive, classes } in selections {
        for &position in classes {
            let entry = archive.entry(position);
            // An image has no checksums to find candidates by.
            let may_share = selections.len() > 1 && matches!(entry.packing, Packing::Zip { .. });
            if !may_share {
                add_original(&mut batches, archive, position);
                continue;
            }
            let likeness = Likeness {
                packing: entry.packing,
                stored: entry.stored,
                inflated: entry.inflated,
            };
            match originals.entry(likeness) {
                hash_map::Entry::Occupied(known) => {
                    let original = known.get();
                    batches[original.batch].add_copy(archive, position, original.class);
                }
                hash_map::Entry::Vacant(unknown) => {
                    unknown.insert(add_original(&mut batches, archive, position));
                }
            }
        }
    }
    batches
}

/// Adds a class to the last batch, or starts a batch with it.
fn add_original(batches: &mut Vec<Batch>, archive: &Arc<Archive>, position: usize) -> Original {
    let class = Class::new(position, None);
    let is_added = batches
        .last_mut()
        .is_some_and(|batch| batch.originals.try_add(archive, class));
    if !is_added {
        batches.push(Batch {
            originals: Run::new(archive, class),
            copies: Vec::new(),
        });
    }
    let batch = batches.len() - 1;
    Original {
        batch,
        class: batches[batch].originals.classes.len() - 1,
    }
}

/// An original that is sound and has copies.
#[derive(Clone)]
struct Kept<'a> {
    data: &'a [u8],
    /// Its place in [`Buffers::originals`].
    contents: Range<usize>,
}

impl Batch {
    fn add_copy(&mut self, archive: &Arc<Archive>, position: usize, original: usize) {
        self.originals.classes[original].has_copies = true;
        let class = Class::new(position, Some(original));
        let is_added = self
            .copies
            .last_mut()
            .is_some_and(|run| run.try_add(archive, class));
        if !is_added {
            self.copies.push(Run::new(archive, class));
        }
    }

    /// How many classes it has.
    pub(super) fn len(&self) -> usize {
        let copies: usize = self.copies.iter().map(|run| run.classes.len()).sum();
        self.originals.classes.len() + copies
    }

    /// Hands every class to `visitor`, one archive's after another's.
    pub(super) fn deliver(&self, buffers: &mut Buffers, visitor: &mut impl Visitor) {
        let Buffers {
            inflater,
            stored,
            inflated,
            originals,
            stored_copies,
        } = buffers;
        originals.clear();
        // By position in the batch.
        let mut kept: Vec<Option<Kept<'_>>> = Vec::new();
        if !self.copies.is_empty() {
            kept.resize(self.originals.classes.len(), None);
        }

        let run = &self.originals;
        if let Some(bytes) = run.read(stored, visitor) {
            for (number, class) in run.classes.iter().enumerate() {
                let entry = run.archive.entry(class.position);
                let contents = run.data(class, bytes).and_then(|data| {
                    let contents = inflater.contents(entry, data, inflated)?;
                    if class.has_copies {
                        let start = originals.len();
                        originals.extend_from_slice(contents);
                        kept[number] = Some(Kept {
                            data,
                            contents: start..originals.len(),
                        });
                    }
                    Ok(contents)
                });
                deliver(visitor, run.archive.place(class.position), contents);
            }
        }

        for run in &self.copies {
            let Some(bytes) = run.read(stored_copies, visitor) else {
                continue;
            };
            for class in &run.classes {
                let entry = run.archive.entry(class.position);
                let original = class.original.and_then(|number| kept[number].as_ref());
                let contents = run.data(class, bytes).and_then(|data| match original {
                    Some(original) if original.data == data => {
                        Ok(&originals[original.contents.clone()])
                    }
                    _ => inflater.contents(entry, data, inflated),
                });
                deliver(visitor, run.archive.place(class.position), contents);
            }
        }
    }
}

/// Hands on a class, or what is wrong with it.
pub(super) fn deliver(
    visitor: &mut impl Visitor,
    place: Place<'_>,
    contents: Result<&[u8], Fault>,
) {
    match contents {
        Ok(bytes) if kind::is_class(bytes) => visitor.class(place, bytes),
        Ok(bytes) if kind::is_apple_double(place.section().as_bytes(), bytes) => {}
        Ok(bytes) => match kind::impostor(bytes) {
            Some(fault) => visitor.problem(Problem::new(place, fault)),
            // The class reader says what is wrong with it.
            None => visitor.class(place, bytes),
        },
        Err(fault) => visitor.problem(Problem::new(place, fault)),
    }
}
