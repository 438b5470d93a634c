//! The one way to read class bytes, so that no input can cause a panic.

use super::error::{Error, Fault};

/// Checked big-endian reads. Positions count from the start of the class, so errors can name them.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    #[inline]
    pub(super) fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        let rest = self.bytes.get(self.position..).unwrap_or_default();
        let taken = rest.get(..length).ok_or_else(|| self.cut_off())?;
        self.position += length;
        Ok(taken)
    }

    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.take(N)?
            .first_chunk()
            .copied()
            .ok_or_else(|| self.cut_off())
    }

    #[inline]
    pub(super) fn u8(&mut self) -> Result<u8, Error> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub(super) fn u16(&mut self) -> Result<u16, Error> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub(super) fn u32(&mut self) -> Result<u32, Error> {
        self.array().map(u32::from_be_bytes)
    }

    #[inline]
    pub(super) fn i32(&mut self) -> Result<i32, Error> {
        self.array().map(i32::from_be_bytes)
    }

    /// A 16-bit count and that many records of `N` bytes.
    #[inline]
    pub(super) fn table<const N: usize>(&mut self) -> Result<&'a [[u8; N]], Error> {
        let count = usize::from(self.u16()?);
        Ok(self.take(count * N)?.as_chunks().0)
    }

    /// Steps over `length` bytes and returns a cursor that cannot read past them.
    #[inline]
    pub(super) fn section(&mut self, length: usize) -> Result<Self, Error> {
        let start = self.position;
        self.take(length)?;
        Ok(Self::new(&self.bytes[..self.position], start))
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    fn cut_off(&self) -> Error {
        Fault::Truncated.at(self.position)
    }
}
