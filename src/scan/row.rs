use std::sync::Arc;

use super::view::{ClassOrigin, Method};
use crate::class;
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

impl MethodRow {
    /// Copies what is needed out of `method`.
    pub fn new(method: &Method<'_>) -> Self {
        let (name, descriptor) = (
            method.member.name().decode(),
            method.member.descriptor().decode(),
        );
        Self::from_parts(
            Arc::clone(method.class.origin()),
            &name,
            &descriptor,
            method.code.size(),
            method.code.first_line(),
            method.is_forced_inline(),
        )
    }

    pub(crate) fn from_parts(
        class: Arc<ClassOrigin>,
        name: &str,
        descriptor: &str,
        size: u32,
        line: Option<u16>,
        is_forced_inline: bool,
    ) -> Self {
        Self {
            class,
            signature: [name, descriptor].concat().into(),
            name_length: name.len() as u32,
            size: size as u16,
            line,
            is_forced_inline,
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
pub trait Keep: Sync {
    /// A [`MethodRow`], and maybe more.
    type Row: AsRef<MethodRow> + Send + Sync;

    /// Copies what is needed out of `method`.
    fn keep(&self, method: &Method<'_>) -> Self::Row;

    /// What kept `row` from being complete. It is listed all the same.
    fn fault(&self, _row: &Self::Row) -> Result<(), class::Error> {
        Ok(())
    }
}

/// Keeps a [`MethodRow`] and no more.
#[derive(Debug, Clone, Copy)]
pub struct Plain;

impl Keep for Plain {
    type Row = MethodRow;

    fn keep(&self, method: &Method<'_>) -> MethodRow {
        MethodRow::new(method)
    }
}

impl AsRef<Self> for MethodRow {
    fn as_ref(&self) -> &Self {
        self
    }
}
