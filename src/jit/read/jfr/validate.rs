//! Makes a chunk safe for `jfrs`, which allocates from declared counts, recurses and loops without
//! bound, and refuses a whole chunk over one name that is not UTF-8.
//!
//! This steps over every value that `jfrs` will read, and mends such names in place.

use std::io::Cursor;

use jfrs::reader::JfrReader;
use jfrs::reader::metadata::Metadata;

pub(super) const HEADER_LENGTH: usize = 68;
const METADATA: u64 = 0;
const CONSTANTS: u64 = 1;
const MAX_DEPTH: u32 = 16;

/// `None` if the chunk is damaged.
pub(super) fn validate(chunk: &mut [u8]) -> Option<()> {
    let header = chunk.first_chunk::<HEADER_LENGTH>()?;
    let offset = |at: usize| usize::try_from(u64::from_be_bytes(*header[at..].first_chunk()?)).ok();
    let (constants, metadata) = (offset(16)?, offset(24)?);
    // Every JDK writes integers in their compressed form.
    (header[HEADER_LENGTH - 1] & 1 == 1).then_some(())?;

    // A value without bytes, such as an empty structure, must not be repeated without end.
    let mut walk = Walk {
        steps_left: 16 * chunk.len(),
        bytes: chunk,
        position: metadata,
    };
    walk.metadata()?;
    let (_, types) = JfrReader::new(Cursor::new(&*walk.bytes))
        .chunk_metadata()
        .next()?
        .ok()?;

    let mut pool = Some(constants).filter(|&offset| offset > 0);
    while let Some(offset) = pool {
        walk.position = offset;
        // Each pool points back at the one before it.
        pool = match walk.constants(&types.metadata)? {
            0 => None,
            distance => Some(
                offset
                    .checked_add_signed(distance.try_into().ok()?)
                    .filter(|&before| before < offset)?,
            ),
        };
    }

    walk.position = HEADER_LENGTH;
    while walk.position < walk.bytes.len() {
        let start = walk.position;
        let (size, kind) = (
            usize::try_from(walk.number()?)
                .ok()
                .filter(|size| (1..=walk.bytes.len() - start).contains(size))?,
            walk.number()?,
        );
        if kind != METADATA && kind != CONSTANTS {
            walk.value(&types.metadata, kind.cast_signed(), 0)?;
        }
        walk.position = start + size;
    }
    Some(())
}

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

    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        Some(number | u64::from(self.take(1)?[0]) << 56)
    }

    /// A count of things that take at least a byte each.
    fn count(&mut self) -> Option<usize> {
        usize::try_from(self.number()?)
            .ok()
            .filter(|&count| count <= self.bytes.len() - self.position)
    }

    fn numbers(&mut self, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.number().map(drop))
    }

    fn string(&mut self) -> Option<()> {
        match self.take(1)?[0] {
            0 | 1 => {}
            2 => self.numbers(1)?,
            3 => {
                let length = self.count()?;
                let text = self.take(length)?;
                if str::from_utf8(text).is_err() {
                    text.iter_mut()
                        .filter(|byte| !byte.is_ascii())
                        .for_each(|byte| *byte = b'?');
                }
            }
            4 => (0..self.count()?).try_for_each(|_| self.character())?,
            5 => self
                .count()
                .and_then(|length| self.take(length).map(drop))?,
            _ => return None,
        }
        Some(())
    }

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
        (0..self.count()?).try_for_each(|_| self.string())?;
        self.element(0)
    }

    fn element(&mut self, depth: u32) -> Option<()> {
        (depth < MAX_DEPTH).then_some(())?;
        self.numbers(1)?;
        self.count()
            .and_then(|attributes| self.numbers(2 * attributes))?;
        (0..self.count()?).try_for_each(|_| self.element(depth + 1))
    }

    /// Returns the distance to the next pool.
    fn constants(&mut self, types: &Metadata) -> Option<i64> {
        // Size, type, start and duration.
        self.numbers(4)?;
        let distance = self.number()?.cast_signed();
        self.take(1)?;
        for _ in 0..self.count()? {
            let kind = self.number()?.cast_signed();
            (0..self.count()?)
                .try_for_each(|_| self.numbers(1).and_then(|()| self.value(types, kind, 0)))?;
        }
        Some(distance)
    }

    fn value(&mut self, types: &Metadata, kind: i64, depth: u32) -> Option<()> {
        self.steps_left = self
            .steps_left
            .checked_sub(1)
            .filter(|_| depth < MAX_DEPTH)?;
        let kind = types.type_pool.get(kind)?;
        match kind.name() {
            "int" | "long" | "short" => self.numbers(1),
            "char" => self.character(),
            "boolean" | "byte" => self.take(1).map(drop),
            "float" => self.take(4).map(drop),
            "double" => self.take(8).map(drop),
            "java.lang.String" => self.string(),
            _ => kind.fields.iter().try_for_each(|field| {
                let count = if field.array_type { self.count()? } else { 1 };
                (0..count).try_for_each(|_| {
                    if field.constant_pool {
                        self.numbers(1)
                    } else {
                        self.value(types, field.class_id, depth + 1)
                    }
                })
            }),
        }
    }
}
