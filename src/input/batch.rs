//! Cuts the classes of archives into units of work, so that a class with copies is inflated once.
//!
//! Equal checksums and sizes only find candidates. A copy counts as one if its stored bytes are the same.

use std::collections::hash_map::Entry as Slot;
use std::ops::Range;
use std::sync::Arc;

use super::archive::{Archive, Buffers};
use super::directory::{Entry, Packing};
use super::fault::Fault;
use super::{Place, Problem, Visitor, kind};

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

impl Run {
    fn new(archive: &Arc<Archive>, class: Class) -> Self {
        let entry = archive.entry(class.position).0;
        Self {
            archive: Arc::clone(archive),
            span: entry.span(),
            inflated: entry.inflated,
            classes: vec![class],
        }
    }

    /// Gives the class back if it does not fit.
    fn extend(&mut self, archive: &Arc<Archive>, class: Class) -> Option<Class> {
        let entry = archive.entry(class.position).0;
        let span = entry.span();
        let is_near = Arc::ptr_eq(archive, &self.archive)
            && span.start - self.span.end <= GAP_BYTES
            && span.end - self.span.start <= STORED_BYTES;
        if !is_near || self.inflated + entry.inflated > INFLATED_BYTES {
            return Some(class);
        }
        (self.span.end, self.inflated) = (span.end, self.inflated + entry.inflated);
        self.classes.push(class);
        None
    }

    /// Each class with its entry, its place and its stored data. If the file cannot be read, there are none.
    fn read<'a>(
        &'a self,
        buffer: &'a mut Vec<u8>,
        visitor: &mut dyn Visitor,
    ) -> impl Iterator<Item = (&'a Class, &'a Entry, Place<'a>, Result<&'a [u8], Fault>)> + use<'a>
    {
        let stored = self
            .archive
            .source
            .read(self.span.clone(), buffer)
            .map_err(|fault| visitor.problem(Problem::new(&self.archive.jar.label, fault)));
        self.classes.iter().map_while(move |class| {
            let (entry, place) = self.archive.entry(class.position);
            let span = entry.span();
            let within = stored.ok()?.get(
                (span.start - self.span.start) as usize..(span.end - self.span.start) as usize,
            );
            Some((class, entry, place, entry.data(within.unwrap_or_default())))
        })
    }
}

/// `archives` come with the positions of their classes, in rising order.
pub(super) fn batches(archives: &[(Arc<Archive>, Vec<usize>)]) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    let mut originals = foldhash::HashMap::<_, (usize, usize)>::default();
    for (archive, positions) in archives {
        for &position in positions {
            let entry = archive.entry(position).0;
            // An image has no checksums to find candidates by.
            let may_share = archives.len() > 1 && matches!(entry.packing, Packing::Zip { .. });
            match may_share.then(|| originals.entry((entry.packing, entry.stored, entry.inflated)))
            {
                Some(Slot::Occupied(original)) => {
                    batches[original.get().0].add_copy(archive, position, original.get().1)
                }
                slot => {
                    let class = Class {
                        position,
                        original: None,
                        has_copies: false,
                    };
                    let left_over = match batches.last_mut() {
                        Some(batch) => batch.originals.extend(archive, class),
                        None => Some(class),
                    };
                    batches.extend(left_over.map(|class| Batch {
                        originals: Run::new(archive, class),
                        copies: Vec::new(),
                    }));
                    let batch = batches.len() - 1;
                    slot.map(|slot| {
                        slot.or_insert((batch, batches[batch].originals.classes.len() - 1))
                    });
                }
            }
        }
    }
    batches
}

impl Batch {
    fn add_copy(&mut self, archive: &Arc<Archive>, position: usize, original: usize) {
        self.originals.classes[original].has_copies = true;
        let class = Class {
            position,
            original: Some(original),
            has_copies: false,
        };
        let left_over = match self.copies.last_mut() {
            Some(run) => run.extend(archive, class),
            None => Some(class),
        };
        self.copies
            .extend(left_over.map(|class| Run::new(archive, class)));
    }

    pub fn len(&self) -> usize {
        self.copies
            .iter()
            .chain([&self.originals])
            .map(|run| run.classes.len())
            .sum()
    }

    /// Hands every class to `visitor`, one archive's after another's.
    pub fn deliver(&self, buffers: &mut Buffers, visitor: &mut impl Visitor) {
        let Buffers {
            inflater,
            stored,
            inflated,
            originals,
            stored_copies,
        } = buffers;
        originals.clear();
        // For each original that is sound and has copies: its stored data, and where its contents are kept.
        let mut kept = Vec::with_capacity(if self.copies.is_empty() {
            0
        } else {
            self.originals.classes.len()
        });
        for (class, entry, place, data) in self.originals.read(stored, visitor) {
            let read = data.and_then(|data| Ok((data, inflater.contents(entry, data, inflated)?)));
            if !self.copies.is_empty() {
                kept.push(read.as_ref().ok().filter(|_| class.has_copies).map(
                    |&(data, contents)| {
                        originals.extend_from_slice(contents);
                        (data, originals.len() - contents.len()..originals.len())
                    },
                ));
            }
            deliver(visitor, place, read.map(|(_, contents)| contents));
        }
        for run in &self.copies {
            for (class, entry, place, data) in run.read(stored_copies, visitor) {
                let contents = data.and_then(|data| {
                    match class
                        .original
                        .and_then(|original| kept.get(original)?.as_ref())
                    {
                        Some((original, contents)) if *original == data => {
                            Ok(&originals[contents.clone()])
                        }
                        _ => inflater.contents(entry, data, inflated),
                    }
                });
                deliver(visitor, place, contents);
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
    let fault = match contents {
        Ok(bytes) if kind::is_class(bytes) => return visitor.class(place, bytes),
        Ok(bytes) if kind::is_apple_double(place.section().as_bytes(), bytes) => return,
        Ok(bytes) => match kind::impostor(bytes) {
            Some(fault) => fault,
            None => return visitor.class(place, bytes),
        },
        Err(fault) => fault,
    };
    visitor.problem(Problem::new(place, fault));
}
