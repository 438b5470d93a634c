//! A row for each method of a chosen size.

use std::cmp::Ordering;

use super::selection::Selection;
use crate::class;
use crate::scan::{Initializers, MakeRow, Method, MethodRow, Operation, Plain, append};

/// Dropping rows from a list shorter than twice this is not worth the time.
const FEW_ROWS: usize = 1024;

/// Gathers a row for each selected method, in no order.
#[derive(Debug, Clone)]
pub struct FreqInline<K = Plain> {
    /// Which methods to gather.
    pub selection: Selection,
    /// If only this many of the largest are needed, others may be dropped to save memory.
    pub top: Option<usize>,
    /// Makes the row of each.
    pub make_row: K,
}

impl FreqInline {
    /// Gathers every method of `limit` bytes or more, except static initializers. It decodes no instruction.
    pub fn new(limit: u32) -> Self {
        Self {
            selection: Selection {
                sizes: limit..=u32::MAX,
                initializers: Initializers::LeftOut,
            },
            top: None,
            make_row: Plain,
        }
    }
}

impl<K: MakeRow> Operation for FreqInline<K> {
    type Tally = Vec<K::Row>;

    #[inline]
    fn visit_method(
        &self,
        rows: &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        if !self.selection.lists(method) || self.top == Some(0) {
            return Ok(());
        }
        let row = self.make_row.make_row(method);
        let fault = self.make_row.fault(&row);
        rows.push(row);
        fault?;
        if let Some(top) = self.top
            && rows.len() / 2 > top.max(FEW_ROWS)
        {
            rows.select_nth_unstable_by(top, |a, b| largest_first(a.as_ref(), b.as_ref()));
            // The one row too many shows that there were more.
            rows.truncate(top + 1);
        }
        Ok(())
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        append(into, from);
    }
}

/// The order of methods in a report. It is total.
#[inline]
pub(crate) fn largest_first(a: &MethodRow, b: &MethodRow) -> Ordering {
    b.size().cmp(&a.size()).then_with(|| a.cmp(b))
}
