//! Writes an archive again with some entries changed.
//!
//! The original is copied from front to back, and only the changed entries are cut out and written anew. Whatever else
//! it holds thus survives without being understood: a launch script, unreadable entries, extra fields, comments. Then
//! the directory is copied in its own order, with each offset moved as far as its entry has. An archive within an
//! archive is rewritten first, in memory. A signed archive that gets here loses its signature, which would be false.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use rayon::prelude::*;

use super::change::{Change, Deflater, NewClass, changed_meanwhile};
use super::manifest::without_digests;
use super::zip_records::{self, DirectoryChange, Sums};
use crate::input::signature::{Part, is_signed};
use crate::input::{Entry, Zip};

/// What becomes of an entry that does not stay as it is.
enum Edit<'a> {
    Drop,
    Replace { sums: Sums, data: Cow<'a, [u8]> },
}

/// By the entry's position in the directory.
type Edits<'a> = BTreeMap<usize, Edit<'a>>;

/// `changes` are keyed by the offsets of their entries.
pub(super) fn write_archive(
    zip: &Zip,
    changes: &BTreeMap<u64, Change>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut edits: Edits<'_> = changes
        .par_iter()
        .map(|(&offset, change)| {
            let position = position_at(zip, offset)?;
            let edit = edit_for(zip, &zip.directory.entries[position], change)?;
            Ok((position, edit))
        })
        .collect::<io::Result<_>>()?;
    if is_signed(&zip.directory) {
        drop_signature(zip, &mut edits)?;
    }
    let distances = write_entries(zip, &edits, out)?;
    write_directory(zip, &edits, &distances, out)
}

fn position_at(zip: &Zip, offset: u64) -> io::Result<usize> {
    let entries = &zip.directory.entries;
    let first = entries.partition_point(|entry| entry.offset < offset);
    let end = entries.partition_point(|entry| entry.offset <= offset);
    match end - first {
        0 => Err(changed_meanwhile()),
        1 => Ok(first),
        _ => Err(io::Error::other(
            "several entries share the data of one that would change",
        )),
    }
}

fn edit_for<'a>(zip: &Zip, entry: &Entry, change: &'a Change) -> io::Result<Edit<'a>> {
    match change {
        Change::Class(class) => with_class(entry, class),
        Change::Archive(changes) => {
            let mut bytes = Vec::new();
            write_archive(&zip.nested(entry)?, changes, &mut bytes)?;
            with_contents(entry, bytes)
        }
    }
}

fn with_class<'a>(entry: &Entry, class: &'a NewClass) -> io::Result<Edit<'a>> {
    class.check_original(entry.crc())?;
    if !entry.is_deflated() {
        return with_contents(entry, class.bytes()?);
    }
    let sums = Sums {
        crc: class.crc,
        stored: class.deflated.len() as u64,
        inflated: class.length as u64,
    };
    let data = Cow::Borrowed(&class.deflated[..]);
    Ok(Edit::Replace { sums, data })
}

/// New contents, stored in the way that the entry's were.
fn with_contents(entry: &Entry, contents: Vec<u8>) -> io::Result<Edit<'static>> {
    let crc = crc32fast::hash(&contents);
    let inflated = contents.len() as u64;
    let data = if entry.is_deflated() {
        Deflater::default().deflate(&contents)?
    } else {
        contents
    };
    let sums = Sums {
        crc,
        stored: data.len() as u64,
        inflated,
    };
    Ok(Edit::Replace {
        sums,
        data: data.into(),
    })
}

fn drop_signature(zip: &Zip, edits: &mut Edits<'_>) -> io::Result<()> {
    for (position, entry) in zip.directory.entries.iter().enumerate() {
        match Part::of_name(zip.directory.name(entry)) {
            Some(Part::Digests | Part::Block) => {
                edits.insert(position, Edit::Drop);
            }
            Some(Part::Manifest) => {
                let manifest = without_digests(&zip.text_file(entry)?);
                edits.insert(position, with_contents(entry, manifest)?);
            }
            None => {}
        }
    }
    Ok(())
}

/// How far things have moved.
struct Distances {
    /// By position.
    entries: Vec<i64>,
    directory: i64,
}

/// Writes all that stands before the directory.
fn write_entries(zip: &Zip, edits: &Edits<'_>, out: &mut dyn Write) -> io::Result<Distances> {
    let mut buffer = Vec::new();
    let mut entries = Vec::with_capacity(zip.directory.entries.len());
    let mut distance = 0;
    let mut copied = 0;
    for (position, entry) in zip.directory.entries.iter().enumerate() {
        entries.push(distance);
        let Some(edit) = edits.get(&position) else {
            continue;
        };
        zip.copy(copied..entry.offset, &mut buffer, out)?;
        copied = entry.end;
        distance -= (entry.end - entry.offset) as i64;
        if let Edit::Replace { sums, data } = edit {
            let mut header = zip.local_header(entry)?;
            zip_records::patch_local_header(&mut header, *sums)?;
            out.write_all(&header)?;
            out.write_all(data)?;
            distance += (header.len() + data.len()) as i64;
        }
    }
    zip.copy(copied..zip.directory.offset, &mut buffer, out)?;
    Ok(Distances {
        entries,
        directory: distance,
    })
}

/// Writes the directory and all that follows it.
fn write_directory(
    zip: &Zip,
    edits: &Edits<'_>,
    distances: &Distances,
    out: &mut dyn Write,
) -> io::Result<()> {
    let directory = &zip.directory;
    let mut bytes = zip.bytes(directory.offset..directory.archive_size)?;
    let mut positions: Vec<usize> = (0..directory.entries.len()).collect();
    positions.sort_by_key(|&position| directory.entries[position].record);

    let mut change = DirectoryChange {
        distance: distances.directory,
        ..DirectoryChange::default()
    };
    let mut rest = &mut bytes[..];
    let mut rest_offset = directory.offset;
    for position in positions {
        let length = zip_records::first_record(rest)?.len();
        let (record, after) = rest.split_at_mut(length);
        rest = after;
        rest_offset += length as u64;
        let sums = match edits.get(&position) {
            Some(Edit::Drop) => {
                change.dropped_records += 1;
                change.dropped_bytes += length as i64;
                continue;
            }
            Some(Edit::Replace { sums, .. }) => Some(*sums),
            None => None,
        };
        zip_records::patch_record(record, distances.entries[position], sums)?;
        out.write_all(record)?;
    }

    let end_record = directory
        .end_record
        .and_then(|offset| offset.checked_sub(rest_offset))
        .ok_or_else(changed_meanwhile)?;
    zip_records::patch_end(rest, end_record as usize, &change)?;
    out.write_all(rest)
}
