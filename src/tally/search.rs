//! Every place where a run of instructions occurs.

use std::sync::Arc;

use super::pattern::Pattern;
use crate::class::{self, Chains, Lines};
use crate::scan::{MakeRow, Method, Operation, append};

/// Finds a pattern, and makes one row of each method that has it.
pub(crate) struct Search<'a, K> {
    pub pattern: &'a Pattern,
    pub make_row: K,
}

/// One place where the pattern occurs.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Match<R> {
    pub method: Arc<R>,
    /// The offset of the first instruction.
    pub offset: u16,
    /// Its source line.
    pub line: Option<u16>,
}

/// The matches so far, in no order.
pub(crate) struct Found<R> {
    pub matches: Vec<Match<R>>,
    chains: Chains,
}

impl<R> Default for Found<R> {
    fn default() -> Self {
        Self {
            matches: Vec::new(),
            chains: Chains::default(),
        }
    }
}

impl<K: MakeRow> Operation for Search<'_, K> {
    type Tally = Found<K::Row>;

    #[inline]
    fn visit_method(
        &self,
        found: &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        let Found { matches, chains } = found;
        let instructions = method.instructions()?;
        let mut candidates = (0..instructions.len())
            .filter(|&start| self.pattern.can_start_at(&instructions[start]))
            .peekable();
        if candidates.peek().is_none() {
            return Ok(());
        }

        chains.link(&method.code, instructions)?;
        let mut starts = candidates
            .filter(|&start| self.pattern.matches(chains.from(instructions, start)))
            .peekable();
        if starts.peek().is_none() {
            return Ok(());
        }

        let row = Arc::new(self.make_row.make_row(method));
        let lines = Lines::of(&method.code);
        for start in starts {
            let offset = instructions[start].offset;
            matches.push(Match {
                method: Arc::clone(&row),
                offset,
                line: lines.at(offset),
            });
        }
        Ok(())
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        append(&mut into.matches, from.matches);
    }
}
