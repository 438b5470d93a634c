//! The main scan with each method's breakdown.

use super::{Keep, MethodRow};
use crate::class;
use crate::flow::{Breakdown, Purpose};
use crate::report::TableBuilder;
use crate::scan::Method;

/// Analyses each listed method against this limit.
pub(super) struct Why(pub u32);

pub(super) struct Row {
    pub method: MethodRow,
    breakdown: Breakdown,
    size_after: u32,
}

impl AsRef<MethodRow> for Row {
    fn as_ref(&self) -> &MethodRow {
        &self.method
    }
}

impl Keep for Why {
    type Row = Row;

    fn keep(&self, method: &Method<'_>) -> Result<Row, class::Error> {
        let analysis = method.analysis()?;
        Ok(Row {
            method: MethodRow::new(method),
            breakdown: analysis.breakdown(),
            size_after: analysis.size_after(self.0)?,
        })
    }
}

pub(super) fn columns(table: TableBuilder<Row>) -> TableBuilder<Row> {
    const NAMES: [&str; 7] = ["assert", "throw_path", "handler", "logging", "switch_table", "inlined", "other"];
    let purposes = NAMES.into_iter().zip(Purpose::ALL);
    let table = purposes
        .fold(table, |table, (name, purpose)| table.integer(name, move |row| row.breakdown.of(purpose)).detail(2));
    table.integer("size_after", |row| row.size_after)
}
