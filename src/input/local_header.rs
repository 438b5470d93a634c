//! What a zip archive says about an entry right beside its data.

use rawzip::CompressionMethod;

/// The fixed part of the header in front of an entry's data.
#[derive(Clone, Copy)]
pub(super) struct LocalHeader([u8; Self::FIXED_LENGTH]);

impl LocalHeader {
    pub(super) const SIGNATURE: &[u8] = b"PK\x03\x04";
    pub(super) const FIXED_LENGTH: usize = 30;
    pub(super) const MAX_LENGTH: u64 = Self::FIXED_LENGTH as u64 + 2 * u16::MAX as u64;

    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        bytes
            .first_chunk()
            .filter(|fixed| fixed.starts_with(Self::SIGNATURE))
            .copied()
            .map(Self)
    }

    fn u16(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.0[at], self.0[at + 1]])
    }

    fn u32(&self, at: usize) -> u32 {
        u32::from(self.u16(at)) | u32::from(self.u16(at + 2)) << 16
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.u16(6) & 1 != 0
    }

    /// Whether the checksum and the sizes come after the data instead.
    pub(super) fn has_descriptor(&self) -> bool {
        self.u16(6) & 8 != 0
    }

    pub(super) fn method(&self) -> CompressionMethod {
        self.u16(8).into()
    }

    pub(super) fn sums(&self) -> Sums {
        Sums {
            crc: self.u32(14),
            stored: self.u32(18).into(),
            inflated: self.u32(22).into(),
        }
    }

    pub(super) fn name_length(&self) -> usize {
        self.u16(26).into()
    }

    /// The length of the whole header, with the name and the extra fields.
    pub(super) fn length(&self) -> usize {
        Self::FIXED_LENGTH + self.name_length() + usize::from(self.u16(28))
    }
}

/// The checksum and the sizes of an entry.
pub(super) struct Sums {
    pub crc: u32,
    pub stored: u64,
    pub inflated: u64,
}

impl Sums {
    /// The signature of the descriptor, which has them after the data.
    pub(super) const SIGNATURE: &[u8] = b"PK\x07\x08";
    pub(super) const LENGTH: usize = 12;

    /// From the bytes after that signature.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let words: &[[u8; 4]; 3] = bytes.as_chunks().0.first_chunk()?;
        let [crc, stored, inflated] = words.map(u32::from_le_bytes);
        Some(Self {
            crc,
            stored: stored.into(),
            inflated: inflated.into(),
        })
    }
}
