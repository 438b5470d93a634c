//! References from bytecode to the constant pool.

use std::cmp::Reverse;

use crate::class::{self, Code, Instruction, Tag};
use crate::ops::MethodRow;
use crate::report::Table;
use crate::scan::{Method, Operation};

const TOP_METHODS: usize = 10;

pub(super) struct References;

#[derive(Default)]
pub(super) struct Counts {
    by_tag: [u64; 32],
    /// Sorted, and at most `TOP_METHODS` long.
    top: Vec<(Reverse<u32>, MethodRow)>,
}

/// The pool index in each instruction that has one.
#[inline]
pub(super) fn indexes(code: &Code<'_>, instructions: &[Instruction]) -> impl Iterator<Item = u16> {
    instructions
        .iter()
        .filter_map(|instruction| code.constant(instruction))
}

impl Operation for References {
    type Tally = Counts;

    #[inline]
    fn visit_method(&self, counts: &mut Counts, method: &Method<'_>) -> Result<(), class::Error> {
        let mut references = 0;
        for index in indexes(&method.code, method.instructions()?) {
            counts.by_tag[method.class.file.pool().tag(index)? as usize] += 1;
            references += 1;
        }
        if references
            >= counts
                .top
                .get(TOP_METHODS - 1)
                .map_or(1, |(last, _)| last.0)
        {
            counts.rank([(Reverse(references), MethodRow::new(method))]);
        }
        Ok(())
    }

    fn merge(&self, into: &mut Counts, from: Counts) {
        into.by_tag
            .iter_mut()
            .zip(from.by_tag)
            .for_each(|(total, count)| *total += count);
        into.rank(from.top);
    }
}

impl Counts {
    fn rank(&mut self, candidates: impl IntoIterator<Item = (Reverse<u32>, MethodRow)>) {
        self.top.extend(candidates);
        self.top.sort();
        self.top.truncate(TOP_METHODS);
    }

    pub fn total(&self) -> u64 {
        self.by_tag.iter().sum()
    }

    /// `reference_types` and `top_references`.
    pub fn tables(self) -> [Table; 2] {
        let used = (0..).zip(self.by_tag).filter(|&(_, count)| count > 0);
        let mut types: Vec<_> = used
            .filter_map(|(byte, count)| Some((Reverse(count), Tag::from_byte(byte)?)))
            .collect();
        types.sort();
        let types = Table::of("reference_types", types)
            .text("reference_type", |row| row.1.to_string().into())
            .integer("count", |row| row.0.0)
            .percent("percent", self.total(), |row| row.0.0);
        let top = Table::of("top_references", self.top)
            .method_name(|row| &row.1)
            .integer("references", |row| row.0.0)
            .integer("size", |row| row.1.size())
            .method_details(|row| &row.1);
        [types.build(), top.build()]
    }
}
