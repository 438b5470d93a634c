//! Writers for a [`Report`]. They see the kinds and roles of columns, never an operation.

mod csv;
mod html;
mod json;
mod lines;
mod markdown;
mod rows;
mod sarif;
mod style;
mod terminal;
mod xlsx;

use std::io::{self, Write};

pub use style::Style;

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
        let mut warnings = Vec::new();
        match self {
            Self::Csv => csv::write(report, style, out)?,
            Self::Json => json::write(report, out)?,
            Self::Table => terminal::write(report, style, out)?,
            Self::Lines => lines::write(report, style, out)?,
            Self::Html => html::write(report, out)?,
            Self::Xlsx => warnings = xlsx::write(report, out)?,
            Self::Sarif => warnings = sarif::write(report, style, out)?,
            Self::Markdown => warnings = markdown::write(report, out)?,
        }
        Ok(warnings)
    }
}
