//! Basic blocks and the jumps between them.
//!
//! A block starts at the top of the method, at the target of a jump, after an instruction that may
//! not go on to the next, and where a handler's range starts. A handler gets one edge, from the
//! first block of its range, so the graph grows no faster than the code and its exception table.

use std::ops::Range;

use super::units::{BlockId, Position};
use crate::class::{Code, Error, Flow, Instruction, Opcode};

/// The block that the method starts with.
pub(crate) const ENTRY: BlockId = 0;

/// A row of the exception table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Catch {
    pub covered: Range<Position>,
    pub target: Position,
    pub catches_all: bool,
}

/// A way from one block to the start of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    /// Into a handler, from the block where its range starts, or into a subroutine.
    pub is_exceptional: bool,
}

/// An edge, before the blocks are known.
struct Jump {
    from: Position,
    to: Position,
    is_exceptional: bool,
}

pub(crate) struct Graph {
    /// Where each block starts, and then the number of instructions.
    starts: Vec<Position>,
    /// The block of each instruction.
    block_of: Vec<u16>,
    outgoing: Edges,
    incoming: Edges,
    pub catches: Vec<Catch>,
}

/// Edges grouped by the block at one of their ends.
struct Edges {
    edges: Vec<Edge>,
    /// Where the group of each block starts in `edges`, and then their number.
    firsts: Vec<usize>,
}

impl Edges {
    /// A counting sort: it finds where each group ends, and fills the groups from there backwards.
    fn new(all: &[Edge], block_count: usize, block_of: impl Fn(&Edge) -> BlockId) -> Self {
        let mut firsts = vec![0; block_count + 1];
        for edge in all {
            firsts[block_of(edge)] += 1;
        }
        for block in 0..block_count {
            firsts[block + 1] += firsts[block];
        }
        let mut edges = all.to_vec();
        for edge in all {
            let block = block_of(edge);
            firsts[block] -= 1;
            edges[firsts[block]] = *edge;
        }
        Self { edges, firsts }
    }

    fn of(&self, block: BlockId) -> &[Edge] {
        &self.edges[self.firsts[block]..self.firsts[block + 1]]
    }
}

/// Whether the next instruction can run after this one.
pub(super) fn falls_through(opcode: Opcode) -> bool {
    matches!(
        opcode.flow(),
        Flow::Next | Flow::Call | Flow::Branch | Flow::Subroutine
    )
}

fn read_catches(code: &Code<'_>, instructions: &[Instruction]) -> Result<Vec<Catch>, Error> {
    let position = |offset: u16| code.position(instructions, &instructions[0], offset.into());
    let mut catches = Vec::new();
    for handler in code.handlers() {
        let end = if u32::from(handler.end) == code.size() {
            instructions.len()
        } else {
            position(handler.end)?
        };
        catches.push(Catch {
            covered: position(handler.start)?..end,
            target: position(handler.target)?,
            catches_all: handler.catches == 0,
        });
    }
    Ok(catches)
}

impl Graph {
    /// Fails if a jump or a handler points anywhere but at an instruction.
    pub(crate) fn new(code: &Code<'_>, instructions: &[Instruction]) -> Result<Self, Error> {
        let count = instructions.len();
        // The end of the code counts as a start, which closes the last block.
        let mut is_start = vec![false; count + 1];
        is_start[0] = true;
        is_start[count] = true;

        let mut jumps = Vec::with_capacity(count / 4);
        for (from, instruction) in instructions.iter().enumerate() {
            let flow = instruction.opcode.flow();
            if matches!(flow, Flow::Next | Flow::Call) {
                continue;
            }
            is_start[from + 1] = true;
            let cases = code
                .cases(instruction)
                .into_iter()
                .map(|(_, target)| target);
            for target in cases.chain(code.target(instruction)) {
                jumps.push(Jump {
                    from,
                    to: code.position(instructions, instruction, target)?,
                    is_exceptional: flow == Flow::Subroutine,
                });
            }
        }
        let catches = read_catches(code, instructions)?;
        for catch in &catches {
            is_start[catch.covered.start] = true;
            jumps.push(Jump {
                from: catch.covered.start,
                to: catch.target,
                is_exceptional: true,
            });
        }
        for jump in &jumps {
            is_start[jump.to] = true;
        }

        let mut starts = vec![0; count + 2];
        let mut block_of = vec![0; count + 1];
        let mut start_count = 0;
        for (at, &is_start) in is_start.iter().enumerate() {
            // Each entry is written over until a start claims it, which spares a branch.
            starts[start_count] = at;
            start_count += usize::from(is_start);
            block_of[at] = (start_count - 1) as u16;
        }
        starts.truncate(start_count);
        let block_count = start_count - 1;

        let mut edges = Vec::with_capacity(block_count + jumps.len());
        for to in 1..block_count {
            if falls_through(instructions[starts[to] - 1].opcode) {
                edges.push(Edge {
                    from: to - 1,
                    to,
                    is_exceptional: false,
                });
            }
        }
        for jump in &jumps {
            edges.push(Edge {
                from: block_of[jump.from].into(),
                to: block_of[jump.to].into(),
                is_exceptional: jump.is_exceptional,
            });
        }
        Ok(Self {
            starts,
            block_of,
            outgoing: Edges::new(&edges, block_count, |edge| edge.from),
            incoming: Edges::new(&edges, block_count, |edge| edge.to),
            catches,
        })
    }

