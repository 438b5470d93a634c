//! Finds the entries of an archive whose directory is lost, from the headers in front of their data.

use super::directory::{Directory, Entry, LocalHeader, Packing};
use super::source::Source;

/// The entries up to the first one that is incomplete.
pub(super) fn salvage(source: &Source, buffer: &mut Vec<u8>) -> Directory {
    let mut search = Search { source, buffer };
    let mut directory = Directory::default();
    let mut end = 0;
    while let Some(entry) = search.entry(end, &mut directory) {
        end = entry.end;
        directory.entries.push(entry);
    }
    directory.lay_out(end, source.len())
}

struct Search<'a> {
    source: &'a Source,
    buffer: &'a mut Vec<u8>,
}

impl Search<'_> {
    fn entry(&mut self, from: u64, directory: &mut Directory) -> Option<Entry> {
        let offset = self.find(LocalHeader::SIGNATURE, from)?;
        let header = LocalHeader::parse(self.bytes(offset, LocalHeader::FIXED_LENGTH)?)?;
        let name = directory.add_name(self.bytes(
            offset + LocalHeader::FIXED_LENGTH as u64,
            header.name_length(),
        )?);
        let data = offset + header.length() as u64;
        let [crc, stored, inflated] = if header.has_descriptor() {
            self.descriptor(data)?
        } else {
            header.sums()
        };
        let (stored, inflated) = (u64::from(stored), u64::from(inflated));
        let (packing, end) = (
            Packing::Zip {
                crc,
                method: header.method(),
                encrypted: header.is_encrypted(),
            },
            data + stored,
        );
        (end <= self.source.len()).then_some(Entry {
            offset,
            end,
            stored,
            inflated,
            name,
            packing,
        })
    }

    /// The sums behind the data that starts at `data`: the first whose stored size fits their place.
    fn descriptor(&mut self, data: u64) -> Option<[u32; 3]> {
        let mut from = data;
        loop {
            let at = self.find(b"PK\x07\x08", from)?;
            let words: &[[u8; 4]; 3] = self.bytes(at + 4, 12)?.as_chunks().0.first_chunk()?;
            let sums = words.map(u32::from_le_bytes);
            if u64::from(sums[1]) == at - data {
                return Some(sums);
            }
            from = at + 1;
        }
    }

    fn find(&mut self, signature: &[u8], mut from: u64) -> Option<u64> {
        const WINDOW: usize = 4096;
        while from < self.source.len() {
            if let Some(at) =
                memchr::memmem::find(self.bytes(from, WINDOW + signature.len())?, signature)
            {
                return Some(from + at as u64);
            }
            from += WINDOW as u64;
        }
        None
    }

    fn bytes(&mut self, offset: u64, length: usize) -> Option<&[u8]> {
        self.source
            .read(offset..offset + length as u64, self.buffer)
            .ok()
    }
}
