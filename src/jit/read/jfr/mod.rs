//! JFR recordings, from the JDK or async-profiler. A recording is a series of chunks, each complete in itself.

mod compiler_events;
mod fields;
mod sample_events;
mod validate;

use std::io::{Cursor, Read};

use jfrs::reader::JfrReader;
use jfrs::reader::event::Accessor;

use crate::jit::error::Error;
use crate::jit::file::{FileKind, Origin};
use crate::jit::jfr_format::{HEADER_LENGTH, Header};
use crate::jit::part::Chunk;
use crate::jit::reading::Reading;
use fields::{number, text};
use sample_events::SampleReader;

/// The JVM starts a new chunk every 12 MB or so.
const CHUNK_BYTES: u64 = 1 << 30;

pub(super) fn read(reading: &mut Reading, source: &mut dyn Read) -> Result<(), Error> {
    reading.file.kind = FileKind::Recording;
    let mut chunk = Vec::new();
    let mut position = 0;
    loop {
        chunk.clear();
        if source.take(HEADER_LENGTH as u64).read_to_end(&mut chunk)? == 0 {
            return Ok(());
        }
        let fault = |cause: &str| Error::At(position, cause.to_owned());
        let header = Header::parse(&chunk).ok_or_else(|| fault("the recording is cut off"))?;
        if header.metadata == 0 {
            // `record` says itself which JVMs left no samples.
            return match reading.file.origin {
                Origin::Record => Ok(()),
                Origin::User => Err(fault(
                    "the recording is cut off: the JVM ended before it wrote this chunk",
                )),
            };
        }
        if header.size > CHUNK_BYTES {
            return Err(fault(
                "a chunk of the recording is larger than the limit of 1 GiB",
            ));
        }
        source
            .take(header.size.saturating_sub(HEADER_LENGTH as u64))
            .read_to_end(&mut chunk)?;
        if chunk.len() as u64 != header.size {
            return Err(fault("the recording is cut off"));
        }
        let damaged = || fault("this chunk of the recording is damaged");
        validate::validate(&mut chunk, &header).ok_or_else(damaged)?;
        read_chunk(reading, &chunk).ok_or_else(damaged)?;
        reading.end_part();
        if header.is_unfinished {
            return Ok(());
        }
        position += header.size;
    }
}

fn read_chunk(reading: &mut Reading, bytes: &[u8]) -> Option<()> {
    let (mut reader, chunk) = JfrReader::new(Cursor::new(bytes)).chunks().next()?.ok()?;
    reading.part.kind = FileKind::Recording;
    reading.part.process = process_in_name(&reading.file.name());
    let mut samples = SampleReader::new(&chunk);
    let mut events = 0;
    for event in reader.events(&chunk) {
        let event = event.ok()?;
        let value = event.value();
        events += 1;
        match event.class.name() {
            "jdk.CompilerInlining" => compiler_events::decision(reading, &value, &chunk.header),
            "jdk.Compilation" => compiler_events::compilation(reading, &value, &chunk.header),
            "jdk.JVMInformation" => read_jvm(reading, &value),
            "jdk.LongFlag" | "jdk.IntFlag" => {
                if let (Some(name), Some(value)) =
                    (text(&value, &["name"]), number(&value, "value"))
                {
                    reading.part.settings.set(name, value);
                }
            }
            other => samples.read(reading, other, &value),
        }
    }
    samples.finish(reading);
    let start = chunk.header.start_time_nanos;
    let time = start..start.saturating_add(chunk.header.duration_nanos);
    reading.part.chunk = Some(Chunk {
        time,
        start_ticks: chunk.header.start_ticks,
        events,
    });
    Some(())
}

fn read_jvm(reading: &mut Reading, event: &Accessor<'_>) {
    let part = &mut reading.part;
    part.process = number(event, "pid")
        .filter(|&process| process > 0)
        .or(part.process);
    part.started = number(event, "jvmStartTime").filter(|&date| date > 0);
    part.settings
        .read_version(text(event, &["jvmVersion"]).unwrap_or_default());
    for field in ["jvmFlags", "jvmArguments"] {
        part.settings
            .read_flags(text(event, &[field]).unwrap_or_default());
    }
}

/// From `samples-pid123.jfr`, or the JVM's own `hotspot-pid-123-id-1-….jfr`.
fn process_in_name(name: &str) -> Option<u32> {
    let digits = name
        .strip_prefix("samples-pid")
        .or(name.strip_prefix("hotspot-pid-"))?;
    digits
        .split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
