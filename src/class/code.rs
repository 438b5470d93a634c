//! The Code attribute: where its bytecode lies, its exception table and its line numbers.

use super::attribute::Attributes;
use super::cursor::Cursor;
use super::error::{Error, Fault};
use super::pool::Pool;

/// Where the parts of a checked Code attribute lie.
#[derive(Clone, Copy)]
pub(super) struct CodePlace {
    start: u32,
    length: u16,
}

impl CodePlace {
    /// Checks the body of a Code attribute. `may_be_narrow` allows the short counts of classes older
    /// than 45.3, which HotSpot read until JDK 13.
    #[inline]
    pub(super) fn parse<'a>(
        body: Cursor<'a>,
        pool: &Pool<'a>,
        may_be_narrow: bool,
    ) -> Result<Self, Error> {
        let mut parsed = Self::parse_as(body, pool, false);
        if parsed.is_err() && may_be_narrow {
            parsed = Self::parse_as(body, pool, true);
        }
        parsed.map_err(|error| match error.fault {
            Fault::Truncated => Fault::AttributeLength("Code").at(body.position),
            _ => error,
        })
    }

    #[inline]
    fn parse_as<'a>(body: Cursor<'a>, pool: &Pool<'a>, is_narrow: bool) -> Result<Self, Error> {
        let mut cursor = body;
        let _stack_and_locals = cursor.take(if is_narrow { 2 } else { 4 })?;
        let claimed = if is_narrow {
            cursor.u16()?.into()
        } else {
            cursor.u32()?
        };
        let Ok(length @ 1..) = u16::try_from(claimed) else {
            return Err(Fault::CodeLength(claimed).at(body.position));
        };
        let start = cursor.position as u32;
        let _bytecode = cursor.take(length.into())?;
        let _handlers = cursor.table::<8>()?;
        Attributes::skip(&mut cursor, pool)?;
        if !cursor.rest().is_empty() {
            return Err(Fault::Truncated.at(cursor.position));
        }
        Ok(Self { start, length })
    }
}

/// The body of a method.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub(super) class_bytes: &'a [u8],
    pub(super) pool: &'a Pool<'a>,
    pub(super) place: CodePlace,
}

/// A row of the exception table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Handler {
    /// The first offset that is covered.
    pub start: u16,
    /// The first offset past those covered.
    pub end: u16,
    /// The offset of the handler's code.
    pub target: u16,
    /// The pool index of the class that is caught; 0 catches everything.
    pub catches: u16,
}

/// A row of a line number table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    /// The offset at which the line starts.
    pub offset: u16,
    /// The line in the source file.
    pub number: u16,
}

impl<'a> Code<'a> {
    /// `code_length`: the size that HotSpot's limits apply to.
    #[inline]
    pub fn size(&self) -> u32 {
        self.place.length.into()
    }

    /// Where the bytecode starts in the class file.
    pub fn start(&self) -> usize {
        self.place.start as usize
    }

    fn after_bytecode(&self) -> Cursor<'a> {
        Cursor::new(self.class_bytes, self.start() + self.size() as usize)
    }

    /// The exception table, in order.
    pub fn handlers(&self) -> impl ExactSizeIterator<Item = Handler> + use<'a> {
        self.after_bytecode()
            .table::<8>()
            .unwrap_or_default()
            .iter()
            .map(|row| {
                let field = |at: usize| u16::from_be_bytes([row[at], row[at + 1]]);
                Handler {
                    start: field(0),
                    end: field(2),
                    target: field(4),
                    catches: field(6),
                }
            })
    }

    /// The attributes of the body.
    pub fn attributes(&self) -> Attributes<'a> {
        let mut cursor = self.after_bytecode();
        cursor.position += 2 + 8 * self.handlers().len();
        Attributes::at(cursor, *self.pool)
    }

    /// The rows of all line number tables, in file order.
    pub fn lines(&self) -> impl Iterator<Item = Line> + use<'a> {
        self.attributes()
            .filter(|attribute| attribute.name == "LineNumberTable")
            .flat_map(|mut attribute| attribute.body.table::<4>().unwrap_or_default())
            .map(|&[a, b, c, d]| Line {
                offset: u16::from_be_bytes([a, b]),
                number: u16::from_be_bytes([c, d]),
            })
    }

    /// The line of the first instruction that has one.
    pub fn first_line(&self) -> Option<u16> {
        self.lines().min().map(|line| line.number)
    }
}
