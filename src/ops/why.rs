//! The main scan with each method's breakdown.

use super::{Keep, MethodRow};
use crate::advice::{Breakdown, Purpose};
use crate::class;
use crate::report::TableBuilder;
use crate::scan::Method;

/// Analyses each listed method against this limit.
pub(super) struct Why(pub u32);

pub(super) struct Row {
    pub method: MethodRow,
    breakdown: Option<Breakdown>,
    size_after: Option<u32>,
    fault: Option<class::Error>,
}

impl AsRef<MethodRow> for Row {
    fn as_ref(&self) -> &MethodRow {
        &self.method
    }
}

impl Keep for Why {
    type Row = Row;

    fn keep(&self, method: &Method<'_>) -> Row {
        let analysis = method.instructions().and_then(|instructions| {
            crate::advice::Analysis::new(&method.member, method.code, instructions)
        });
        let analysed = analysis.as_ref().ok();
        Row {
            method: MethodRow::new(method),
            breakdown: analysed.and_then(|analysis| analysis.breakdown()),
            size_after: analysed.and_then(|analysis| analysis.size_after(self.0)),
            fault: analysis.err(),
        }
    }

    fn fault(&self, row: &Row) -> Result<(), class::Error> {
        row.fault.map_or(Ok(()), Err)
    }
}

pub(super) fn columns(table: TableBuilder<Row>) -> TableBuilder<Row> {
    const NAMES: [&str; 7] = [
        "assert",
        "throw_path",
        "handler",
        "logging",
        "switch_table",
        "inlined",
        "other",
    ];
    let purposes = NAMES.into_iter().zip(Purpose::ALL);
    let table = purposes.fold(table, |table, (name, purpose)| {
        table
            .integer(name, move |row| {
                row.breakdown.map(|breakdown| breakdown.of(purpose))
            })
            .detail(2)
    });
    table.integer("size_after", |row| row.size_after)
}