    pub(crate) fn blocks(&self) -> Range<BlockId> {
        0..self.starts.len() - 1
    }

    pub(crate) fn span(&self, block: BlockId) -> Range<Position> {
        self.starts[block]..self.starts[block + 1]
    }

    /// The last instruction of a block.
    pub(crate) fn last(&self, block: BlockId) -> Position {
        self.starts[block + 1] - 1
    }

    pub(crate) fn block(&self, at: Position) -> BlockId {
        self.block_of[at].into()
    }

    /// The blocks that a range touches. It must not be empty.
    pub(crate) fn blocks_in(&self, range: &Range<Position>) -> Range<BlockId> {
        self.block(range.start)..self.block(range.end - 1) + 1
    }

    pub(crate) fn outgoing(&self, block: BlockId) -> &[Edge] {
        self.outgoing.of(block)
    }

    pub(crate) fn incoming(&self, block: BlockId) -> &[Edge] {
        self.incoming.of(block)
    }

    /// The blocks that follow `block` when nothing is thrown.
    pub(crate) fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.outgoing(block)
            .iter()
            .filter(|edge| !edge.is_exceptional)
            .map(|edge| edge.to)
    }

    /// The blocks that `block` follows when nothing is thrown.
    pub(crate) fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.incoming(block)
            .iter()
            .filter(|edge| !edge.is_exceptional)
            .map(|edge| edge.from)
    }

    /// For each block, whether `next` leads to it from one of `seeds`.
    pub(crate) fn reach<I: Iterator<Item = BlockId>>(
        &self,
        seeds: impl IntoIterator<Item = BlockId>,
        next: impl Fn(BlockId) -> I,
    ) -> Vec<bool> {
        let mut is_reached = vec![false; self.blocks().len()];
        let mut waiting = Vec::from_iter(seeds);
        while let Some(block) = waiting.pop() {
            if !is_reached[block] {
                is_reached[block] = true;
                waiting.extend(next(block));
            }
        }
        is_reached
    }

    /// For each block, whether every path from it comes to one of `ends`. A loop may never do so.
    pub(crate) fn must_reach(&self, ends: &[BlockId]) -> Vec<bool> {
        let mut open_exits: Vec<usize> = self
            .blocks()
            .map(|block| self.successors(block).count())
            .collect();
        let mut must_reach = vec![false; self.blocks().len()];
        let mut waiting = ends.to_vec();
        while let Some(block) = waiting.pop() {
            if must_reach[block] {
                continue;
            }
            must_reach[block] = true;
            for from in self.predecessors(block) {
                open_exits[from] -= 1;
                if open_exits[from] == 0 {
                    waiting.push(from);
                }
            }
        }
        must_reach
    }

    /// The runs of chosen blocks. A block that is entered from outside its run starts a new one.
    pub(crate) fn runs(&self, is_chosen: impl Fn(BlockId) -> bool) -> Vec<Range<Position>> {
        let continues = |run: &Range<Position>, block: BlockId| {
            let is_from_run =
                |edge: &Edge| is_chosen(edge.from) && self.starts[edge.from] >= run.start;
            run.end == self.starts[block] && self.incoming(block).iter().all(is_from_run)
        };
        let mut runs: Vec<Range<Position>> = Vec::new();
        for block in self.blocks().filter(|&block| is_chosen(block)) {
            match runs.last_mut() {
                Some(run) if continues(run, block) => run.end = self.span(block).end,
                _ => runs.push(self.span(block)),
            }
        }
        runs
    }
}
