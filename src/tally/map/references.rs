//! References from bytecode to the constant pool.

use super::node_types::TAG_LIMIT;
use crate::class::{self, Code, Instruction, Tag};
use crate::scan::{Method, MethodRow, Operation};
use crate::tally::counter::{Counted, add_each};

const TOP_METHODS: usize = 10;

/// Counts references by the type of constant, and finds the methods that have the most.
pub(crate) struct ReferenceCount;

#[derive(Default)]
pub(crate) struct References {
    by_tag: [u64; TAG_LIMIT],
    /// The methods with the most references, ranked.
    pub top_methods: Vec<Counted<MethodRow>>,
}

/// The pool index in each instruction that has one.
#[inline]
pub(super) fn pool_indexes(
    code: &Code<'_>,
    instructions: &[Instruction],
) -> impl Iterator<Item = u16> {
    instructions
        .iter()
        .filter_map(|instruction| code.constant(instruction))
}

impl Operation for ReferenceCount {
    type Tally = References;

    #[inline]
    fn visit_method(
        &self,
        references: &mut References,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        let mut count = 0;
        for index in pool_indexes(&method.code, method.instructions()?) {
            let tag = method.class.file.pool().tag(index)?;
            references.by_tag[tag as usize] += 1;
            count += 1;
        }
        if count >= references.fewest_for_top() {
            let item = MethodRow::new(method);
            references.offer_for_top([Counted { item, count }]);
        }
        Ok(())
    }

    fn merge(&self, into: &mut References, from: References) {
        add_each(&mut into.by_tag, &from.by_tag);
        into.offer_for_top(from.top_methods);
    }
}

impl References {
    #[inline]
    fn fewest_for_top(&self) -> u64 {
        self.top_methods
            .get(TOP_METHODS - 1)
            .map_or(1, |last| last.count)
    }

    fn offer_for_top(&mut self, candidates: impl IntoIterator<Item = Counted<MethodRow>>) {
        self.top_methods.extend(candidates);
        self.top_methods.sort_by(Counted::most_frequent_first);
        self.top_methods.truncate(TOP_METHODS);
    }

    pub(crate) fn total(&self) -> u64 {
        self.by_tag.iter().sum()
    }

    /// The types of constant that are referred to, most frequent first.
    pub(crate) fn by_type(&self) -> Vec<Counted<Tag>> {
        let mut rows = Vec::new();
        for (byte, count) in (0..).zip(self.by_tag) {
            if count > 0
                && let Some(item) = Tag::from_byte(byte)
            {
                rows.push(Counted { item, count });
            }
        }
        rows.sort_by(Counted::most_frequent_first);
        rows
    }
}
