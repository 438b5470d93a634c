//! Why a method is as big as it is, and which parts could move to methods of their own.
//!
//! Positions here are indexes into a method's instruction list, not byte offsets.

mod asserts;
mod body;
mod graph;
mod handlers;
mod heavy;
mod inlined;
mod liveness;
mod logging;
mod moves;
mod outline;
mod plan;
mod smap;
mod switches;
mod throws;

use std::ops::Range;

pub use plan::{Plan, Suggestion};

use crate::class::{Code, Error, Fault, Instruction, Member};
use body::Body;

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
    /// The body of a Kotlin inline function.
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

    /// Whether such code is rarely run, so that a call to it costs nothing.
    fn is_cold(self) -> bool {
        matches!(
            self,
            Self::Assert | Self::Handler | Self::ThrowPath | Self::Logging
        )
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
}

/// Code that might move to one new method: one range, or each copy of a finally block.
struct Piece {
    purpose: Purpose,
    /// What to call it in a sentence.
    name: &'static str,
    ranges: Vec<Range<usize>>,
}

/// What the detectors have found so far.
struct Findings {
    purposes: Vec<Purpose>,
    pieces: Vec<Piece>,
    switches: Vec<switches::Switch>,
}

impl Findings {
    fn mark(&mut self, range: Range<usize>, purpose: Purpose) {
        self.purposes[range]
            .iter_mut()
            .for_each(|known| *known = purpose.min(*known));
    }

    fn offer(&mut self, purpose: Purpose, name: &'static str, range: Range<usize>) {
        self.pieces.push(Piece {
            purpose,
            name,
            ranges: vec![range],
        });
    }

    /// Offers each range, and each run of adjacent ones as a whole, since one call can replace it.
    fn offer_runs(
        &mut self,
        purpose: Purpose,
        [one, several]: [&'static str; 2],
        ranges: &[Range<usize>],
    ) {
        for run in ranges.chunk_by(|a, b| a.end == b.start) {
            run.iter()
                .for_each(|range| self.offer(purpose, one, range.clone()));
            if let [first, .., last] = run {
                self.offer(purpose, several, first.start..last.end);
            }
        }
    }
}

/// One method, with a purpose for each instruction.
pub struct Analysis<'a> {
    body: Body<'a>,
    findings: Findings,
    /// Whether the detectors gave up, so that the purposes are not all known.
    is_too_tangled: bool,
}

impl<'a> Analysis<'a> {
    /// Analyses `method`, whose `code` decodes to `instructions`.
    pub fn new(
        method: &Member<'a>,
        code: Code<'a>,
        instructions: &'a [Instruction],
    ) -> Result<Self, Error> {
        let body = Body::new(method.class(), method, code, instructions)?;
        let mut findings = Findings {
            purposes: vec![Purpose::Other; instructions.len()],
            pieces: Vec::new(),
            switches: Vec::new(),
        };
        let detectors = [
            asserts::find,
            handlers::find,
            throws::find,
            logging::find,
            switches::find,
            inlined::find,
        ];
        let is_too_tangled = match detectors
            .into_iter()
            .try_for_each(|detect| detect(&body, &mut findings))
        {
            Err(Error {
                fault: Fault::TooTangled(_),
                ..
            }) => true,
            other => other.map(|()| false)?,
        };
        Ok(Self {
            body,
            findings,
            is_too_tangled,
        })
    }

    /// For each instruction: its length, its purpose and its source line. Inlined code has the line of its call.
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Option<Purpose>, Option<u16>)> {
        self.findings
            .purposes
            .iter()
            .enumerate()
            .map(|(at, &purpose)| {
                let purpose = if self.is_too_tangled {
                    None
                } else {
                    Some(purpose)
                };
                (
                    self.body.bytes(at..at + 1),
                    purpose,
                    self.body.lines[at].number,
                )
            })
    }

    /// Bytes by purpose, which add up to the method's size. `None` if the method is too tangled to tell.
    pub fn breakdown(&self) -> Option<Breakdown> {
        let mut breakdown = Breakdown::default();
        for (length, purpose, _) in self.instructions() {
            breakdown.0[purpose? as usize] += length as u16;
        }
        Some(breakdown)
    }

    /// `None` if the method is too tangled to find them.
    fn moves(&self, limit: u32) -> Option<Vec<moves::Move>> {
        if self.is_too_tangled && self.body.code.size() > limit {
            return None;
        }
        moves::fewest_moves(&self.body, &self.findings, limit).ok()
    }

    /// The fewest moves that bring the method within `limit` bytes, or what to look at if none do.
    pub fn plan(&self, limit: u32) -> Plan {
        match self.moves(limit) {
            Some(moves) => plan::plan(&self.body, &self.findings.switches, &moves, limit),
            None => plan::too_tangled(),
        }
    }

    /// The first thing to do, in one sentence; nothing for a method within `limit`.
    pub fn top_suggestion(&self, limit: u32) -> Option<String> {
        match self.moves(limit) {
            Some(moves) => plan::top_suggestion(&self.body, &moves, limit),
            None => Some(plan::TOO_TANGLED.to_owned()),
        }
    }

    /// The plan's resulting size, without its words.
    pub fn size_after(&self, limit: u32) -> Option<u32> {
        Some(moves::size_after(&self.body, &self.moves(limit)?))
    }
}
