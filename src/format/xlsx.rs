//! An Excel workbook with a sheet for each table.

use std::borrow::Cow;
use std::io::{self, Cursor, Seek, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rust_xlsxwriter::{
    ChartAxisCrossing, ChartLegendPosition, ChartSolidFill, ChartType, DocProperties,
    ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use crate::report::text::printable;
use crate::report::{Cell, Chart, Column, Histogram, Kind, Report, Table};

/// Excel's limit, less the header.
const SHEET_ROWS: usize = (1 << 20) - 1;

/// Excel's limit, in UTF-16 units.
const CELL_LENGTH: usize = 32_767;
const CUT_MARK: &str = "… [cut]";

const WIDEST_COLUMN: usize = 70;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<Vec<String>> {
    let file = SharedBytes::default();
    let warnings = fill(report, SHEET_ROWS, file.clone()).map_err(io::Error::other)?;
    out.write_all(file.cursor().get_ref())?;
    Ok(warnings)
}

/// Streaming keeps only compressed rows in memory. The crate has to own what it streams to, and prints if a write fails.
#[derive(Clone, Default)]
struct SharedBytes(Arc<Mutex<Cursor<Vec<u8>>>>);

impl SharedBytes {
    fn cursor(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for SharedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cursor().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for SharedBytes {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.cursor().seek(position)
    }
}

fn fill(report: &Report, sheet_rows: usize, file: SharedBytes) -> Result<Vec<String>, XlsxError> {
    let mut workbook = Workbook::new();
    // A fixed date, so that the same input gives the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(
        &DocProperties::new()
            .set_title(&report.title)
            .set_subject(printable(&report.subject))
            .set_creation_datetime(&created),
    );
    workbook
        .set_zip_compression_level(2)
        .save_to_writer_start(file)?;

    let mut warnings = Vec::new();
    for table in &report.tables {
        let mut cut_cells = 0;
        for (part, first) in (0..table.rows().max(1)).step_by(sheet_rows).enumerate() {
            let sheet = workbook.add_worksheet_with_streaming()?;
            sheet.set_name(if part == 0 {
                table.name().to_owned()
            } else {
                format!("{} {}", table.name(), part + 1)
            })?;
            cut_cells += fill_sheet(sheet, table, first..table.rows().min(first + sheet_rows))?;
        }
        if cut_cells > 0 {
            warnings.push(format!(
                "cells cut to Excel's {CELL_LENGTH} characters in the sheet '{}': {cut_cells}; CSV and JSON keep them whole",
                table.name()
            ));
        }
    }
    if let Some(Chart::Histogram(histogram)) = report
        .charts
        .iter()
        .find(|chart| matches!(chart, Chart::Histogram(_)))
    {
        draw(workbook.add_worksheet(), histogram, report)?;
    }
    workbook.save_to_writer_finish()?;
    Ok(warnings)
}

/// Returns how many cells had to be cut.
fn fill_sheet(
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
                Cell::Text(text) => sheet.write_string(y, x, within_limit(text, &mut cut_cells)),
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

fn header_format() -> Format {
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

fn within_limit<'a>(text: Cow<'a, str>, cut_cells: &mut usize) -> Cow<'a, str> {
    if text.len() <= CELL_LENGTH || text.encode_utf16().count() <= CELL_LENGTH {
        return text;
    }
    *cut_cells += 1;
    let mut length = CUT_MARK.chars().count();
    let kept = text.chars().take_while(|character| {
        length += character.len_utf16();
        length <= CELL_LENGTH
    });
    kept.chain(CUT_MARK.chars()).collect()
}

/// One series for each stretch between marks, so that the legend names the limits.
fn draw(sheet: &mut Worksheet, histogram: &Histogram, report: &Report) -> Result<(), XlsxError> {
    const NAME: &str = "chart";
    const COLORS: [u32; 4] = [0x9A_A7B8, 0x4C_86C6, 0xE0_8A1E, 0xC9_3C3C];
    let Histogram {
        title,
        unit,
        marks,
        bins,
        ..
    } = histogram;
    let within = marks
        .iter()
        .map(|(mark, label)| format!("up to {mark} ({label} limit)"));
    let stretches = within.chain(marks.last().map(|(mark, _)| format!("over {mark}")));

    sheet
        .set_name(NAME)?
        .set_column_width(0, 14)?
        .write_string_with_format(0, 0, *unit, &header_format())?;
    let mut chart = rust_xlsxwriter::Chart::new(ChartType::Column);
    for ((x, name), color) in (1..).zip(stretches).zip(COLORS.iter().cycle()) {
        sheet
            .set_column_width(x, name.len() as f64)?
            .write_string_with_format(0, x, name, &header_format())?;
        let last = bins.len() as u32;
        let series = chart
            .add_series()
            .set_name((NAME, 0, x))
            .set_categories((NAME, 1, 0, last, 0));
        series
            .set_values((NAME, 1, x, last, x))
            .set_gap(15)
            .set_overlap(100);
        series.set_format(ChartSolidFill::new().set_color(*color));
    }
    for (y, bin) in (1..).zip(bins) {
        let range = if bin.low == bin.high {
            bin.low.to_string()
        } else {
            format!("{}–{}", bin.low, bin.high)
        };
        sheet.write_string(y, 0, range)?;
        // A logarithmic axis has no place for zero.
        if bin.count > 0 {
            let stretch = marks.iter().filter(|&&(mark, _)| mark < bin.low).count();
            sheet.write_number(y, 1 + stretch as u16, bin.count as f64)?;
        }
    }
    chart.title().set_name(title);
    chart.x_axis().set_name(*unit);
    chart
        .y_axis()
        .set_name("count")
        .set_log_base(10)
        .set_num_format("[<1]\"\";#,##0");
    // Starting below 1 gives a single method a bar.
    chart
        .y_axis()
        .set_min(0.1)
        .set_major_unit(10)
        .set_crossing(ChartAxisCrossing::AxisValue(0.1));
    chart.legend().set_position(ChartLegendPosition::Bottom);

    let x = marks.len() as u16 + 3;
    sheet.write_string_with_format(0, x, &report.title, &Format::new().set_bold())?;
    let meanings = report
        .terms
        .iter()
        .map(|(term, meaning)| format!("{term}: {meaning}"));
    let notes: Vec<_> = [report.subject.clone(), report.summary()]
        .into_iter()
        .chain(meanings)
        .collect();
    for (y, note) in (1..).zip(&notes) {
        sheet.write_string(y, x, within_limit(note.into(), &mut 0))?;
    }
    sheet.insert_chart(
        notes.len() as u32 + 2,
        x,
        chart.set_width(960).set_height(480),
    )?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use calamine::{Reader, Xlsx};

    use super::*;

    #[test]
    fn a_long_table_goes_on_in_further_sheets() {
        let report = Report::new(
            "",
            [Table::of("rows", (0..7u32).collect::<Vec<_>>())
                .integer("n", |n| *n)
                .build()],
        );
        let file = SharedBytes::default();
        fill(&report, 3, file.clone()).unwrap();
        let sheets = Xlsx::new(file.cursor().clone())
            .unwrap()
            .worksheets()
            .into_iter()
            .map(|(name, cells)| {
                format!(
                    "{name}: {}",
                    cells
                        .rows()
                        .map(|row| row[0].to_string())
                        .collect::<String>()
                )
            });
        assert_eq!(
            sheets.collect::<Vec<_>>(),
            ["rows: n012", "rows 2: n345", "rows 3: n6"]
        );
    }
}
