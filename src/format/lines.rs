//! The first column as it is, for a command that lays out its own lines.

use std::io::{self, Write};

use super::{Style, write_rows};
use crate::report::{Cell, Report};

pub(super) fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let Some((table, column)) = report
        .tables
        .first()
        .and_then(|table| Some((table, table.columns().first()?)))
    else {
        return Ok(());
    };
    write_rows(table.rows(), out, |mut rows, buffer| {
        rows.try_for_each(|row| match column.cell(row) {
            Cell::Text(line) if style.terminal_width.is_none() => writeln!(buffer, "{line}"),
            _ => writeln!(buffer, "{}", column.shown(row)),
        })
    })
}
