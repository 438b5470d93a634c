//! What pairing takes and gives.

use crate::class::Identity;

/// One of the two builds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Old,
    New,
}

/// What is known of a method on one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Facts<'a> {
    /// As bytes, so that names from class files need no decoding.
    pub identity: Identity<&'a [u8]>,
    /// The Java version of a multi-release variant.
    pub release: Option<u16>,
    pub size: u32,
    /// Present exactly if a recompile can renumber the method or its class.
    pub fingerprint: Option<u32>,
    /// A checksum of the code without class names. Only methods that can be reported have one.
    pub shape: Option<u32>,
    /// The jar's file name, if known.
    pub jar: &'a str,
}

/// Positions in the old and the new list. A method without a partner has only its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub old: Option<usize>,
    pub new: Option<usize>,
}

impl Pair {
    pub(super) fn both(old: usize, new: usize) -> Self {
        Self {
            old: Some(old),
            new: Some(new),
        }
    }

    pub(super) fn alone(side: Side, position: usize) -> Self {
        match side {
            Side::Old => Self {
                old: Some(position),
                new: None,
            },
            Side::New => Self {
                old: None,
                new: Some(position),
            },
        }
    }
}
