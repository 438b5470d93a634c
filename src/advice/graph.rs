//! Basic blocks and the jumps between them.

use std::ops::Range;

use crate::class::{Code, Error, Flow, Instruction, Opcode};

/// A row of the exception table, in positions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Catch {
    pub covered: Range<usize>,
    pub target: usize,
    pub catches_all: bool,
}

/// A way from the end of one block to the start of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    /// Into a handler, from the block where its range starts, or into a subroutine.
    pub is_exceptional: bool,
}

pub(super) struct Graph {
    /// The position at which each block starts, and then the number of instructions.
    starts: Vec<usize>,
    /// The block of each instruction.
    block_of: Vec<u16>,
    outgoing: Edges,
    incoming: Edges,
    pub catches: Vec<Catch>,
}

/// Edges grouped by the block at one of their ends.
struct Edges {
    edges: Vec<Edge>,
    firsts: Vec<usize>,
}

impl Edges {
    fn new(all: &[Edge], blocks: usize, end: impl Fn(&Edge) -> usize) -> Self {
        let mut firsts = vec![0; blocks + 1];
        all.iter().for_each(|edge| firsts[end(edge)] += 1);
        (0..blocks).for_each(|block| firsts[block + 1] += firsts[block]);
        let mut edges = all.to_vec();
        for edge in all {
            firsts[end(edge)] -= 1;
            edges[firsts[end(edge)]] = *edge;
        }
        Self { edges, firsts }
    }

    fn of(&self, block: usize) -> &[Edge] {
        &self.edges[self.firsts[block]..self.firsts[block + 1]]
    }
}

pub(super) fn falls_through(opcode: Opcode) -> bool {
    matches!(
        opcode.flow(),
        Flow::Next | Flow::Call | Flow::Branch | Flow::Subroutine
    )
}

impl Graph {
    pub fn new(code: &Code<'_>, instructions: &[Instruction]) -> Result<Self, Error> {
        let count = instructions.len();
        let mut is_start = vec![false; count + 1];
        let mut jumps = Vec::with_capacity(count / 4);
        for (from, instruction) in instructions.iter().enumerate() {
            let flow = instruction.opcode.flow();
            if matches!(flow, Flow::Next | Flow::Call) {
                continue;
            }
            is_start[from + 1] = true;
            for target in code
                .cases(instruction)
                .into_iter()
                .map(|(_, target)| target)
                .chain(code.target(instruction))
            {
                jumps.push(Edge {
                    from,
                    to: code.position(instructions, instruction, target)?,
                    is_exceptional: flow == Flow::Subroutine,
                });
            }
        }

        let position = |offset: u16| code.position(instructions, &instructions[0], offset.into());
        let mut catches = Vec::new();
        for handler in code.handlers() {
            let end = if u32::from(handler.end) == code.size() {
                count
            } else {
                position(handler.end)?
            };
            let (start, target) = (position(handler.start)?, position(handler.target)?);
            is_start[start] = true;
            jumps.push(Edge {
                from: start,
                to: target,
                is_exceptional: true,
            });
            catches.push(Catch {
                covered: start..end,
                target,
                catches_all: handler.catches == 0,
            });
        }
        jumps
            .iter()
            .map(|jump| jump.to)
            .chain([0, count])
            .for_each(|target| is_start[target] = true);

        let (mut starts, mut block_of, mut blocks) = (vec![0; count + 2], vec![0; count + 1], 0);
        for (position, &is_start) in is_start.iter().enumerate() {
            starts[blocks] = position;
            blocks += usize::from(is_start);
            block_of[position] = (blocks - 1) as u16;
        }
        starts.truncate(blocks);
        let blocks = blocks - 1;
        let falls = (1..blocks).filter(|&to| falls_through(instructions[starts[to] - 1].opcode));
        let mut edges: Vec<_> = falls
            .map(|to| Edge {
                from: to - 1,
                to,
                is_exceptional: false,
            })
            .collect();
        edges.extend(jumps.iter().map(|jump| Edge {
            from: block_of[jump.from].into(),
            to: block_of[jump.to].into(),
            ..*jump
        }));
        let (outgoing, incoming) = (
            Edges::new(&edges, blocks, |edge| edge.from),
            Edges::new(&edges, blocks, |edge| edge.to),
        );
        Ok(Self {
            starts,
            block_of,
            outgoing,
            incoming,
            catches,
        })
    }

    pub fn blocks(&self) -> Range<usize> {
        0..self.starts.len() - 1
    }

    pub fn span(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    pub fn block(&self, position: usize) -> usize {
        self.block_of[position].into()
    }

    /// The blocks that a range of positions touches. It must not be empty.
    pub fn blocks_in(&self, range: &Range<usize>) -> Range<usize> {
        self.block(range.start)..self.block(range.end - 1) + 1
    }

    pub fn outgoing(&self, block: usize) -> &[Edge] {
        self.outgoing.of(block)
    }

    pub fn incoming(&self, block: usize) -> &[Edge] {
        self.incoming.of(block)
    }

    /// The blocks that follow `block` when nothing is thrown.
    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.outgoing(block)
            .iter()
            .filter(|edge| !edge.is_exceptional)
            .map(|edge| edge.to)
    }

    pub fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.incoming(block)
            .iter()
            .filter(|edge| !edge.is_exceptional)
            .map(|edge| edge.from)
    }

    /// For each block, whether `next` leads to it from one of `seeds`.
    pub fn reach<I: Iterator<Item = usize>>(
        &self,
        seeds: impl IntoIterator<Item = usize>,
        mut next: impl FnMut(usize) -> I,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.blocks().len()];
        let mut waiting = Vec::from_iter(seeds);
        while let Some(block) = waiting.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                waiting.extend(next(block));
            }
        }
        reached
    }

    /// The runs of chosen blocks, as positions. A block that is entered from outside its run starts a new one.
    pub fn runs(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for block in self.blocks().filter(|&block| is_chosen(block)) {
            let span = self.span(block);
            let is_within =
                |run: &Range<usize>, from| is_chosen(from) && self.starts[from] >= run.start;
            match runs.last_mut() {
                Some(run)
                    if run.end == span.start
                        && self
                            .incoming(block)
                            .iter()
                            .all(|edge| is_within(run, edge.from)) =>
                {
                    run.end = span.end
                }
                _ => runs.push(span),
            }
        }
        runs
    }
}
