//! Every table as JSON, and the JSON values that other formats embed.

use std::io::{self, Write};

use serde_json::ser::{Formatter, Serializer};

use super::rows::write_rows;
use crate::report::text::is_unprintable;
use crate::report::{Cell, Report, Table};

/// One object with an array for each table, and a row on each line.
pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{")?;
    for (position, table) in report.tables.iter().enumerate() {
        if position > 0 {
            out.write_all(b",")?;
        }
        write!(out, "\n\"{}\": [", table.name())?;
        write_rows(table.rows(), out, |rows, buffer| {
            for row in rows {
                write_row(table, row, buffer)?;
            }
            Ok(())
        })?;
        out.write_all(if table.rows() > 0 { b"\n]" } else { b"]" })?;
    }
    out.write_all(b"\n}\n")
}

fn write_row(table: &Table, row: usize, buffer: &mut Vec<u8>) -> io::Result<()> {
    buffer.extend_from_slice(if row > 0 { b",\n  {" } else { b"\n  {" });
    for (position, column) in table.columns().iter().enumerate() {
        buffer.extend_from_slice(if position > 0 { b", \"" } else { b"\"" });
        buffer.extend_from_slice(column.name.as_bytes());
        buffer.extend_from_slice(b"\": ");
        write_cell(&column.cell(row), buffer)?;
    }
    buffer.push(b'}');
    Ok(())
}

pub(super) fn write_cell(cell: &Cell<'_>, buffer: &mut Vec<u8>) -> io::Result<()> {
    match cell {
        Cell::Empty => write_value(&(), buffer),
        Cell::Text(text) => write_value(text, buffer),
        Cell::Integer(number) => write_value(number, buffer),
        Cell::Decimal(number) => write_value(number, buffer),
    }
}

pub(super) fn write_value(value: &impl serde::Serialize, buffer: &mut Vec<u8>) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(buffer, Printable))?)
}

/// JSON must escape only the C0 controls. A terminal obeys more, so those are escaped too.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let highest_byte = fragment.bytes().fold(0, u8::max);
        if highest_byte < 0x7F {
            return out.write_all(fragment.as_bytes());
        }
        for character in fragment.chars() {
            if is_unprintable(character) {
                write!(out, "\\u{:04x}", u32::from(character))?;
            } else {
                write!(out, "{character}")?;
            }
        }
        Ok(())
    }
}
