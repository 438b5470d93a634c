//! What is kept of a method after the bytes of its class are gone.

use std::sync::Arc;

use super::view::{ClassOrigin, Method};
use crate::class::{self, Identity, Utf8};
use crate::hotspot::Verdict;

/// What reports keep of a method. Rows order by class, jar, name and descriptor.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MethodRow {
    /// The class that declares it.
    pub class: Arc<ClassOrigin>,
    /// The name and the descriptor in one allocation: there can be millions of rows.
    signature: Box<str>,
    name_length: u32,
    size: u16,
    /// The source line of its first instruction.
    pub line: Option<u16>,
    is_forced_inline: bool,
}

/// What a [`MethodRow`] is made from.
pub(crate) struct RowParts<'a> {
    pub class: Arc<ClassOrigin>,
    pub name: Utf8<'a>,
    pub descriptor: Utf8<'a>,
    pub size: u32,
    pub line: Option<u16>,
    pub is_forced_inline: bool,
}

impl MethodRow {
    /// Copies what is needed out of `method`.
    pub fn new(method: &Method<'_>) -> Self {
        Self::from_parts(RowParts {
            class: Arc::clone(method.class.origin()),
            name: method.member.name(),
            descriptor: method.member.descriptor(),
            size: method.code.size(),
            line: method.code.first_line(),
            is_forced_inline: method.is_forced_inline(),
        })
    }

    pub(crate) fn from_parts(parts: RowParts<'_>) -> Self {
        let name = parts.name.decode();
        let descriptor = parts.descriptor.decode();
        Self {
            class: parts.class,
            signature: [&*name, &*descriptor].concat().into(),
            name_length: name.len() as u32,
            size: parts.size as u16,
            line: parts.line,
            is_forced_inline: parts.is_forced_inline,
        }
    }

    /// The method's class, name and descriptor.
    pub fn identity(&self) -> Identity<&str> {
        Identity {
            class: &self.class.name,
            name: self.name(),
            descriptor: self.descriptor(),
        }
    }

    /// The method's name.
    pub fn name(&self) -> &str {
        &self.signature[..self.name_length as usize]
    }

    /// The method's descriptor.
    pub fn descriptor(&self) -> &str {
        &self.signature[self.name_length as usize..]
    }

    /// Bytes of bytecode.
    pub fn size(&self) -> u32 {
        self.size.into()
    }

    /// What HotSpot does with it when `FreqInlineSize` is `limit`.
    pub fn verdict(&self, limit: u32) -> Verdict {
        if self.is_forced_inline && self.size() >= limit {
            Verdict::Forced
        } else {
            Verdict::of(self.size(), limit)
        }
    }

    /// `Foo.java:120`, or as much of it as the class has.
    pub fn source(&self) -> Option<String> {
        self.class.source(self.line)
    }
}

/// Decides what an operation keeps of each method that it lists.
pub trait MakeRow: Sync {
    /// A [`MethodRow`], and maybe more.
    type Row: AsRef<MethodRow> + Send + Sync;

    /// Copies what is needed out of `method`.
    fn make_row(&self, method: &Method<'_>) -> Self::Row;

    /// What kept `row` from being complete. It is listed all the same.
    fn fault(&self, _row: &Self::Row) -> Result<(), class::Error> {
        Ok(())
    }
}

/// Keeps a [`MethodRow`] and no more.
#[derive(Debug, Clone, Copy)]
pub struct Plain;

impl MakeRow for Plain {
    type Row = MethodRow;

    fn make_row(&self, method: &Method<'_>) -> MethodRow {
        MethodRow::new(method)
    }
}

impl AsRef<Self> for MethodRow {
    fn as_ref(&self) -> &Self {
        self
    }
}
