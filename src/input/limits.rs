//! Input past these limits is refused as a problem. All lie far above real use.

const MIB: u64 = 1 << 20;

/// The largest class, in bytes.
pub const CLASS_BYTES: u64 = 64 * MIB;

/// The largest archive that is held in memory: a nested one, or one read from a pipe.
pub const NESTED_ARCHIVE_BYTES: u64 = 2048 * MIB;

/// How many archives may lie around an archive. A jar in a war in an ear has depth 2.
pub const NESTING_DEPTH: u32 = 8;

/// All that is inflated from one file may take this many times its size, plus [`EXPANSION_BASE`].
pub const EXPANSION_RATIO: u64 = 100;

/// What any file may inflate to, however small it is.
pub const EXPANSION_BASE: u64 = 256 * MIB;

/// The largest `.pom`, `pom.properties` or manifest that is consulted.
pub(super) const METADATA_BYTES: u64 = 4 * MIB;
