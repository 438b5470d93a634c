//! Results as named tables of typed columns. Operations build them, and formats write them.

mod chart;
mod table;
pub mod text;

pub use chart::{Bin, Chart, Histogram, Treemap};
pub use table::{Cell, Column, Kind, Table, TableBuilder};

/// The result of a command.
#[derive(Default)]
pub struct Report {
    /// The tables, most important first.
    pub tables: Vec<Table>,
    /// The few counts that sum it up, each with its label.
    pub headline: Vec<(u64, String)>,
    /// The heading, in plain words.
    pub title: String,
    /// What was examined: the paths as they were given.
    pub subject: String,
    /// How many tables after the first are read together with it.
    pub companions: usize,
    /// The same as lines of text, which an aligned table shows in their place. Indents are kept in wrapping.
    pub digest: Vec<String>,
    /// Whether each row of the first table fails a build.
    pub is_gate: bool,
    /// Pictures, for the formats that can draw.
    pub charts: Vec<Chart>,
    /// The words of a `verdict` column with their meanings, in rising order of concern.
    pub terms: Vec<(&'static str, String)>,
    /// What to do next. Backticks mark code.
    pub advice: &'static str,
}

/// A table or a column was asked for that the report lacks.
#[derive(Debug, thiserror::Error)]
#[error("there is no {what} named '{name}'; choose from {}", known.join(", "))]
pub struct UnknownName {
    what: &'static str,
    name: String,
    known: Vec<&'static str>,
}

/// The position of `name` in `known`.
fn position(
    what: &'static str,
    name: &str,
    known: Vec<&'static str>,
) -> Result<usize, UnknownName> {
    known
        .iter()
        .position(|known| *known == name.trim())
        .ok_or_else(|| UnknownName {
            what,
            name: name.to_owned(),
            known,
        })
}

impl Report {
    /// A report of these tables.
    pub fn new(title: impl Into<String>, tables: impl IntoIterator<Item = Table>) -> Self {
        Self {
            title: title.into(),
            tables: tables.into_iter().collect(),
            ..Self::default()
        }
    }

    /// The headline on one line.
    pub fn summary(&self) -> String {
        let counts = self.headline.iter().map(|(count, label)| {
            format!(
                "{} {}",
                text::grouped(*count),
                text::agreeing(*count, label)
            )
        });
        counts.collect::<Vec<_>>().join("; ")
    }

    /// The first table with its companions, and the others.
    pub fn split_lead(&self) -> (&[Table], &[Table]) {
        self.tables
            .split_at(self.tables.len().min(1 + self.companions))
    }

    /// Adds a count to the headline.
    pub fn count(mut self, count: u64, label: impl Into<String>) -> Self {
        self.headline.push((count, label.into()));
        self
    }

    /// Drops every table but this one.
    pub fn keep_table(&mut self, name: &str) -> Result<(), UnknownName> {
        let position = position("table", name, self.tables.iter().map(Table::name).collect())?;
        self.tables = vec![self.tables.swap_remove(position)];
        Ok(())
    }
}
