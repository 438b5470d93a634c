//! A method as the search for moves sees it: its facts, and for each instruction its line and its heat.
//!
//! Positions here are those of the routine, which lacks the body's unreachable code.

use std::ops::Range;

use super::findings::Findings;
use super::purpose::Purpose;
use crate::class::{Flow, Member, Opcode};
use crate::flow::body::Body;
use crate::flow::lines::SourceLine;
use crate::flow::{Action, Facts, Op, Position, Symbols};

/// Asserts are off, and logs are quiet unless a profile says otherwise.
const COLD_PURPOSE: f32 = 0.001;

pub(super) struct Subject<'s> {
    pub method: &'s Member<'s>,
    pub body: &'s Body<'s>,
    pub findings: &'s Findings,
    pub facts: Facts<'s>,
    pub symbols: &'s Symbols<'s>,
    /// The size to get within.
    pub limit: u32,
    pub has_profile: bool,
    pub has_inlined_code: bool,
    pub steps: Vec<Step>,
    /// The runs of the hottest instruction, and at least one.
    pub most_runs: f32,
}

/// What advice needs to know of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Jumps and returns have none: compilers give them any line.
    pub line: Option<u16>,
    pub purpose: Purpose,
    /// Whether the source has nothing that stands for it.
    pub is_generated: bool,
    /// For each call.
    pub runs: f32,
}

impl<'s> Subject<'s> {
    /// Sets `steps` and `most_runs`.
    pub(super) fn with_steps(mut self) -> Self {
        let ops = &self.facts.routine.ops;
        self.steps.reserve(ops.len());
        let has_lines = self.body.lines.iter().any(|line| line.number.is_some());
        let mut at = 0;
        for op in ops {
            while self.body.instructions[at].offset < op.origin {
                at += 1;
            }
            let purpose = self.findings.purposes[at];
            let is_idle =
                purpose == Purpose::Assert || (purpose == Purpose::Logging && !op.is_measured);
            let runs = if is_idle {
                op.runs * COLD_PURPOSE
            } else {
                op.runs
            };
            if runs > self.most_runs {
                self.most_runs = runs;
            }
            self.steps.push(Step {
                line: self.body.lines[at].number.filter(|_| !is_glue(op)),
                purpose,
                is_generated: self.findings.is_generated[at]
                    || (has_lines && self.body.lines[at].number.is_none()),
                runs,
            });
        }
        if is_wholly_generated(self.method) {
            self.steps
                .iter_mut()
                .for_each(|step| step.is_generated = true);
        } else if self.method.name() == "<init>" {
            let end = self.end_of_super_call();
            for step in &mut self.steps[..end] {
                step.is_generated = true;
            }
        }
        self
    }

    /// No code up to there can call a method of the object, so it counts as the compiler's.
    fn end_of_super_call(&self) -> Position {
        let mut unborn = 0;
        for position in 0..self.steps.len() {
            match self.action(position).opcode() {
                Some(Opcode::NEW) => unborn += 1,
                Some(Opcode::INVOKESPECIAL)
                    if self.body.calls(self.in_body(position), "<init>") =>
                {
                    match unborn {
                        0 => return position + 1,
                        _ => unborn -= 1,
                    }
                }
                _ => {}
            }
        }
        0
    }

    pub(super) fn size(&self) -> u32 {
        self.body.code.size()
    }

    pub(super) fn action(&self, position: Position) -> &'s Action {
        &self.facts.routine.ops[position].action
    }

    pub(super) fn flow(&self, position: Position) -> Flow {
        self.facts.routine.ops[position].flow
    }

    /// Whether the instruction only joins statements together.
    pub(super) fn is_glue(&self, position: Position) -> bool {
        is_glue(&self.facts.routine.ops[position])
    }

    /// The first position at or after an offset.
    pub(super) fn position_at(&self, offset: u32) -> Position {
        self.facts.offsets.partition_point(|&known| known < offset)
    }

    pub(super) fn in_body(&self, position: Position) -> Position {
        self.body.position(self.facts.offsets[position].into())
    }

    /// A position of the body as one of the routine.
    pub(super) fn position_of(&self, in_body: Position) -> Position {
        self.position_at(self.body.offset(in_body))
    }

    /// A range of the body as one of the routine.
    pub(super) fn range_of(&self, in_body: &Range<Position>) -> Range<Position> {
        self.position_of(in_body.start)..self.position_of(in_body.end)
    }

    /// Whether a range starts or ends within a line that has inlined code, of which the source shows only the call.
    pub(super) fn cuts_inlined_code(&self, range: &Range<Position>) -> bool {
        if !self.has_inlined_code {
            return false;
        }
        let lines = &self.body.lines;
        [range.start, range.end].into_iter().any(|border| {
            let (before, after) = lines.split_at(self.in_body(border));
            let Some(line) = after.first().map(|line| line.number) else {
                return false;
            };
            let on_line = |other: &&SourceLine| other.number == line;
            let mut earlier = before.iter().rev().take_while(on_line).peekable();
            earlier.peek().is_some()
                && earlier
                    .chain(after.iter().take_while(on_line))
                    .any(|line| line.is_inlined)
        })
    }

    /// The runs of the hottest instruction.
    pub(super) fn peak(&self, range: Range<Position>) -> f32 {
        self.steps[range]
            .iter()
            .map(|step| step.runs)
            .fold(0.0, f32::max)
    }

    /// The first and the last line. The throw that a compiler adds to a switch has the line of its head, and is left out.
    pub(super) fn lines(&self, range: Range<Position>) -> Option<(u16, u16)> {
        let written = self.steps[range]
            .iter()
            .filter(|step| !step.is_generated || step.purpose != Purpose::ThrowPath);
        let lines = written.filter_map(|step| step.line);
        Some((lines.clone().min()?, lines.max()?))
    }

    /// Where control really goes from `position`. Compilers shorten some chains of jumps and not others.
    pub(super) fn past_gotos(&self, mut position: Position) -> Position {
        const LONGEST_CHAIN: usize = 8;
        for _ in 0..LONGEST_CHAIN {
            match *self.action(position) {
                Action::Jump(Opcode::GOTO, target) => position = target,
                _ => break,
            }
        }
        position
    }
}

fn is_wholly_generated(method: &Member<'_>) -> bool {
    let name = method.name();
    name == "$values" || name == "$deserializeLambda$" || name.0.ends_with(b"$default")
}

fn is_glue(op: &Op) -> bool {
    matches!(op.flow, Flow::Goto | Flow::Return) | (op.action.opcode() == Some(Opcode::NOP))
}
