//! Recognises the kind of a file, and hands it to its reader.

mod code_heaps;
mod code_list;
mod graal;
mod jfr;
mod log_compilation;
mod numbers;
mod perf_map;
mod perf_script;
mod print_compilation;
mod stream;
mod symbol;
mod text;
mod xctrace;
mod xml;

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::error::Error;
use super::file::FileKind;
use super::jfr_format;
use super::reading::Reading;
pub use stream::LONGEST_LINE;
use stream::{WithoutNuls, bounded, for_each_line, peek};
pub use xctrace::TraceContents;

const GZIP: &[u8] = b"\x1f\x8b\x08";

/// Files that people may well bring, by their first bytes, with what to do about each.
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (
        b"PERFILE",
        "this is perf's own file; give the output of `perf script` instead",
    ),
    (
        b"PK\x03\x04",
        "this is a zip or a jar, and not a JIT log; unpack it, or give it without --jit",
    ),
    (
        b"\x28\xb5\x2f\xfd",
        "it is packed with zstd; unpack it, or pipe it in with --jit -",
    ),
    (
        b"\xfd7zXZ",
        "it is packed with xz; unpack it, or pipe it in with --jit -",
    ),
    (
        b"BZh9",
        "it is packed with bzip2; unpack it, or pipe it in with --jit -",
    ),
];

pub(super) fn any_kind(reading: &mut Reading, source: &mut dyn Read) -> Result<(), Error> {
    let (head, mut source) = peek(source)?;
    if head.starts_with(GZIP) {
        let (head, mut unpacked) = peek(MultiGzDecoder::new(source))?;
        return unpacked_kind(reading, &head, &mut unpacked);
    }
    unpacked_kind(reading, &head, &mut source)
}

fn unpacked_kind(reading: &mut Reading, head: &[u8], source: &mut dyn Read) -> Result<(), Error> {
    // A compiler thread that had no work leaves an empty file.
    if head.is_empty() && reading.file.name().starts_with("hs_c") {
        reading.part.kind = FileKind::ThreadLog;
        return Ok(());
    }
    if head.starts_with(jfr_format::MAGIC) {
        return jfr::read(reading, source);
    }
    if let Some((_, advice)) = OTHER_FORMATS
        .iter()
        .find(|(magic, _)| head.starts_with(magic))
    {
        return Err(Error::Content((*advice).to_owned()));
    }
    text_kind(
        reading,
        WithoutNuls::new(crate::decoding::lossy_utf8(source)),
    )
}

fn text_kind(reading: &mut Reading, source: impl Read) -> Result<(), Error> {
    let (head, source) = peek(source)?;
    let head = String::from_utf8_lossy(&head);
    let plain_head = anstream::adapter::strip_str(&head).to_string();
    if log_compilation::recognises(&head) {
        log_compilation::read(reading, &mut bounded(source, b'<'))
    } else if xctrace::recognises_table(&head) {
        xctrace::read_table(reading, &mut bounded(source, b'<'))
    } else if xctrace::recognises_contents(&head) {
        xctrace::read_contents(reading, &mut bounded(source, b'<'))
    } else if perf_map::recognises(&plain_head) {
        perf_map::start(reading);
        for_each_line(source, |line| perf_map::read_line(reading, line))
    } else if perf_script::recognises(&plain_head) {
        let mut reader = perf_script::Reader::default();
        let outcome = for_each_line(source, |line| reader.read_line(&mut reading.methods, line));
        reader.finish(reading);
        outcome
    } else {
        let mut reader = text::Reader::default();
        for_each_line(source, |line| reader.read_line(reading, line))
    }
}
