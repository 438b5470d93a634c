//! The list of entries in a zip archive.

use std::ops::Range;

use rawzip::{CompressionMethod, ZipLocator};

use super::fault::Fault;
use super::local_header::LocalHeader;
use super::source::{Source, Tail, room};

/// An entry of an archive, with the sizes that the archive declares for it.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Where its header starts.
    pub offset: u64,
    /// Where the next entry, or the directory, starts.
    pub end: u64,
    /// The length of its data in the archive.
    pub stored: u64,
    /// The length of its data when inflated.
    pub inflated: u64,
    /// Where its record in the zip directory starts; 0 if it has none.
    pub(crate) record: u64,
    pub(super) name: Range<usize>,
    pub(super) packing: Packing,
}

/// How an entry's contents are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    Zip {
        crc: u32,
        method: CompressionMethod,
        encrypted: bool,
    },
    Image {
        is_compressed: bool,
    },
}

/// The entries of an archive, in the order of their data.
#[derive(Debug, Default)]
pub struct Directory {
    /// The entries.
    pub entries: Vec<Entry>,
    /// Where the entries' data ends and the zip directory starts.
    pub offset: u64,
    /// The size of the whole archive.
    pub archive_size: u64,
    /// Where the zip directory's end record starts; `None` in an image, and if the directory is lost.
    pub(crate) end_record: Option<u64>,
    pub(super) names: Vec<u8>,
}

impl Directory {
    /// The name of an entry, in whatever encoding the archive's maker used.
    pub fn name(&self, entry: &Entry) -> &[u8] {
        self.names.get(entry.name.clone()).unwrap_or_default()
    }

    /// Where the first entry starts, after any launch script or index.
    pub fn start(&self) -> u64 {
        self.entries
            .first()
            .map_or(self.offset, |entry| entry.offset)
    }

    pub(super) fn add_name(&mut self, name: &[u8]) -> Range<usize> {
        self.names.extend_from_slice(name);
        self.names.len() - name.len()..self.names.len()
    }

    /// Sorts the entries and gives each the space up to the next, so that none can overlap.
    pub(super) fn lay_out(mut self, offset: u64, archive_size: u64) -> Self {
        self.entries.sort_by_key(|entry| entry.offset);
        let mut end = offset;
        for entry in self.entries.iter_mut().rev() {
            entry.offset = entry.offset.min(end);
            entry.end = end;
            end = entry.offset;
        }
        Self {
            offset,
            archive_size,
            ..self
        }
    }

    pub(super) fn read(source: &Source, buffer: &mut Vec<u8>) -> Result<Self, Fault> {
        let skipped = zip64_prefix(source, buffer)?;
        let scratch = room(buffer, rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE as u64)?;
        // The end record is nearly always the last thing in the file, so a short read finds it.
        let archive = ZipLocator::new()
            .locate_in_reader(
                Tail { source, skipped },
                &mut scratch[..4096],
                source.len() - skipped,
            )
            .map_err(|(_, error)| damage(error))?;

        let mut directory = Self {
            end_record: Some(archive.eocd_offset() + skipped),
            ..Self::default()
        };
        let mut records = archive.entries(scratch);
        while let Some(record) = records.next_entry().map_err(damage)? {
            let name = directory.add_name(record.file_path().as_ref());
            directory.entries.push(Entry {
                offset: record.local_header_offset().saturating_add(skipped),
                end: 0,
                stored: record.compressed_size_hint(),
                inflated: record.uncompressed_size_hint(),
                record: record.central_directory_offset().saturating_add(skipped),
                name,
                packing: Packing::Zip {
                    crc: record.crc32(),
                    method: record.compression_method(),
                    encrypted: record.flags().is_encrypted(),
                },
            });
        }
        // Old tools let the count wrap, so only too few entries are a sign of damage.
        let found = directory.entries.len() as u64;
        let declared = archive.entries_hint();
        if found < declared && declared != u64::from(u16::MAX) {
            return Err(Fault::Directory(format!(
                "it lists {found} of {declared} entries"
            )));
        }

        let directory = directory.lay_out(archive.directory_offset() + skipped, source.len());
        check_start(source, directory.start(), buffer)?;
        Ok(directory)
    }
}

/// Fails if what stands before the first entry shows that the directory is not that of the whole file.
fn check_start(source: &Source, start: u64, buffer: &mut Vec<u8>) -> Result<(), Fault> {
    let before = source.read(start.saturating_sub(LocalHeader::MAX_LENGTH)..start, buffer)?;
    if ends_in_entry(before) {
        return Err(Fault::CutOff);
    }
    if let Some(record) = before.last_chunk::<END_RECORD_LENGTH>()
        && record.starts_with(END_RECORD)
    {
        return Err(Fault::Joined);
    }
    Ok(())
}

/// The signatures of the records in and after the directory.
const DIRECTORY_RECORD: &[u8] = b"PK\x01\x02";
const END_RECORD: &[u8] = b"PK\x05\x06";
pub(crate) const ZIP64_END_RECORD: &[u8] = b"PK\x06\x06";
pub(crate) const ZIP64_LOCATOR: &[u8] = b"PK\x06\x07";

const ZIP64_END_RECORD_LENGTH: usize = 56;
const END_RECORD_LENGTH: usize = 22;

fn damage(error: rawzip::Error) -> Fault {
    match error.kind() {
        rawzip::ErrorKind::MissingEndOfCentralDirectory => Fault::CutOff,
        _ => Fault::Directory(error.to_string()),
    }
}

/// The length of a launch script that the offsets of a zip64 archive ignore. `rawzip` corrects for
/// one only in a plain zip.
fn zip64_prefix(source: &Source, buffer: &mut Vec<u8>) -> Result<u64, Fault> {
    let start = source.len().saturating_sub(1024);
    let tail = source.read(start..source.len(), buffer)?;
    Ok(zip64_shift(tail, start).unwrap_or(0))
}

/// How far the zip64 end record lies behind where its locator says. `tail` is the file from `start` on.
fn zip64_shift(tail: &[u8], start: u64) -> Option<u64> {
    let record = memchr::memmem::rfind(tail, ZIP64_END_RECORD)?;
    let locator = tail
        .get(record + ZIP64_END_RECORD_LENGTH..)?
        .strip_prefix(ZIP64_LOCATOR)?;
    // A directory after the end record means that the record belongs to a nested archive.
    if memchr::memmem::find(locator, DIRECTORY_RECORD).is_some() {
        return None;
    }
    let declared = u64::from_le_bytes(*locator.get(4..)?.first_chunk()?);
    (start + record as u64).checked_sub(declared)
}

/// Whether the archive that follows these bytes is only an entry of an outer one. When a fat jar is cut
/// off, the last end record in it is that of a jar stored inside.
fn ends_in_entry(before: &[u8]) -> bool {
    const STORED_BLOCK_HEADER: u64 = 5;
    for at in memchr::memmem::find_iter(before, LocalHeader::SIGNATURE) {
        let Some(header) = LocalHeader::parse(&before[at..]) else {
            continue;
        };
        let Some(data) = before.get(at + header.length()..) else {
            continue;
        };
        let gap = data.len() as u64;
        let is_stored = header.method() == CompressionMethod::STORE;
        if gap <= STORED_BLOCK_HEADER || (is_stored && gap < header.sums().stored) {
            return true;
        }
    }
    false
}
