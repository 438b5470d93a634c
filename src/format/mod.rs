//! Writers for a [`Report`]. They see tables and column types, never an operation.

mod csv;
mod html;
mod json;
mod lines;
mod markdown;
mod sarif;
mod terminal;
mod xlsx;

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use crate::report::Report;

/// A way to write a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// The first table, for spreadsheets
    Csv,
    /// Every table, with exact names
    Json,
    /// The first table, aligned for reading
    Table,
    /// An Excel workbook with a sheet for each table
    Xlsx,
    /// One page with charts, and tables to sort and filter
    Html,
    /// Tables for a pull-request comment or a job summary
    #[value(alias = "md")]
    Markdown,
    /// The first table as SARIF 2.1.0, for code scanning
    Sarif,
    /// The first column as it is, for a command that lays out its own lines
    #[value(skip)]
    Lines,
}

/// Settings that some formats use.
#[derive(Debug, Clone)]
pub struct Style {
    /// Whether CSV and aligned tables start with the column names.
    pub header: bool,
    /// The ASCII character between CSV cells.
    pub delimiter: u8,
    /// The width of the terminal, if the output goes to one.
    pub terminal_width: Option<usize>,
    /// Whether an aligned table may use colour.
    pub color: bool,
    /// The cells that a SARIF message lists, if not the usual ones.
    pub message_columns: Vec<String>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            header: true,
            delimiter: b',',
            terminal_width: None,
            color: false,
            message_columns: Vec::new(),
        }
    }
}

impl Format {
    /// The format that a file name's extension stands for.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "csv" | "tsv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            "txt" => Some(Self::Table),
            "xlsx" => Some(Self::Xlsx),
            "html" | "htm" => Some(Self::Html),
            "md" | "markdown" => Some(Self::Markdown),
            "sarif" => Some(Self::Sarif),
            _ => None,
        }
    }

    /// Writes `report` to `out`, and returns a warning for anything that the format could not hold.
    pub fn write(
        self,
        report: &Report,
        style: &Style,
        out: &mut dyn Write,
    ) -> io::Result<Vec<String>> {
        match self {
            Self::Csv => csv::write(report, style, out),
            Self::Json => json::write(report, out),
            Self::Table => terminal::write(report, style, out),
            Self::Xlsx => return xlsx::write(report, out),
            Self::Lines => lines::write(report, style, out),
            Self::Sarif => return sarif::write(report, style, out),
            Self::Html => html::write(report, out),
            Self::Markdown => return markdown::write(report, out),
        }?;
        Ok(Vec::new())
    }
}

/// Renders runs of rows on all cores while the last ones are written, and holds only a few at a time.
fn write_rows(
    rows: usize,
    out: &mut dyn Write,
    render: impl Fn(Range<usize>, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    const RUN: usize = 512;
    let runs = rows
        .div_ceil(RUN)
        .clamp(1, 4 * rayon::current_num_threads());
    let (mut rendering, mut ready) = (vec![Vec::new(); runs], vec![Vec::new(); runs]);
    for first in (0..rows).step_by(RUN * runs) {
        let mut rendered = Ok(());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                rendered = rendering
                    .par_iter_mut()
                    .enumerate()
                    .try_for_each(|(run, buffer)| {
                        // A local copy: the buffers' lengths share cache lines, and every push would move one.
                        let mut bytes = std::mem::take(buffer);
                        bytes.clear();
                        let start = rows.min(first + run * RUN);
                        render(start..rows.min(start + RUN), &mut bytes).map(|()| *buffer = bytes)
                    });
            });
            ready.iter().try_for_each(|buffer| out.write_all(buffer))
        })?;
        rendered?;
        std::mem::swap(&mut rendering, &mut ready);
    }
    ready.iter().try_for_each(|buffer| out.write_all(buffer))
}
