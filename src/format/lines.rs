//! The first column as it is, for a command that lays out its own lines.

use std::io::{self, Write};

use super::rows::write_rows;
use super::style::Style;
use crate::report::{Cell, Report};

pub(super) fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let Some(table) = report.tables.first() else {
        return Ok(());
    };
    let Some(column) = table.columns().first() else {
        return Ok(());
    };
    let on_terminal = style.terminal_width.is_some();
    write_rows(table.rows(), out, |rows, buffer| {
        for row in rows {
            match column.cell(row) {
                Cell::Text(line) if !on_terminal => writeln!(buffer, "{line}")?,
                _ => writeln!(buffer, "{}", column.shown(row))?,
            }
        }
        Ok(())
    })
}
