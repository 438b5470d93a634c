//! One method with its graph and its lines. Stack depths are worked out on first use.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use super::graph::Graph;
use super::lines::{SourceLine, source_lines};
use super::stack;
use super::units::{Offset, Position};
use crate::class::{Code, Error, Fault, Flow, Instruction, Member, MemberRef, Opcode, Pool};

/// Real methods take less than a hundredth of this. Made-up ones could otherwise take minutes.
const STEP_LIMIT: usize = 20_000_000;

pub(crate) struct Body<'a> {
    pub code: Code<'a>,
    pub instructions: &'a [Instruction],
    pub graph: Graph,
    pub lines: Vec<SourceLine>,
    /// Whether it is a Kotlin `suspend` function or lambda.
    pub is_coroutine: bool,
    pub pool: &'a Pool<'a>,
    depths: OnceCell<Vec<i32>>,
    steps: Cell<usize>,
}

impl<'a> Body<'a> {
    pub(crate) fn new(
        method: &Member<'a>,
        code: Code<'a>,
        instructions: &'a [Instruction],
    ) -> Result<Self, Error> {
        let class = method.class();
        Ok(Self {
            code,
            instructions,
            graph: Graph::new(&code, instructions)?,
            lines: source_lines(method, &code, instructions),
            is_coroutine: method.name() == "invokeSuspend"
                || method
                    .descriptor()
                    .0
                    .ends_with(b"/Continuation;)Ljava/lang/Object;"),
            pool: class.pool(),
            depths: OnceCell::new(),
            steps: Cell::new(0),
        })
    }

    /// Accounts for work that may be repeated for each of many candidates.
    pub(crate) fn spend(&self, steps: usize) -> Result<(), Error> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() > STEP_LIMIT {
            Err(Fault::TooTangled(STEP_LIMIT).at(self.code.start()))
        } else {
            Ok(())
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.instructions.len()
    }

    /// The opcode at a position; `nop` past the end.
    pub(crate) fn opcode(&self, at: Position) -> Opcode {
        self.instructions
            .get(at)
            .map_or(Opcode::NOP, |instruction| instruction.opcode)
    }

    pub(crate) fn flow(&self, at: Position) -> Flow {
        self.opcode(at).flow()
    }

    /// The size of the code past the end.
    pub(crate) fn offset(&self, at: Position) -> Offset {
        self.instructions
            .get(at)
            .map_or(self.code.size(), |instruction| instruction.offset.into())
    }

    pub(crate) fn bytes(&self, range: Range<Position>) -> u32 {
        self.offset(range.end) - self.offset(range.start)
    }

    /// The position of an offset that the graph has checked.
    pub(crate) fn position(&self, offset: i64) -> Position {
        self.instructions
            .partition_point(|instruction| i64::from(instruction.offset) < offset)
    }

    /// Where the branch or `goto` at a position jumps to.
    pub(crate) fn target(&self, at: Position) -> Option<Position> {
        Some(self.position(self.code.target(self.instructions.get(at)?)?))
    }

    /// The field or method that the instruction at a position names.
    pub(crate) fn member(&self, at: Position) -> Option<MemberRef<'a>> {
        self.pool
            .member(self.code.constant(self.instructions.get(at)?)?)
            .ok()
    }

    /// The method that the instruction at a position calls.
    pub(crate) fn call(&self, at: Position) -> Option<MemberRef<'a>> {
        if self.flow(at) != Flow::Call {
            return None;
        }
        self.member(at)
    }

    /// Whether the instruction at a position calls a method of this name.
    pub(crate) fn calls(&self, at: Position, name: &str) -> bool {
        self.call(at).is_some_and(|call| call.name == name)
    }

    /// Stack slots in use before the instruction at a position.
    pub(crate) fn depth(&self, at: Position) -> i32 {
        let depths = self
            .depths
            .get_or_init(|| stack::depths(&self.code, self.instructions, &self.graph));
        depths.get(at).copied().unwrap_or(0)
    }

    /// The statement around a position: from one empty stack to the next.
    pub(crate) fn statement(&self, at: Position) -> Result<Range<Position>, Error> {
        let start = (0..=at).rfind(|&at| self.depth(at) == 0).unwrap_or(0);
        // What follows a return or a throw may be a handler, whose stack is not empty.
        let follows_last = |at: Position| self.depth(at - 1) > 0 && self.ends_path(at - 1);
        let end = (at + 1..self.len())
            .find(|&at| self.depth(at) == 0 || follows_last(at))
            .unwrap_or(self.len());
        self.spend(end - start)?;
        Ok(start..end)
    }

    /// Whether the instruction at a position returns or throws.
    pub(crate) fn ends_path(&self, at: Position) -> bool {
        matches!(self.flow(at), Flow::Return | Flow::Throw)
    }

    /// The range without a closing `goto`.
    pub(crate) fn without_goto(&self, range: Range<Position>) -> Range<Position> {
        if !range.is_empty() && self.flow(range.end - 1) == Flow::Goto {
            range.start..range.end - 1
        } else {
            range
        }
    }
}
