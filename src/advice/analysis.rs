//! Runs the detectors on a method, and answers questions from what they found.

use super::candidate::Candidate;
use super::findings::Findings;
use super::purpose::{Breakdown, Purpose};
use super::subject::Subject;
use super::suggestion::Plan;
use super::{
    asserts, handlers, inlined, layout, logging, moves, plan, resources, switches, throws,
};
use crate::class::{Code, Error, Fault, Instruction, Member};
use crate::flow::body::Body;
use crate::flow::{self, Facts, Symbols};
use crate::hotspot::BranchCounts;

/// One method, with a purpose for each instruction.
pub struct Analysis<'a> {
    method: Member<'a>,
    body: Body<'a>,
    findings: Findings,
    branch_counts: Option<&'a BranchCounts>,
    /// Whether the detectors gave up, so that the purposes are not all known.
    is_too_tangled: bool,
}

fn detect(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    // The search for throws leaves out those that are marked as asserts.
    asserts::find(body, findings);
    handlers::find(body, findings)?;
    if !body.graph.catches.is_empty() {
        resources::find(body, findings);
    }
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
            method: *method,
            body,
            findings,
            branch_counts: None,
            is_too_tangled,
        })
    }

    /// Lets a profile of the method, if there is one, say which code is cold.
    pub fn with_branch_counts(self, branch_counts: Option<&'a BranchCounts>) -> Self {
        Self {
            branch_counts,
            ..self
        }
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
        if self.is_too_tangled {
            return None;
        }
        let (mut breakdown, mut start) = (Breakdown::default(), 0);
        for run in self.findings.purposes.chunk_by(Purpose::eq) {
            breakdown.add(run[0], self.body.bytes(start..start + run.len()));
            start += run.len();
        }
        Some(breakdown)
    }

    /// Chooses the moves for a method over `limit`. `None` if it is too tangled, or not valid.
    fn with_moves<T>(
        &self,
        limit: u32,
        answer: impl FnOnce(&Subject<'_>, &[Candidate]) -> T,
    ) -> Option<T> {
        if self.is_too_tangled {
            return None;
        }
        let class = self.method.class();
        let mut symbols = Symbols::without_types(class);
        let mut routine = flow::lift(
            &self.method,
            &self.body.code,
            self.body.instructions,
            &mut symbols,
        )
        .ok()?
        .routine;
        flow::pin(&mut routine, class);
        flow::estimate(&mut routine, self.branch_counts);
        let origins = routine.ops.iter().map(|op| op.origin.into());
        let offsets = origins.chain([self.body.code.size()]).collect();
        let subject = Subject {
            method: &self.method,
            body: &self.body,
            findings: &self.findings,
            facts: Facts::new(&routine, offsets, &mut symbols).ok()?,
            symbols: &symbols,
            limit,
            has_profile: self.branch_counts.is_some(),
            has_inlined_code: self.body.lines.iter().any(|line| line.is_inlined),
            steps: Vec::new(),
            most_runs: 1.0,
        }
        .with_steps();
        let chosen = moves::choose(&subject).ok()?;
        Some(answer(&subject, &chosen))
    }

    /// The moves that bring the method within `limit` bytes, or what to look at if none do.
    pub fn plan(&self, limit: u32) -> Plan {
        self.plan_in_words(limit, false)
    }

    /// The plan's headline; nothing for a method within `limit`.
    pub fn top_suggestion(&self, limit: u32) -> Option<String> {
        self.plan_in_words(limit, true).headline()
    }

    fn plan_in_words(&self, limit: u32, is_brief: bool) -> Plan {
        let size = self.body.code.size();
        if size <= limit {
            return Plan {
                suggestions: Vec::new(),
                size_after: Some(size),
                moves: 0,
            };
        }
        self.with_moves(limit, |subject, chosen| {
            plan::plan(subject, chosen, is_brief)
        })
        .unwrap_or_else(plan::too_tangled)
    }

    /// The plan's resulting size, without its words.
    pub fn size_after(&self, limit: u32) -> Option<u32> {
        match self.body.code.size() {
            size if size <= limit => Some(size),
            _ => self.with_moves(limit, layout::size_after),
        }
    }
}
