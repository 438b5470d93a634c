//! Changes the numbers in the records of a zip archive, and leaves their other bytes alone.
//!
//! An offset is moved by a distance and never computed anew. So it stays right whether it counts from the start of the
//! file or from the end of a launch script. A size or an offset with all bits set stands for a wider one elsewhere: in
//! the record's zip64 extra field, or in the zip64 end record.

use std::io;
use std::ops::Range;

use crate::input::{ZIP64_END_RECORD, ZIP64_LOCATOR};

/// The checksum and the sizes of a new entry.
#[derive(Clone, Copy)]
pub(super) struct Sums {
    pub crc: u32,
    pub stored: u64,
    pub inflated: u64,
}

/// A little-endian number in a record.
#[derive(Clone, Copy)]
struct Field {
    at: usize,
    width: usize,
}

const fn field(at: usize, width: usize) -> Field {
    Field { at, width }
}

fn damaged() -> io::Error {
    io::Error::other("a zip record is damaged")
}

impl Field {
    fn all_ones(self) -> u64 {
        u64::MAX >> (64 - 8 * self.width)
    }

    fn get(self, record: &[u8]) -> io::Result<u64> {
        let bytes = record
            .get(self.at..self.at + self.width)
            .ok_or_else(damaged)?;
        let mut wide = [0; 8];
        wide[..self.width].copy_from_slice(bytes);
        Ok(u64::from_le_bytes(wide))
    }

    fn is_all_ones(self, record: &[u8]) -> io::Result<bool> {
        Ok(self.get(record)? == self.all_ones())
    }

    /// Writes as many of the low bytes as there is room for.
    fn put(self, record: &mut [u8], value: u64) -> io::Result<()> {
        let bytes = record
            .get_mut(self.at..self.at + self.width)
            .ok_or_else(damaged)?;
        bytes.copy_from_slice(&value.to_le_bytes()[..self.width]);
        Ok(())
    }

    /// Writes a size or an offset.
    fn set(self, record: &mut [u8], value: u64) -> io::Result<()> {
        if value >= self.all_ones() {
            return Err(io::Error::other(
                "the archive would grow past the 4 GiB that its records can count",
            ));
        }
        self.put(record, value)
    }

    fn add(self, record: &mut [u8], distance: i64) -> io::Result<()> {
        let value = self.get(record)?.checked_add_signed(distance);
        self.set(record, value.ok_or_else(damaged)?)
    }
}

/// Where the fields are that a local header and a directory record both have.
struct Layout {
    flags: Field,
    crc: Field,
    stored: Field,
    inflated: Field,
    name_length: Field,
    extra_length: Field,
    fixed_length: usize,
}

const LOCAL: Layout = Layout {
    flags: field(6, 2),
    crc: field(14, 4),
    stored: field(18, 4),
    inflated: field(22, 4),
    name_length: field(26, 2),
    extra_length: field(28, 2),
    fixed_length: 30,
};

const CENTRAL: Layout = Layout {
    flags: field(8, 2),
    crc: field(16, 4),
    stored: field(20, 4),
    inflated: field(24, 4),
    name_length: field(28, 2),
    extra_length: field(30, 2),
    fixed_length: 46,
};
const COMMENT_LENGTH: Field = field(32, 2);
const HEADER_OFFSET: Field = field(42, 4);

const HAS_DESCRIPTOR: u64 = 8;
const ZIP64_EXTRA: u64 = 1;

impl Layout {
    fn extra_fields(&self, record: &[u8]) -> io::Result<Range<usize>> {
        let start = self.fixed_length + self.name_length.get(record)? as usize;
        Ok(start..start + self.extra_length.get(record)? as usize)
    }

    /// The data of the zip64 extra field; empty if there is none.
    fn zip64_data(&self, record: &[u8]) -> io::Result<Range<usize>> {
        let Range { mut start, end } = self.extra_fields(record)?;
        while start + 4 <= end {
            let data = start + 4;
            let next = data + field(start + 2, 2).get(record)? as usize;
            if field(start, 2).get(record)? == ZIP64_EXTRA {
                return Ok(data..next.min(end));
            }
            start = next;
        }
        Ok(0..0)
    }

