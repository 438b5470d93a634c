//! Copies the samples out of JFR files, and nothing else.
//!
//! All recordings of a JVM share their chunks. So if the user records too, ours holds their events,
//! with environment variables among them. The copy has the samples, the last metadata, and the
//! checkpoints other than those of strings, which only other events use. A chunk that was never
//! finished is copied up to its last flush, where its header ends it, and marked as finished.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::PathBuf;

use jfrs::reader::JfrReader;

use crate::jit::jfr_format::{
    CHECKPOINT, FULL_NUMBER, HEADER_LENGTH, Header, MAGIC, METADATA, finish_chunk, read_number,
    write_full_number,
};

#[derive(Default)]
pub(super) struct Copied {
    pub chunks: usize,
    /// Whether somebody else was recording.
    pub saw_other_events: bool,
}

pub(super) fn copy(files: &[PathBuf], out: &mut impl Write) -> io::Result<Copied> {
    let mut copied = Copied::default();
    for file in files {
        let mut file = File::open(file)?;
        while let Some(chunk) = next_chunk(&mut file)? {
            if let Some(samples) = samples_of(&chunk, &mut copied.saw_other_events) {
                out.write_all(&samples)?;
                copied.chunks += 1;
            }
        }
    }
    Ok(copied)
}

/// `None` at the end of the file, and at anything that is not a whole chunk.
fn next_chunk(file: &mut File) -> io::Result<Option<Vec<u8>>> {
    let mut chunk = Vec::new();
    Read::by_ref(file)
        .take(HEADER_LENGTH as u64)
        .read_to_end(&mut chunk)?;
    let Some(header) = Header::parse(&chunk) else {
        return Ok(None);
    };
    if !chunk.starts_with(MAGIC) || header.size <= HEADER_LENGTH as u64 {
        return Ok(None);
    }
    file.take(header.size - HEADER_LENGTH as u64)
        .read_to_end(&mut chunk)?;
    if chunk.len() as u64 != header.size {
        return Ok(None);
    }
    Ok(Some(chunk))
}

fn samples_of(chunk: &[u8], saw_other_events: &mut bool) -> Option<Vec<u8>> {
    let metadata_start = usize::try_from(Header::parse(chunk)?.metadata).ok()?;
    if !(HEADER_LENGTH..chunk.len()).contains(&metadata_start) {
        return None;
    }
    let (_, types) = JfrReader::new(Cursor::new(chunk))
        .chunk_metadata()
        .next()?
        .ok()?;
    let is_type = |id: u64, name: &str| {
        types
            .metadata
            .type_pool
            .get(id.cast_signed())
            .is_some_and(|it| it.name() == name)
    };

    let mut copy = chunk[..HEADER_LENGTH].to_vec();
    let mut last_checkpoint = None;
    let mut new_metadata_start = None;
    let mut start = HEADER_LENGTH;
    while start < chunk.len() {
        let size = usize::try_from(read_number(&mut &chunk[start..])?).ok()?;
        let event = chunk[start..].get(..size)?;
        let mut fields = event;
        read_number(&mut fields)?;
        match read_number(&mut fields)? {
            METADATA if start == metadata_start => {
                new_metadata_start = Some(copy.len());
                copy.extend(event);
            }
            METADATA => {}
            CHECKPOINT => {
                let checkpoint = Checkpoint::read(fields)?;
                if !checkpoint
                    .first_type()
                    .is_some_and(|id| is_type(id, "java.lang.String"))
                {
                    let position = copy.len();
                    checkpoint.write(&mut copy, last_checkpoint.map_or(0, |last| position - last));
                    last_checkpoint = Some(position);
                }
            }
            id if is_type(id, "jdk.ExecutionSample") => copy.extend(event),
            _ => *saw_other_events = true,
        }
        start += size;
    }
    finish_chunk(&mut copy, last_checkpoint?, new_metadata_start?);
    Some(copy)
}

struct Checkpoint<'a> {
    time: u64,
    duration: u64,
    /// A byte of flags, the number of pools, and each pool led by its type.
    content: &'a [u8],
}

impl<'a> Checkpoint<'a> {
    fn read(mut fields: &'a [u8]) -> Option<Self> {
        let time = read_number(&mut fields)?;
        let duration = read_number(&mut fields)?;
        let _distance = read_number(&mut fields)?;
        Some(Self {
            time,
            duration,
            content: fields,
        })
    }

    /// Strings get a checkpoint to themselves.
    fn first_type(&self) -> Option<u64> {
        let mut pools = self.content.get(1..)?;
        let _count = read_number(&mut pools)?;
        read_number(&mut pools)
    }

    fn write(&self, out: &mut Vec<u8>, distance_back: usize) {
        let size = 5 * FULL_NUMBER + self.content.len();
        for number in [
            size as u64,
            CHECKPOINT,
            self.time,
            self.duration,
            (distance_back as u64).wrapping_neg(),
        ] {
            write_full_number(out, number);
        }
        out.extend(self.content);
    }
}
