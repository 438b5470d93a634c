//! All that is said about one method.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::advice::{Breakdown, Place, Plan, Purpose, Suggestion};
use crate::class::{self, Instruction};
use crate::hotspot::FREQ_INLINE_SIZE;
use crate::jit::BranchProfile;
use crate::remedy;
use crate::scan::{Method, MethodRow};
use crate::source::Evidence;

/// A method with its bytes by purpose, the moves that would shrink it, and its code.
pub(crate) struct Explained {
    pub method: MethodRow,
    breakdown: Option<Breakdown>,
    /// The size to get within.
    pub target: u32,
    /// Whether a log had its branch counts.
    pub has_profile: bool,
    pub plan: Plan,
    pub listing: Vec<ListedInstruction>,
    /// What its source must be like. Only for a method with a move to show in it.
    pub evidence: Option<Evidence>,
}

#[derive(Clone)]
pub(crate) struct ListedInstruction {
    pub instruction: Instruction,
    pub operands: String,
    pub length: u32,
    pub purpose: Option<Purpose>,
    pub line: Option<u16>,
}

/// The bytes that are there for one purpose.
pub(crate) struct PurposeBytes {
    pub purpose: Purpose,
    pub bytes: u32,
}

/// The bytes of one source line.
pub(crate) struct LineBytes {
    pub line: Option<u16>,
    /// The offset of its first instruction.
    pub offset: u16,
    pub bytes: u32,
}

/// Without debug information, each run of instructions with one purpose stands for a line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum LineKey {
    RunAtOffset(u16),
    SourceLine(u16),
}

impl Explained {
    pub(super) fn new(
        method: &Method<'_>,
        limit: Option<u32>,
        profile: &BranchProfile,
    ) -> Result<Self, class::Error> {
        let row = MethodRow::new(method);
        let counts = profile.counts(row.identity(), row.size());
        let analysis = remedy::analyse(method, counts)?;
        let mut listing = Vec::new();
        let analysed = method.instructions()?.iter().zip(analysis.instructions());
        for (instruction, (length, purpose, line)) in analysed {
            listing.push(ListedInstruction {
                instruction: *instruction,
                operands: method.code.describe(instruction)?,
                length,
                purpose,
                line,
            });
        }
        let target = limit.unwrap_or(remedy::target(row.size(), FREQ_INLINE_SIZE));
        // No size is too big for a forced method, so there is nothing to suggest.
        let is_forced = method.is_forced_inline();
        let plan = remedy::plan(method, &analysis, if is_forced { u32::MAX } else { target });
        Ok(Self {
            method: row,
            breakdown: analysis.breakdown(),
            target,
            has_profile: counts.is_some(),
            evidence: evidence(method, &plan, &listing),
            plan,
            listing,
        })
    }

    /// The purposes that occur, largest first.
    pub(crate) fn purposes(&self) -> Vec<PurposeBytes> {
        let Some(breakdown) = self.breakdown else {
            return Vec::new();
        };
        let mut purposes = Vec::new();
        for purpose in Purpose::ALL {
            let bytes = breakdown.of(purpose);
            if bytes > 0 {
                purposes.push(PurposeBytes { purpose, bytes });
            }
        }
        purposes.sort_by_key(|share| Reverse(share.bytes));
        purposes
    }

    /// The source lines, in order.
    pub(crate) fn lines(&self) -> Vec<LineBytes> {
        let mut lines = BTreeMap::new();
        for run in self
            .listing
            .chunk_by(|a, b| a.line == b.line && a.purpose == b.purpose)
        {
            let line = run[0].line;
            let offset = run[0].instruction.offset;
            let key = match line {
                Some(line) => LineKey::SourceLine(line),
                None => LineKey::RunAtOffset(offset),
            };
            let total = lines.entry(key).or_insert(LineBytes {
                line,
                offset,
                bytes: 0,
            });
            total.bytes += run.iter().map(|listed| listed.length).sum::<u32>();
        }
        lines.into_values().collect()
    }
}

fn evidence(method: &Method<'_>, plan: &Plan, listing: &[ListedInstruction]) -> Option<Evidence> {
    let is_shown = |suggestion: &Suggestion| {
        suggestion.is_move() && matches!(suggestion.place, Some(Place::Lines(_)))
    };
    if !plan.suggestions.iter().any(is_shown) {
        return None;
    }
    let code = listing.iter().filter_map(|listed| {
        let is_inlined = listed.purpose == Some(Purpose::Inlined);
        Some((&listed.instruction, listed.line?, is_inlined))
    });
    Some(Evidence::gather(method, code))
}
