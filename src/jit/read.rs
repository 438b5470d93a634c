//! Recognises the kind of a file, and hands it to its reader.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::{Error, FileKind, Log, jfr, log_compilation, text, xctrace};

/// The most bytes in a line of text, or between two XML tags.
pub const LONGEST_LINE: usize = 16 << 20;

const HEAD_LENGTH: u64 = 4096;
const BUFFER_LENGTH: usize = 128 << 10;

impl Log {
    /// Adds the file at `path`, of whatever kind it is.
    pub fn read_file(&mut self, path: &Path) -> Result<(), Error> {
        self.read(path, File::open(path)?)
    }

    /// Adds what `source` holds, under the name `path`. It is streamed, so its size does not matter.
    pub fn read(&mut self, path: &Path, source: impl Read) -> Result<(), Error> {
        self.file.path = path.to_owned();
        let outcome = dispatch(self, source);
        let is_known = self.file.kind != FileKind::Unknown;
        self.end_file();
        outcome.and(if is_known { Ok(()) } else { Err(Error::UnknownKind) })
    }
}

/// The first bytes, and a reader that still starts with them.
fn peek(mut source: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_LENGTH).read_to_end(&mut head)?;
    Ok((head.clone(), io::Cursor::new(head).chain(source)))
}

fn dispatch(log: &mut Log, source: impl Read) -> Result<(), Error> {
    let (head, source) = peek(source)?;
    // A compiler thread that had no work leaves an empty file.
    if head.is_empty() && log.file.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"hs_c")) {
        log.file.kind = FileKind::ThreadLog;
    }
    if head.starts_with(jfr::MAGIC) {
        return jfr::read(log, source);
    }
    let (head, source) = peek(crate::decoding::lossy_utf8(source))?;
    let head = String::from_utf8_lossy(&head);
    let bounded = |separator| BufReader::with_capacity(BUFFER_LENGTH, Bounded { source, separator, run: 0 });
    if log_compilation::recognises(&head) {
        log_compilation::read(log, &mut bounded(b'<') as &mut dyn BufRead)
    } else if xctrace::recognises_table(&head) {
        xctrace::read_table(log, &mut bounded(b'<'))
    } else if xctrace::recognises_contents(&head) {
        xctrace::read_contents(log, &mut bounded(b'<'))
    } else if head.starts_with("PERFILE") {
        Err(Error::Content("this is perf's own file; give the output of `perf script` instead".to_owned()))
    } else if head.starts_with("PK\u{3}") || head.bytes().take(64).any(|byte| byte == 0) {
        Err(Error::UnknownKind)
    } else {
        text::read(log, &mut bounded(b'\n'))
    }
}

/// Fails when `separator` does not come for too long, which keeps the readers' buffers bounded.
struct Bounded<R> {
    source: R,
    separator: u8,
    run: usize,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.run = memchr::memrchr(self.separator, &buffer[..length]).map_or(self.run + length, |last| length - last);
        if self.run > LONGEST_LINE {
            return Err(io::Error::other(format!("a line is longer than the limit of {} MiB", LONGEST_LINE >> 20)));
        }
        Ok(length)
    }
}
