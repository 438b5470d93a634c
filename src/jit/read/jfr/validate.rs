//! Makes a chunk safe for `jfrs`, which allocates from declared counts, recurses and loops without
//! bound, and refuses a whole chunk over one name that is not UTF-8.
//!
//! This steps over every value that `jfrs` will read, and mends such names in place.

use std::io::Cursor;

use jfrs::reader::JfrReader;
use jfrs::reader::metadata::Metadata;

use crate::jit::jfr_format::{CHECKPOINT, HEADER_LENGTH, Header, METADATA, read_number};

const MAX_DEPTH: u32 = 16;

/// A value without bytes, such as an empty structure, must not be repeated without end.
const STEPS_PER_BYTE: usize = 16;

// The byte that a string starts with.
const NULL_STRING: u8 = 0;
const EMPTY_STRING: u8 = 1;
const POOLED_STRING: u8 = 2;
const UTF_8_STRING: u8 = 3;
const UTF_16_STRING: u8 = 4;
const LATIN_1_STRING: u8 = 5;

/// `None` if the chunk is damaged.
pub(super) fn validate(chunk: &mut [u8], header: &Header) -> Option<()> {
    // Every JDK writes integers in their compressed form.
    if !header.has_compressed_numbers {
        return None;
    }
    let mut walk = Walk {
        steps_left: STEPS_PER_BYTE * chunk.len(),
        bytes: chunk,
        position: header.metadata.try_into().ok()?,
    };
    walk.metadata()?;
    let (_, parsed) = JfrReader::new(Cursor::new(&*walk.bytes))
        .chunk_metadata()
        .next()?
        .ok()?;
    if header.last_checkpoint > 0 {
        walk.checkpoints(&parsed.metadata, header.last_checkpoint.try_into().ok()?)?;
    }
    walk.events(&parsed.metadata)
}

/// Each method steps over one thing, and returns `None` if that is damaged.
struct Walk<'a> {
    bytes: &'a mut [u8],
    position: usize,
    steps_left: usize,
}

impl Walk<'_> {
    fn take(&mut self, length: usize) -> Option<&mut [u8]> {
        self.steps_left = self.steps_left.checked_sub(length)?;
        let start = self.position;
        self.position = start.checked_add(length)?;
        self.bytes.get_mut(start..self.position)
    }

    fn skip(&mut self, length: usize) -> Option<()> {
        self.take(length)?;
        Some(())
    }

    fn number(&mut self) -> Option<u64> {
        let mut rest = self.bytes.get(self.position..)?;
        let number = read_number(&mut rest)?;
        let end = self.bytes.len() - rest.len();
        self.skip(end - self.position)?;
        Some(number)
    }

    /// A count of things that take at least a byte each.
    fn count(&mut self) -> Option<usize> {
        usize::try_from(self.number()?)
            .ok()
            .filter(|&count| count <= self.bytes.len() - self.position)
    }

    fn numbers(&mut self, count: usize) -> Option<()> {
        for _ in 0..count {
            self.number()?;
        }
        Some(())
    }

    fn string(&mut self) -> Option<()> {
        match self.take(1)?[0] {
            NULL_STRING | EMPTY_STRING => {}
            POOLED_STRING => self.numbers(1)?,
            UTF_8_STRING => {
                let length = self.count()?;
                mend_utf_8(self.take(length)?);
            }
            UTF_16_STRING => {
                for _ in 0..self.count()? {
                    self.character()?;
                }
            }
            LATIN_1_STRING => {
                let length = self.count()?;
                self.skip(length)?;
            }
            _ => return None,
        }
        Some(())
    }

    /// A surrogate becomes U+FFFD, which takes as many bytes.
    fn character(&mut self) -> Option<()> {
        const REPLACEMENT: [u8; 3] = [0xFD, 0xFF, 0x03];
        let start = self.position;
        if (0xD800..0xE000).contains(&self.number()?) {
            *self.bytes.get_mut(start..self.position)?.as_mut_array()? = REPLACEMENT;
        }
        Some(())
    }

    fn metadata(&mut self) -> Option<()> {
        // Size, type, start, duration and id.
        self.numbers(5)?;
        for _ in 0..self.count()? {
            self.string()?;
        }
        self.element(0)
    }

    /// A name, attributes with a name and a value each, and children.
    fn element(&mut self, depth: u32) -> Option<()> {
        if depth >= MAX_DEPTH {
            return None;
        }
        let _name = self.number()?;
        let attributes = self.count()?;
        self.numbers(2 * attributes)?;
        for _ in 0..self.count()? {
            self.element(depth + 1)?;
        }
        Some(())
    }

    /// Each checkpoint points back at the one before it.
    fn checkpoints(&mut self, types: &Metadata, last: usize) -> Option<()> {
        let mut start = last;
        loop {
            self.position = start;
            let distance = self.checkpoint(types)?;
            if distance == 0 {
                return Some(());
            }
            if distance > 0 {
                return None;
            }
            start = start.checked_add_signed(distance.try_into().ok()?)?;
        }
    }

    /// Returns the distance to the one before.
    fn checkpoint(&mut self, types: &Metadata) -> Option<i64> {
        // Size, type, start and duration.
        self.numbers(4)?;
        let distance = self.number()?.cast_signed();
        let _flags = self.take(1)?;
        for _pool in 0..self.count()? {
            let kind = self.number()?.cast_signed();
            for _ in 0..self.count()? {
                let _key = self.number()?;
                self.value(types, kind, 0)?;
            }
        }
        Some(distance)
    }

    fn events(&mut self, types: &Metadata) -> Option<()> {
        self.position = HEADER_LENGTH;
        while self.position < self.bytes.len() {
            let start = self.position;
            let size = usize::try_from(self.number()?).ok()?;
            if size == 0 || size > self.bytes.len() - start {
                return None;
            }
            let kind = self.number()?;
            if kind != METADATA && kind != CHECKPOINT {
                self.value(types, kind.cast_signed(), 0)?;
            }
            self.position = start + size;
        }
        Some(())
    }

    fn value(&mut self, types: &Metadata, kind: i64, depth: u32) -> Option<()> {
        if depth >= MAX_DEPTH {
            return None;
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let kind = types.type_pool.get(kind)?;
        match kind.name() {
            "int" | "long" | "short" => self.numbers(1),
            "char" => self.character(),
            "boolean" | "byte" => self.skip(1),
            "float" => self.skip(4),
            "double" => self.skip(8),
            "java.lang.String" => self.string(),
            _ => {
                for field in &kind.fields {
                    let count = if field.array_type { self.count()? } else { 1 };
                    if field.constant_pool {
                        self.numbers(count)?;
                        continue;
                    }
                    for _ in 0..count {
                        self.value(types, field.class_id, depth + 1)?;
                    }
                }
                Some(())
            }
        }
    }
}

fn mend_utf_8(text: &mut [u8]) {
    if str::from_utf8(text).is_ok() {
        return;
    }
    for byte in text {
        if !byte.is_ascii() {
            *byte = b'?';
        }
    }
}
