//! Runs the detectors on a method, and answers questions from what they found.

use super::findings::Findings;
use super::moves::{self, Move};
use super::plan::{self, Plan};
use super::purpose::{Breakdown, Purpose};
use super::{asserts, handlers, inlined, logging, switches, throws};
use crate::class::{Code, Error, Fault, Instruction, Member};
use crate::flow::body::Body;

/// One method, with a purpose for each instruction.
pub struct Analysis<'a> {
    body: Body<'a>,
    findings: Findings,
    /// Whether the detectors gave up, so that the purposes are not all known.
    is_too_tangled: bool,
}

fn detect(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    // The search for throws leaves out those that are marked as asserts.
    asserts::find(body, findings);
    handlers::find(body, findings)?;
    throws::find(body, findings);
    logging::find(body, findings)?;
    switches::find(body, findings)?;
    inlined::find(body, findings)
}

impl<'a> Analysis<'a> {
    /// Analyses `method`, whose `code` decodes to `instructions`.
    pub fn new(
        method: &Member<'a>,
        code: Code<'a>,
        instructions: &'a [Instruction],
    ) -> Result<Self, Error> {
        let body = Body::new(method, code, instructions)?;
        let mut findings = Findings::new(instructions.len());
        let is_too_tangled = match detect(&body, &mut findings) {
            Ok(()) => false,
            Err(error) if matches!(error.fault, Fault::TooTangled(_)) => true,
            Err(error) => return Err(error),
        };
        Ok(Self {
            body,
            findings,
            is_too_tangled,
        })
    }

    /// For each instruction: its length, its purpose and its source line. Inlined code has the line of its call.
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Option<Purpose>, Option<u16>)> {
        (0..self.body.len()).map(|at| {
            let length = self.body.bytes(at..at + 1);
            let purpose = if self.is_too_tangled {
                None
            } else {
                Some(self.findings.purposes[at])
            };
            (length, purpose, self.body.lines[at].number)
        })
    }

    /// Bytes by purpose, which add up to the method's size. `None` if the method is too tangled to tell.
    pub fn breakdown(&self) -> Option<Breakdown> {
        let mut breakdown = Breakdown::default();
        for (length, purpose, _) in self.instructions() {
            breakdown.add(purpose?, length);
        }
        Some(breakdown)
    }

    /// `None` if the method is too tangled to find them.
    fn moves(&self, limit: u32) -> Option<Vec<Move>> {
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
