//! Finds the entries of an archive whose directory is lost, from the headers in front of their data.

use super::directory::{Directory, Entry, Packing};
use super::local_header::{LocalHeader, Sums};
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
        let name_start = offset + LocalHeader::FIXED_LENGTH as u64;
        let name = directory.add_name(self.bytes(name_start, header.name_length())?);
        let data = offset + header.length() as u64;
        let sums = if header.has_descriptor() {
            self.descriptor(data)?
        } else {
            header.sums()
        };
        let end = data + sums.stored;
        if end > self.source.len() {
            return None;
        }
        Some(Entry {
            offset,
            end,
            stored: sums.stored,
            inflated: sums.inflated,
            record: 0,
            name,
            packing: Packing::Zip {
                crc: sums.crc,
                method: header.method(),
                encrypted: header.is_encrypted(),
            },
        })
    }

    /// The sums behind the data that starts at `data`: the first whose stored size fits their place.
    fn descriptor(&mut self, data: u64) -> Option<Sums> {
        let mut from = data;
        loop {
            let at = self.find(Sums::SIGNATURE, from)?;
            let sums = Sums::parse(self.bytes(at + Sums::SIGNATURE.len() as u64, Sums::LENGTH)?)?;
            if sums.stored == at - data {
                return Some(sums);
            }
            from = at + 1;
        }
    }

    fn find(&mut self, signature: &[u8], mut from: u64) -> Option<u64> {
        const WINDOW: usize = 4096;
        while from < self.source.len() {
            let window = self.bytes(from, WINDOW + signature.len())?;
            if let Some(at) = memchr::memmem::find(window, signature) {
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
