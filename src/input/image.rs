//! The index of a JDK's runtime image, `lib/modules`, read as the directory of an archive.
//!
//! After a header come a hash table, a table of offsets, the locations that they point at, the
//! strings, and then the resources.

use super::directory::{Directory, Entry, Packing};
use super::fault::Fault;
use super::source::Source;

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_LENGTH: u64 = 28;

/// Locations share strings, so a small index could spell enormous names. Real ones have about 1.
const NAME_BYTES_PER_INDEX_BYTE: usize = 64;

/// The attributes of a location, by the number that the format gives each.
const MODULE: usize = 1;
const PARENT: usize = 2;
const BASE: usize = 3;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED: usize = 6;
const UNCOMPRESSED: usize = 7;

/// The image is in the byte order of the machine that it was made for.
fn word_reader(head: &[u8]) -> Option<fn([u8; 4]) -> u32> {
    let readers: [fn([u8; 4]) -> u32; 2] = [u32::from_le_bytes, u32::from_be_bytes];
    readers.into_iter().find(|read| {
        head.first_chunk()
            .is_some_and(|magic| read(*magic) == MAGIC)
    })
}

pub(super) fn is_image(head: &[u8]) -> bool {
    word_reader(head).is_some()
}

/// The resources that the file holds in full, and the damage if those are not all.
pub(super) fn read(
    source: &Source,
    buffer: &mut Vec<u8>,
) -> Result<(Directory, Option<Fault>), Fault> {
    let damaged = || Fault::Image("its index is damaged or cut off");
    let header = source.read(0..HEADER_LENGTH, buffer)?;
    let word = word_reader(header).ok_or_else(damaged)?;
    let words: &[[u8; 4]; 7] = header.as_chunks().0.first_chunk().ok_or_else(damaged)?;
    let [
        _magic,
        version,
        _flags,
        _resources,
        slots,
        locations_length,
        strings_length,
    ] = words.map(|bytes| u64::from(word(bytes)));
    if version >> 16 != 1 {
        return Err(Fault::Image("its format is newer than version 1"));
    }
    let offsets_start = HEADER_LENGTH + 4 * slots;
    let data_start = offsets_start + 4 * slots + locations_length + strings_length;
    if data_start > source.len() {
        return Err(damaged());
    }
    let index = source.read(offsets_start..data_start, buffer)?;
    let (offsets, rest) = index.split_at(4 * slots as usize);
    let (locations, strings) = rest.split_at(locations_length as usize);
    if memchr::memmem::find(strings, b"\0compact-cp\0").is_some() {
        return Err(Fault::Image(
            "it is compressed by string sharing (jlink --compress=1), which jarscan does not read",
        ));
    }

    let mut directory = Directory::default();
    for &offset in offsets.as_chunks().0 {
        let location = locations
            .get(word(offset) as usize..)
            .and_then(parse_location)
            .ok_or_else(damaged)?;
        let name = name(&location, strings).ok_or_else(damaged)?;
        // These two are the image's own listings of its folders.
        if name.starts_with(b"packages/") || name.starts_with(b"modules/") {
            continue;
        }
        let name = directory.add_name(&name);
        if name.end / NAME_BYTES_PER_INDEX_BYTE > index.len() {
            return Err(damaged());
        }
        let is_compressed = location[COMPRESSED] > 0;
        let stored = if is_compressed {
            location[COMPRESSED]
        } else {
            location[UNCOMPRESSED]
        };
        directory.entries.push(Entry {
            offset: data_start.saturating_add(location[OFFSET]),
            end: 0,
            stored,
            inflated: location[UNCOMPRESSED],
            name,
            record: 0,
            packing: Packing::Image { is_compressed },
        });
    }
    let listed = directory.entries.len();
    directory
        .entries
        .retain(|entry| entry.offset.saturating_add(entry.stored) <= source.len());
    let damage = if directory.entries.len() < listed {
        Some(Fault::ImageCutOff)
    } else {
        None
    };
    Ok((directory.lay_out(source.len(), source.len()), damage))
}

/// Each attribute is a byte with its kind and length, then a big-endian value. Kind 0 ends the list.
fn parse_location(mut bytes: &[u8]) -> Option<[u64; 32]> {
    let mut attributes = [0; 32];
    for _ in 0..attributes.len() {
        let (&first, rest) = bytes.split_first()?;
        let kind = usize::from(first >> 3);
        let length = usize::from(first & 7) + 1;
        if kind == 0 {
            return Some(attributes);
        }
        let value = rest.get(..length)?;
        bytes = &rest[length..];
        attributes[kind] = value
            .iter()
            .fold(0, |number, &byte| number << 8 | u64::from(byte));
    }
    None
}

/// `module/parent/base.extension`, without the parts that are empty.
fn name(location: &[u64; 32], strings: &[u8]) -> Option<Vec<u8>> {
    let mut name = Vec::new();
    for (part, before, after) in [
        (MODULE, "", "/"),
        (PARENT, "", "/"),
        (BASE, "", ""),
        (EXTENSION, ".", ""),
    ] {
        let rest = strings.get(usize::try_from(location[part]).ok()?..)?;
        let text = &rest[..memchr::memchr(0, rest)?];
        if !text.is_empty() {
            name.extend_from_slice(before.as_bytes());
            name.extend_from_slice(text);
            name.extend_from_slice(after.as_bytes());
        }
    }
    Some(name)
}

/// The deflate stream in a compressed resource: after the image's header and zlib's, before zlib's checksum.
pub(super) fn zlib_stream(resource: &[u8]) -> Result<(&[u8], u32), Fault> {
    const HEADERS_LENGTH: usize = 29 + 2;
    let rest = resource.get(HEADERS_LENGTH..).ok_or(Fault::Deflate)?;
    let (stream, checksum) = rest.split_last_chunk().ok_or(Fault::Deflate)?;
    Ok((stream, u32::from_be_bytes(*checksum)))
}