    /// The fields that really hold these numbers, which must be named in the order of the zip64 extra field.
    fn widen<const N: usize>(
        &self,
        record: &[u8],
        mut fields: [Field; N],
    ) -> io::Result<[Field; N]> {
        let mut data = self.zip64_data(record)?;
        for number in &mut fields {
            if number.is_all_ones(record)? && data.len() >= 8 {
                *number = field(data.start, 8);
                data.start += 8;
            }
        }
        Ok(fields)
    }

    /// The sums are known before the data is written, so a new entry needs no descriptor after it.
    fn set_sums(&self, record: &mut [u8], sums: Sums) -> io::Result<()> {
        let flags = self.flags.get(record)?;
        self.flags.put(record, flags & !HAS_DESCRIPTOR)?;
        self.crc.put(record, sums.crc.into())?;
        let [inflated, stored] = self.widen(record, [self.inflated, self.stored])?;
        inflated.set(record, sums.inflated)?;
        stored.set(record, sums.stored)
    }
}

pub(super) fn patch_local_header(header: &mut [u8], sums: Sums) -> io::Result<()> {
    LOCAL.set_sums(header, sums)
}

/// The directory record that `bytes` start with.
pub(super) fn first_record(bytes: &[u8]) -> io::Result<&[u8]> {
    let length = CENTRAL.extra_fields(bytes)?.end + COMMENT_LENGTH.get(bytes)? as usize;
    bytes.get(..length).ok_or_else(damaged)
}

/// Patches the directory record of an entry that has moved by `distance`, and may have new contents.
pub(super) fn patch_record(record: &mut [u8], distance: i64, sums: Option<Sums>) -> io::Result<()> {
    let [_, _, offset] =
        CENTRAL.widen(record, [CENTRAL.inflated, CENTRAL.stored, HEADER_OFFSET])?;
    offset.add(record, distance)?;
    if let Some(sums) = sums {
        CENTRAL.set_sums(record, sums)?;
    }
    Ok(())
}

/// How a directory differs from the original one.
#[derive(Default)]
pub(super) struct DirectoryChange {
    /// How far its start has moved.
    pub distance: i64,
    pub dropped_records: u64,
    pub dropped_bytes: i64,
}

/// Where the fields of an end record are.
struct End {
    /// Of the entries on this disk, and on all.
    counts: [Field; 2],
    size: Field,
    offset: Field,
}

const END: End = End {
    counts: [field(8, 2), field(10, 2)],
    size: field(12, 4),
    offset: field(16, 4),
};

const ZIP64_END: End = End {
    counts: [field(24, 8), field(32, 8)],
    size: field(40, 8),
    offset: field(48, 8),
};

const LOCATOR_LENGTH: usize = 20;
const LOCATOR_OFFSET: Field = field(8, 8);

impl End {
    fn patch(
        &self,
        record: &mut [u8],
        change: &DirectoryChange,
        has_wider: bool,
    ) -> io::Result<()> {
        let is_elsewhere = |number: Field, record: &[u8]| -> io::Result<bool> {
            Ok(has_wider && number.is_all_ones(record)?)
        };
        for count in self.counts {
            if !is_elsewhere(count, record)? {
                // Old tools let the count wrap.
                let left = count.get(record)?.wrapping_sub(change.dropped_records);
                count.put(record, left)?;
            }
        }
        for (number, distance) in [
            (self.size, -change.dropped_bytes),
            (self.offset, change.distance),
        ] {
            if !is_elsewhere(number, record)? {
                number.add(record, distance)?;
            }
        }
        Ok(())
    }
}

/// Patches all that follows the last directory record. The end record starts at `end_record` in `tail`.
pub(super) fn patch_end(
    tail: &mut [u8],
    end_record: usize,
    change: &DirectoryChange,
) -> io::Result<()> {
    let (before, end) = tail.split_at_mut_checked(end_record).ok_or_else(damaged)?;
    let (before, locator) = before.split_at_mut(end_record.saturating_sub(LOCATOR_LENGTH));
    let is_zip64 = locator.starts_with(ZIP64_LOCATOR);
    if is_zip64 {
        let start = memchr::memmem::find(before, ZIP64_END_RECORD).ok_or_else(damaged)?;
        ZIP64_END.patch(&mut before[start..], change, false)?;
        LOCATOR_OFFSET.add(locator, change.distance - change.dropped_bytes)?;
    }
    END.patch(end, change, is_zip64)
}
