//! Modified UTF-8, decoded only when it is shown.

use std::borrow::Cow;

use simd_cesu8::mutf8;

/// A name or string as a class file stores it, in modified UTF-8.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Utf8<'a>(pub &'a [u8]);

impl<'a> Utf8<'a> {
    /// The text. An unpaired surrogate becomes U+FFFD.
    pub fn decode(self) -> Cow<'a, str> {
        mutf8::decode(self.0).unwrap_or_else(|_| {
            mutf8::decode_lossy(&without_lone_surrogates(self.0))
                .into_owned()
                .into()
        })
    }

    /// A class name as Java source writes it: `java.util.Map$Entry`.
    pub fn dotted(self) -> String {
        self.decode().replace('/', ".")
    }
}

impl PartialEq<&str> for Utf8<'_> {
    #[inline]
    fn eq(&self, ascii: &&str) -> bool {
        self.0 == ascii.as_bytes()
    }
}

/// Java allows these in names. The crate's lossy decoder would not give one U+FFFD for each.
#[cold]
fn without_lone_surrogates(mut bytes: &[u8]) -> Vec<u8> {
    let mut clean = Vec::with_capacity(bytes.len());
    loop {
        let kept = match bytes {
            [] => return clean,
            [0xED, 0xA0..=0xAF, _, 0xED, 0xB0..=0xBF, _, ..] => &bytes[..6],
            [0xED, 0xA0..=0xBF, _, ..] => "\u{FFFD}".as_bytes(),
            _ => &bytes[..1],
        };
        clean.extend_from_slice(kept);
        bytes = &bytes[kept.len()..];
    }
}
