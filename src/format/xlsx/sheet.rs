//! The rows of a table as a sheet.

use std::borrow::Cow;
use std::ops::Range;

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use crate::report::{Cell, Column, Kind, Table};

/// Excel's limit, in UTF-16 units.
pub(super) const CELL_LENGTH: usize = 32_767;
const CUT_MARK: &str = "… [cut]";

const WIDEST_COLUMN: usize = 70;

/// Returns how many cells had to be cut.
pub(super) fn fill_sheet(
    sheet: &mut Worksheet,
    table: &Table,
    rows: Range<usize>,
) -> Result<usize, XlsxError> {
    let columns = || (0..).zip(table.columns());
    sheet.set_freeze_panes(1, 0)?;
    sheet.autofilter(
        0,
        0,
        rows.len() as u32,
        table.columns().len().saturating_sub(1) as u16,
    )?;
    for (x, column) in columns() {
        sheet.set_column_width(x, width(column, rows.clone()) as f64)?;
        sheet.set_column_format(x, &number_format(column.kind))?;
    }
    for (x, column) in columns() {
        sheet.write_string_with_format(0, x, column.name, &header_format())?;
    }
    let mut cut_cells = 0;
    for (y, row) in (1..).zip(rows) {
        for (x, column) in columns() {
            match column.cell(row) {
                Cell::Empty => continue,
                Cell::Text(text) if is_too_long(&text) => {
                    cut_cells += 1;
                    sheet.write_string(y, x, within_limit(&text))
                }
                Cell::Text(text) => sheet.write_string(y, x, text),
                Cell::Integer(number) => sheet.write_number(y, x, number as f64),
                Cell::Decimal(number) if column.kind == Kind::Percent => {
                    sheet.write_number(y, x, number / 100.0)
                }
                Cell::Decimal(number) => sheet.write_number(y, x, number),
            }?;
        }
    }
    Ok(cut_cells)
}

pub(super) fn header_format() -> Format {
    Format::new()
        .set_bold()
        .set_background_color(0xE8_ECF2)
        .set_border_bottom(FormatBorder::Thin)
        .set_align(FormatAlign::Left)
}

fn number_format(kind: Kind) -> Format {
    Format::new().set_num_format(match kind {
        Kind::Text | Kind::Path | Kind::Sentence => "@",
        Kind::Integer => "0",
        Kind::Decimal => "0.0##",
        Kind::Percent => "0.0%",
    })
}

fn width(column: &Column, rows: Range<usize>) -> usize {
    const FILTER_BUTTON: usize = 3;
    let mut widest = column.name.len() + FILTER_BUTTON;
    for row in rows {
        widest = widest.max(column.shown(row).width());
        if widest >= WIDEST_COLUMN {
            return WIDEST_COLUMN;
        }
    }
    widest + 2
}

fn is_too_long(text: &str) -> bool {
    text.len() > CELL_LENGTH && text.encode_utf16().count() > CELL_LENGTH
}

/// As much of `text` as a cell holds, with a mark if that is not all.
pub(super) fn within_limit(text: &str) -> Cow<'_, str> {
    if !is_too_long(text) {
        return text.into();
    }
    let mut kept = String::new();
    let mut length = CUT_MARK.encode_utf16().count();
    for character in text.chars() {
        length += character.len_utf16();
        if length > CELL_LENGTH {
            break;
        }
        kept.push(character);
    }
    (kept + CUT_MARK).into()
}
