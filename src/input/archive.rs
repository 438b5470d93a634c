//! Opens a file or a nested entry, and finds out what it holds.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::directory::{Directory, Entry};
use super::exclude::Exclude;
use super::fault::Fault;
use super::inflate::Inflater;
use super::jar::{Jar, Obstacle};
use super::place::Place;
use super::plan::{Allowance, Plan};
use super::problem::Problem;
use super::salvage::salvage;
use super::source::{Source, room};
use super::visitor::Visitor;
use super::{artifact, image, jdk, kind, limits, signature};

/// One thread's reusable memory.
#[derive(Default)]
pub(super) struct Buffers {
    pub inflater: Inflater,
    pub stored: Vec<u8>,
    pub inflated: Vec<u8>,
    /// Classes that other archives have copies of, and the stored bytes of those copies.
    pub originals: Vec<u8>,
    pub stored_copies: Vec<u8>,
}

impl Buffers {
    /// The contents of `entry` in a buffer of their own.
    pub(super) fn owned_contents(
        &mut self,
        source: &Source,
        entry: &Entry,
    ) -> Result<Vec<u8>, Fault> {
        let mut stored = Vec::new();
        let mut inflated = Vec::new();
        let span = source.read(entry.span(), &mut stored)?;
        let data = entry.data(span)?;
        let length = self.inflater.contents(entry, data, &mut inflated)?.len();
        let is_uncompressed = inflated.is_empty();
        if is_uncompressed && matches!(source, Source::Memory(_)) {
            room(&mut inflated, length as u64)?.copy_from_slice(&data[..length]);
        } else if is_uncompressed {
            // A fat jar's libraries are stored, and a second buffer for each would cost more than this move.
            let header = data.as_ptr().addr() - span.as_ptr().addr();
            stored.drain(..header);
            inflated = stored;
        }
        inflated.truncate(length);
        Ok(inflated)
    }
}

pub(super) struct Archive {
    pub jar: Arc<Jar>,
    pub source: Source,
    pub directory: Directory,
}

impl Archive {
    /// `None` for a file that only has the name of an archive. Damage that leaves something to read goes to `visitor`.
    pub(super) fn open(
        mut jar: Jar,
        source: Source,
        is_named: bool,
        buffers: &mut Buffers,
        visitor: &mut impl Visitor,
    ) -> Result<Option<Self>, Fault> {
        let head = source.read(0..kind::HEAD_LENGTH, &mut buffers.inflated)?;
        let label = jar.label.as_bytes();
        let is_other_modules =
            jar.is_nested && jdk::is_image_entry(label) && !image::is_image(head);
        // A failed download of `dist.zip` must not pass for an empty one when the user asks for it.
        let must_be_zip = is_named && kind::has_zip_extension(label);
        let is_namesake = kind::is_namesake(label, head) && !must_be_zip;
        if kind::is_apple_double(label, head) || is_namesake || is_other_modules {
            return Ok(None);
        }
        let (directory, damage) = read_directory(&source, head, &mut buffers.stored)?;
        let obstacle = if image::is_image(head) {
            Some(Obstacle::Image)
        } else if damage.is_some() {
            Some(Obstacle::Damaged)
        } else if signature::is_signed(&directory) {
            Some(Obstacle::Signed)
        } else {
            None
        };
        jar.obstacle = jar.obstacle.max(obstacle);
        if let Some(fault) = damage {
            visitor.problem(Problem::new(&jar.label, fault));
        }
        if jar.artifact.is_none() {
            jar.artifact = own_artifact(&jar.label, &source, &directory, buffers);
        }
        let archive = Self {
            jar: Arc::new(jar),
            source,
            directory,
        };
        visitor.archive(&archive.jar, &archive.directory);
        Ok(Some(archive))
    }

    pub(super) fn entry(&self, position: usize) -> &Entry {
        &self.directory.entries[position]
    }

    pub(super) fn place(&self, position: usize) -> Place<'_> {
        let entry = self.entry(position);
        Place::Entry(&self.jar, self.directory.name(entry), entry.offset)
    }

    /// Decides what to read, and tells `visitor` what is refused.
    pub(super) fn plan(
        &self,
        allowance: Allowance,
        exclude: &Exclude,
        shadowed: &HashSet<Vec<u8>>,
        visitor: &mut impl Visitor,
    ) -> Plan {
        let mut plan = Plan::new(&self.directory, allowance, |name| {
            exclude.entry(&self.jar.label, name) || shadowed.contains(name)
        });
        for refused in plan.refused.drain(..) {
            visitor.problem(Problem::new(self.place(refused.position), refused.fault));
        }
        if plan.past_allowance > 0 {
            visitor.problem(Problem::new(
                &self.jar.label,
                Fault::Expansion(plan.past_allowance),
            ));
        }
        plan
    }
}

/// The entries that can be found, and the damage if those may not be all.
fn read_directory(
    source: &Source,
    head: &[u8],
    buffer: &mut Vec<u8>,
) -> Result<(Directory, Option<Fault>), Fault> {
    if image::is_image(head) {
        return image::read(source, buffer);
    }
    // The last jar in a tar would pass for the whole of it.
    let directory = if kind::is_tar(head) {
        Err(Fault::NotZip)
    } else {
        Directory::read(source, buffer)
    };
    match directory {
        Ok(directory) => Ok((directory, None)),
        Err(Fault::CutOff | Fault::NotZip) if !kind::may_start_archive(head) => {
            Err(kind::impostor(head).unwrap_or(Fault::NotZip))
        }
        Err(fault) => Ok((salvage(source, buffer), Some(fault))),
    }
}

/// A shaded jar holds the `pom.properties` of many artifacts, and then none is used.
fn own_artifact(
    label: &str,
    source: &Source,
    directory: &Directory,
    buffers: &mut Buffers,
) -> Option<String> {
    let mut candidates = directory
        .entries
        .iter()
        .filter(|entry| artifact::is_pom_properties(directory.name(entry)));
    let only = candidates.next()?;
    if candidates.next().is_some() || only.inflated > limits::METADATA_BYTES {
        return None;
    }
    let properties = buffers.owned_contents(source, only).ok()?;
    artifact::from_properties(&properties, label, directory)
}

/// The contents of one small entry, if `archive` is a zip that has it.
pub(crate) fn read_entry(archive: &Path, name: &[u8]) -> Option<Vec<u8>> {
    if !archive.is_file() {
        return None;
    }
    let source = Source::open(archive).ok()?;
    let mut buffers = Buffers::default();
    let directory = Directory::read(&source, &mut buffers.stored).ok()?;
    let entry = directory.entries.iter().find(|entry| {
        directory.name(entry).eq_ignore_ascii_case(name) && entry.inflated <= limits::METADATA_BYTES
    })?;
    buffers.owned_contents(&source, entry).ok()
}
