//! An Excel workbook with a sheet for each table.

mod chart;
mod sheet;

use std::io::{self, Cursor, Seek, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};

use self::sheet::{CELL_LENGTH, fill_sheet};
use crate::report::text::printable;
use crate::report::{Chart, Report};

/// Excel's limit, less the header.
const SHEET_ROWS: usize = (1 << 20) - 1;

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
            let name = match part {
                0 => table.name().to_owned(),
                _ => format!("{} {}", table.name(), part + 1),
            };
            sheet.set_name(name)?;
            let end = table.rows().min(first + sheet_rows);
            cut_cells += fill_sheet(sheet, table, first..end)?;
        }
        if cut_cells > 0 {
            warnings.push(format!(
                "cells cut to Excel's {CELL_LENGTH} characters in the sheet '{}': {cut_cells}; CSV and JSON keep them whole",
                table.name()
            ));
        }
    }
    let histogram = report.charts.iter().find_map(|chart| match chart {
        Chart::Histogram(histogram) => Some(histogram),
        Chart::Treemap(_) => None,
    });
    if let Some(histogram) = histogram {
        chart::draw(workbook.add_worksheet(), histogram, report)?;
    }
    workbook.save_to_writer_finish()?;
    Ok(warnings)
}

#[cfg(test)]
mod tests {
    use calamine::{Reader, Xlsx};

    use super::*;
    use crate::report::Table;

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
