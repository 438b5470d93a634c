//! What bytes are there for.

/// What a byte of bytecode is there for. Where several apply, the first in this order counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// An `assert`, which counts even with assertions off.
    Assert,
    /// A catch block, or a copy of a finally block.
    Handler,
    /// Code that can only end in a throw.
    ThrowPath,
    /// A call to a logger, with its guard.
    Logging,
    /// A switch instruction with its table.
    SwitchTable,
    /// Code that kotlinc or scalac has inlined.
    Inlined,
    /// Everything else.
    Other,
}

impl Purpose {
    /// Every purpose, in the order of reports.
    pub const ALL: [Self; 7] = [
        Self::Assert,
        Self::ThrowPath,
        Self::Handler,
        Self::Logging,
        Self::SwitchTable,
        Self::Inlined,
        Self::Other,
    ];

    /// The word for it in a cell.
    pub fn label(self) -> &'static str {
        match self {
            Self::Assert => "assert",
            Self::Handler => "handler",
            Self::ThrowPath => "throw-path",
            Self::Logging => "logging",
            Self::SwitchTable => "switch-table",
            Self::Inlined => "inlined",
            Self::Other => "other",
        }
    }
}

/// Bytes by purpose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Breakdown([u16; Purpose::ALL.len()]);

impl Breakdown {
    /// The bytes that are there for `purpose`.
    pub fn of(&self, purpose: Purpose) -> u32 {
        self.0[purpose as usize].into()
    }

    pub(super) fn add(&mut self, purpose: Purpose, bytes: u32) {
        // No method is longer than 65,535 bytes.
        self.0[purpose as usize] += bytes as u16;
    }
}
