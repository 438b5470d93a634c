//! The facts about one method that all detectors share.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use super::graph::Graph;
use super::liveness::Liveness;
use super::smap::{SourceLine, source_lines};
use crate::class::{
    ClassFile, Code, Error, Fault, Flow, Instruction, Member, MemberRef, Opcode, Pool,
};

/// Real methods take less than a hundredth of this. Made-up ones could otherwise take minutes.
const STEP_LIMIT: usize = 20_000_000;

pub(super) struct Body<'a> {
    pub code: Code<'a>,
    pub instructions: &'a [Instruction],
    pub graph: Graph,
    pub lines: Vec<SourceLine>,
    /// In these, final fields can be set, which no other method may do.
    pub is_initializer: bool,
    pub pool: &'a Pool<'a>,
    depths: OnceCell<Vec<i32>>,
    liveness: OnceCell<Liveness>,
    steps: Cell<usize>,
}

impl<'a> Body<'a> {
    pub fn new(
        class: &'a ClassFile<'a>,
        method: &Member<'a>,
        code: Code<'a>,
        instructions: &'a [Instruction],
    ) -> Result<Self, Error> {
        Ok(Self {
            code,
            instructions,
            graph: Graph::new(&code, instructions)?,
            lines: source_lines(class, &code, instructions),
            is_initializer: method.name().0.starts_with(b"<"),
            pool: class.pool(),
            depths: OnceCell::new(),
            liveness: OnceCell::new(),
            steps: Cell::new(0),
        })
    }

    /// Accounts for work that may be repeated for each of many candidates.
    pub fn spend(&self, steps: usize) -> Result<(), Error> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() > STEP_LIMIT {
            Err(Fault::TooTangled(STEP_LIMIT).at(self.code.start()))
        } else {
            Ok(())
        }
    }

    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    /// The opcode at a position; `nop` past the end.
    pub fn opcode(&self, at: usize) -> Opcode {
        self.instructions
            .get(at)
            .map_or(Opcode::NOP, |instruction| instruction.opcode)
    }

    pub fn offset(&self, at: usize) -> u32 {
        self.instructions
            .get(at)
            .map_or(self.code.size(), |instruction| instruction.offset.into())
    }

    pub fn bytes(&self, range: Range<usize>) -> u32 {
        self.offset(range.end) - self.offset(range.start)
    }

    /// The position of an offset that the graph has checked.
    pub fn position(&self, offset: i64) -> usize {
        self.instructions
            .partition_point(|instruction| i64::from(instruction.offset) < offset)
    }

    /// Where the branch or `goto` at a position jumps to.
    pub fn target(&self, at: usize) -> Option<usize> {
        Some(self.position(self.code.target(self.instructions.get(at)?)?))
    }

    /// The field or method that the instruction at a position names.
    pub fn member(&self, at: usize) -> Option<MemberRef<'a>> {
        self.pool
            .member(self.code.constant(self.instructions.get(at)?)?)
            .ok()
    }

    pub fn call(&self, at: usize) -> Option<MemberRef<'a>> {
        (self.opcode(at).flow() == Flow::Call)
            .then(|| self.member(at))
            .flatten()
    }

    /// Stack slots in use before the instruction at a position.
    pub fn depth(&self, at: usize) -> i32 {
        self.depths
            .get_or_init(|| self.measure_depths())
            .get(at)
            .copied()
            .unwrap_or(0)
    }

    fn measure_depths(&self) -> Vec<i32> {
        let mut depths = vec![0; self.len()];
        let mut seen = vec![false; self.graph.blocks().len()];
        let mut waiting = vec![(0, 0)];
        while let Some((block, mut depth)) = waiting.pop() {
            if std::mem::replace(&mut seen[block], true) {
                continue;
            }
            for at in self.graph.span(block) {
                depths[at] = depth;
                // A bad constant is reported where the method is disassembled. Here it only blurs the advice.
                depth = i32::saturating_add(
                    depth,
                    self.code.stack_change(&self.instructions[at]).unwrap_or(0),
                )
                .max(0);
            }
            waiting.extend(
                self.graph
                    .outgoing(block)
                    .iter()
                    .map(|edge| (edge.to, if edge.is_exceptional { 1 } else { depth })),
            );
        }
        depths
    }

    /// The statement around a position: from one empty stack to the next.
    pub fn statement(&self, at: usize) -> Result<Range<usize>, Error> {
        let start = (0..=at).rfind(|&at| self.depth(at) == 0).unwrap_or(0);
        let end = (at + 1..self.len())
            .find(|&at| self.depth(at) == 0 || self.depth(at - 1) > 0 && self.ends_path(at - 1))
            .unwrap_or(self.len());
        self.spend(end - start)?;
        Ok(start..end)
    }

    /// Whether the instruction at a position returns or throws.
    pub fn ends_path(&self, at: usize) -> bool {
        matches!(self.opcode(at).flow(), Flow::Return | Flow::Throw)
    }

    /// The range without a closing `goto`, which stays behind when the rest moves.
    pub fn without_goto(&self, range: Range<usize>) -> Range<usize> {
        let ends_in_goto = !range.is_empty() && self.opcode(range.end - 1).flow() == Flow::Goto;
        range.start..range.end - usize::from(ends_in_goto)
    }

    pub fn liveness(&self) -> &Liveness {
        self.liveness
            .get_or_init(|| Liveness::new(&self.code, self.instructions, &self.graph))
    }
}
