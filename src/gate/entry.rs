//! A method as the baseline knows it.

use crate::class::{Identity, internal_name};
use crate::pairing::{Facts, unnumbered};

/// A line of the baseline, or a method of today's code in the same terms.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub identity: Identity,
    /// The Java version of a multi-release variant.
    pub release: Option<u16>,
    /// `None` for a method within its limit, which is here only as the namesake of an offender.
    pub size: Option<u32>,
    /// Recognises a lambda or an anonymous class after it was renumbered.
    pub fingerprint: Option<u32>,
    /// Recognises an offender after its class was renamed.
    pub shape: Option<u32>,
    /// The jar or class folder, as a path from the baseline.
    pub place: Option<String>,
}

impl Entry {
    pub(crate) fn is_offender(&self) -> bool {
        self.size.is_some()
    }

    /// What the copies of one method share.
    pub(super) fn variant(&self) -> (&Identity, Option<u16>) {
        (&self.identity, self.release)
    }

    /// The class's name as in a class file, without the compiler's numbers.
    pub(super) fn family(&self) -> Vec<u8> {
        unnumbered(internal_name(&self.identity.class).as_bytes()).into_owned()
    }

    pub(super) fn facts(&self) -> Facts<'_> {
        Facts {
            identity: self.identity.as_bytes(),
            release: self.release,
            size: self.size.unwrap_or(0),
            fingerprint: self.fingerprint,
            shape: self.shape,
            jar: "",
        }
    }
}
