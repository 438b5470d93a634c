//! Attributes, and the lists that classes, members and method bodies have of them.

use std::ops::Range;

use super::cursor::Cursor;
use super::error::Error;
use super::pool::Pool;
use super::text::Utf8;

/// One attribute of a class, field, method or method body.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    /// Its name, such as `LineNumberTable`.
    pub name: Utf8<'a>,
    pub(super) body: Cursor<'a>,
}

impl<'a> Attribute<'a> {
    const HEADER_LENGTH: usize = 6;

    #[inline(always)] // Returned through memory, it cost the main scan 2%.
    pub(super) fn parse(cursor: &mut Cursor<'a>, pool: &Pool<'a>) -> Result<Self, Error> {
        let (name, length) = (cursor.u16()?, cursor.u32()?);
        let body = cursor.section(length as usize)?;
        Ok(Self {
            name: pool.utf8(name)?,
            body,
        })
    }

    /// Its contents, after the name and the length.
    pub fn bytes(&self) -> &'a [u8] {
        self.body.rest()
    }

    /// Its place in the class file, with the name and the length.
    pub fn span(&self) -> Range<usize> {
        self.body.position - Self::HEADER_LENGTH..self.body.position + self.bytes().len()
    }
}

/// A list of attributes whose lengths have been checked.
#[derive(Clone, Copy)]
pub struct Attributes<'a> {
    cursor: Cursor<'a>,
    remaining: u16,
    pool: Pool<'a>,
}

impl<'a> Attributes<'a> {
    /// The list whose count is at `cursor`.
    pub(super) fn at(mut cursor: Cursor<'a>, pool: Pool<'a>) -> Self {
        let remaining = cursor.u16().unwrap_or(0);
        Self {
            cursor,
            remaining,
            pool,
        }
    }

    /// Checks the list at `cursor` and steps over it.
    #[inline(always)]
    pub(super) fn skip(cursor: &mut Cursor<'a>, pool: &Pool<'a>) -> Result<(), Error> {
        for _ in 0..cursor.u16()? {
            Attribute::parse(cursor, pool)?;
        }
        Ok(())
    }

    /// The first attribute of this name.
    pub fn named(mut self, name: &str) -> Option<Attribute<'a>> {
        self.find(|attribute| attribute.name == name)
    }

    /// The text that a one-index attribute, such as `SourceFile` or `Signature`, points at.
    pub fn text(self, name: &str) -> Option<Utf8<'a>> {
        self.pool.utf8(self.named(name)?.body.u16().ok()?).ok()
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Attribute<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        Attribute::parse(&mut self.cursor, &self.pool).ok()
    }
}
