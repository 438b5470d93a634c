//! Adds constants behind those of a class, so that every old index stays right.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::class::pool::Pool;
use crate::class::tag::Tag;

/// A class has no room for another constant or method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Full;

/// A constant pool with additions.
pub struct PoolWriter<'a> {
    /// By tag and contents. Only the kinds that can be added are here.
    indexes: HashMap<(Tag, Cow<'a, [u8]>), u16>,
    count: u16,
    added: Vec<u8>,
}

/// A state of a [`PoolWriter`] to go back to.
#[derive(Clone, Copy)]
pub struct PoolMark {
    count: u16,
    length: usize,
}

impl<'a> PoolWriter<'a> {
    /// Starts with the constants of `pool`.
    pub fn new(pool: &Pool<'a>) -> Self {
        let count = pool.slots() as u16;
        let mut indexes = HashMap::default();
        indexes.reserve(pool.slots());
        for index in (1..count).rev() {
            let known = match pool.tag(index) {
                Ok(Tag::Utf8) => pool.utf8(index).ok().map(|text| (Tag::Utf8, text.0)),
                Ok(Tag::Class) => pool.class(index).ok().map(|name| (Tag::Class, name.0)),
                _ => None,
            };
            if let Some((tag, contents)) = known {
                indexes.insert((tag, Cow::Borrowed(contents)), index);
            }
        }
        Self {
            indexes,
            count,
            added: Vec::new(),
        }
    }

    /// The index of a text in modified UTF-8.
    pub fn utf8(&mut self, text: &[u8]) -> Result<u16, Full> {
        let length = u16::try_from(text.len()).map_err(|_| Full)?;
        self.index(Tag::Utf8, text, |_| {
            Ok([&length.to_be_bytes(), text].concat())
        })
    }

    /// Whether the pool has this text.
    pub fn has_utf8(&self, text: &[u8]) -> bool {
        self.find(Tag::Utf8, text).is_some()
    }

    /// The index of a class, given with slashes.
    pub fn class(&mut self, name: &[u8]) -> Result<u16, Full> {
        self.index(Tag::Class, name, |pool| {
            Ok(pool.utf8(name)?.to_be_bytes().into())
        })
    }

    /// The index of a number.
    pub fn integer(&mut self, number: i32) -> Result<u16, Full> {
        self.index(Tag::Integer, &number.to_be_bytes(), |_| {
            Ok(number.to_be_bytes().into())
        })
    }

    /// The index of a method, from those of its class, its name and its descriptor.
    pub fn method(
        &mut self,
        tag: Tag,
        class: u16,
        name: u16,
        descriptor: u16,
    ) -> Result<u16, Full> {
        let name_and_type = self.pair(Tag::NameAndType, name, descriptor)?;
        self.pair(tag, class, name_and_type)
    }

    fn pair(&mut self, tag: Tag, first: u16, second: u16) -> Result<u16, Full> {
        let body = [first.to_be_bytes(), second.to_be_bytes()].concat();
        self.index(tag, &body, |_| Ok(body.clone()))
    }

    fn find(&self, tag: Tag, contents: &[u8]) -> Option<u16> {
        let indexes: &HashMap<(Tag, Cow<'_, [u8]>), u16> = &self.indexes;
        indexes.get(&(tag, Cow::Borrowed(contents))).copied()
    }

    fn index(
        &mut self,
        tag: Tag,
        contents: &[u8],
        body: impl FnOnce(&mut Self) -> Result<Vec<u8>, Full>,
    ) -> Result<u16, Full> {
        if let Some(index) = self.find(tag, contents) {
            return Ok(index);
        }
        let body = body(self)?;
        let index = self.count;
        self.count = index.checked_add(1).ok_or(Full)?;
        self.added.push(tag as u8);
        self.added.extend(body);
        self.indexes
            .insert((tag, Cow::Owned(contents.to_vec())), index);
        Ok(index)
    }

    /// The present state.
    pub fn mark(&self) -> PoolMark {
        PoolMark {
            count: self.count,
            length: self.added.len(),
        }
    }

    /// Forgets all that was added since `mark`.
    pub fn go_back(&mut self, mark: PoolMark) {
        if self.count > mark.count {
            self.indexes.retain(|_, index| *index < mark.count);
            self.count = mark.count;
            self.added.truncate(mark.length);
        }
    }

    pub(super) fn count(&self) -> u16 {
        self.count
    }

    pub(super) fn added(&self) -> &[u8] {
        &self.added
    }
}
