//! The first table as CSV. Text is always quoted, and numbers never.

use std::io::{self, Write};

use super::rows::write_rows;
use super::style::Style;
use crate::report::text::{could_be_formula, printable};
use crate::report::{Cell, Report};

pub(super) fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let Some(table) = report.tables.first() else {
        return Ok(());
    };
    let columns = table.columns();
    if style.header {
        let mut records = Records::new(&mut *out, style);
        records.write(columns.iter().map(|column| column.name.into()))?;
        records.writer.flush()?;
    }
    write_rows(table.rows(), out, |rows, buffer| {
        let mut records = Records::new(buffer, style);
        for row in rows {
            records.write(columns.iter().map(|column| match column.cell(row) {
                Cell::Empty if column.kind.is_text() => "".into(),
                cell => cell,
            }))?;
        }
        records.writer.flush()
    })
}

struct Records<W: Write> {
    writer: csv::Writer<W>,
    field: Vec<u8>,
    on_terminal: bool,
}

impl<W: Write> Records<W> {
    fn new(out: W, style: &Style) -> Self {
        // The crate would quote by content, and leave a method named `NaN` bare. Types decide here.
        let writer = csv::WriterBuilder::new()
            .delimiter(style.delimiter)
            .quote_style(csv::QuoteStyle::Never)
            .from_writer(out);
        Self {
            writer,
            field: Vec::new(),
            on_terminal: style.terminal_width.is_some(),
        }
    }

    fn write<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>>) -> io::Result<()> {
        for cell in cells {
            self.field.clear();
            match cell {
                Cell::Empty => {}
                Cell::Text(text) if self.on_terminal => quote(&printable(&text), &mut self.field),
                Cell::Text(text) => quote(&text, &mut self.field),
                Cell::Integer(number) => {
                    let mut digits = itoa::Buffer::new();
                    self.field
                        .extend_from_slice(digits.format(number).as_bytes());
                }
                Cell::Decimal(number) => write!(self.field, "{number}")?,
            }
            self.writer.write_field(&self.field)?;
        }
        Ok(self.writer.write_record(None::<&[u8]>)?)
    }
}

fn quote(text: &str, field: &mut Vec<u8>) {
    field.push(b'"');
    if could_be_formula(text) {
        field.push(b'\'');
    }
    match memchr::memchr(b'"', text.as_bytes()) {
        None => field.extend_from_slice(text.as_bytes()),
        Some(_) => field.extend_from_slice(text.replace('"', "\"\"").as_bytes()),
    }
    field.push(b'"');
}
