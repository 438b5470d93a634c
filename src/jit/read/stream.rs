//! Streams of bytes, made safe and clean for the readers.

use std::io::{self, BufRead, BufReader, Read};

use bstr::io::BufReadExt;

use crate::jit::error::Error;

/// The most bytes in a line of text, or between two XML tags.
pub const LONGEST_LINE: usize = 16 << 20;

/// The most NULs in a row.
const LONGEST_HOLE: u64 = 8 << 30;

const HEAD_LENGTH: u64 = 32 << 10;
const BUFFER_LENGTH: usize = 128 << 10;
const ESCAPE: u8 = 0x1b;

/// The first bytes, and a reader that still starts with them.
pub(super) fn peek(mut source: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_LENGTH).read_to_end(&mut head)?;
    Ok((head.clone(), io::Cursor::new(head).chain(source)))
}

/// Calls `visit` with each line of UTF-8, without its colours.
pub(super) fn for_each_line(source: impl Read, mut visit: impl FnMut(&str)) -> Result<(), Error> {
    bounded(source, b'\n').for_byte_line(|bytes| {
        let line = str::from_utf8(bytes).unwrap_or_default();
        if memchr::memchr(ESCAPE, bytes).is_some() {
            visit(&anstream::adapter::strip_str(line).to_string());
        } else {
            visit(line);
        }
        Ok(true)
    })?;
    Ok(())
}

/// Fails when `separator` does not come for too long, which keeps the readers' buffers bounded.
pub(super) fn bounded(source: impl Read, separator: u8) -> impl BufRead {
    BufReader::with_capacity(
        BUFFER_LENGTH,
        Bounded {
            source,
            separator,
            run: 0,
        },
    )
}

struct Bounded<R> {
    source: R,
    separator: u8,
    run: usize,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.run = match memchr::memrchr(self.separator, &buffer[..length]) {
            Some(last) => length - last,
            None => self.run + length,
        };
        if self.run > LONGEST_LINE {
            return Err(io::Error::other(format!(
                "a line is longer than the limit of {} MiB",
                LONGEST_LINE >> 20
            )));
        }
        Ok(length)
    }
}

/// Drops NULs. A log that is emptied while the JVM has it open gets one for each byte that it had.
pub(super) struct WithoutNuls<R> {
    source: R,
    hole: u64,
}

impl<R> WithoutNuls<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, hole: 0 }
    }
}

impl<R: Read> Read for WithoutNuls<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.source.read(buffer)?;
            let kept = drop_nuls(&mut buffer[..length]);
            if kept > 0 || length == 0 {
                self.hole = 0;
                return Ok(kept);
            }
            self.hole += length as u64;
            if self.hole > LONGEST_HOLE {
                return Err(io::Error::other(format!(
                    "more NULs in a row than the limit of {} GiB",
                    LONGEST_HOLE >> 30
                )));
            }
        }
    }
}

/// Moves the other bytes to the front, and returns their number.
fn drop_nuls(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr::memchr(0, bytes) else {
        return bytes.len();
    };
    if bytes.iter().fold(0, |any, byte| any | byte) == 0 {
        return 0;
    }
    let mut kept = first;
    for position in first..bytes.len() {
        bytes[kept] = bytes[position];
        kept += usize::from(bytes[position] != 0);
    }
    kept
}
