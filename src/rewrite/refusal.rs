use crate::class::write::Full;
use crate::flow::Flaw;

/// Why a method stays as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum Refusal {
    #[error("{0}")]
    Malformed(crate::class::Error),
    #[error("its code is not valid at offset {0}")]
    Unverifiable(u16),
    #[error("it is too tangled to analyse")]
    TooTangled,
    #[error("an interface from before Java 8 cannot have private methods")]
    OldInterface,
    #[error("a first method would change the default serialVersionUID of its interface")]
    FirstMethod,
    #[error("it is part of a Kotlin inline function, which other modules copy")]
    KotlinInline,
    #[error("its jar is signed; --drop-signatures allows the change")]
    Signed,
    #[error("a JDK image cannot be rewritten")]
    Image,
    #[error("its archive is damaged")]
    DamagedArchive,
    #[error("its file could not be written")]
    NotWritten,
    #[error("its class has no room for more constants or methods")]
    ClassFull,
    #[error("{0} bytes cannot move, since they set final fields, which only an initializer may do")]
    FinalFields(u32),
    #[error(
        "{0} bytes cannot move: they take locks, use too many variables or types that a helper cannot name, or are no longer than a call"
    )]
    Stuck(u32),
    #[error("the split method failed jarscan's own check")]
    FailedCheck,
}

impl From<Flaw> for Refusal {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Malformed(error) => Self::Malformed(error),
            Flaw::Unverifiable(offset) => Self::Unverifiable(offset),
            Flaw::TooTangled => Self::TooTangled,
        }
    }
}

impl From<Full> for Refusal {
    fn from(_: Full) -> Self {
        Self::ClassFull
    }
}
