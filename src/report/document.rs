//! All that a command has to show: its tables, and the words and pictures around them.

use super::chart::Chart;
use super::names::{self, UnknownName};
use super::table::Table;
use super::text::{agreeing, grouped};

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
    /// The same as lines of text, which an aligned table shows in their place.
    pub digest: Vec<DigestLine>,
    /// Whether each row of the first table fails a build.
    pub is_gate: bool,
    /// Pictures, for the formats that can draw.
    pub charts: Vec<Chart>,
    /// The words of a column of verdicts, in rising order of concern.
    pub terms: Vec<Term>,
    /// What to do next. Backticks mark code.
    pub advice: &'static str,
}

/// A line of a digest, by what becomes of it in a narrow window.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DigestLine {
    /// It is wrapped, and keeps its indent.
    Prose(String),
    /// It is cut, to stay aligned with the lines around it.
    Code(String),
    /// It is left whole, to be clicked or copied.
    Link(String),
}

impl From<String> for DigestLine {
    fn from(text: String) -> Self {
        Self::Prose(text)
    }
}

impl DigestLine {
    /// All of its text.
    pub fn text(&self) -> &str {
        let (Self::Prose(text) | Self::Code(text) | Self::Link(text)) = self;
        text
    }
}

/// A word that a reader may not know.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Term {
    /// The word, as cells have it.
    pub word: &'static str,
    /// A sentence or two.
    pub meaning: String,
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
        let mut parts = Vec::new();
        for (count, label) in &self.headline {
            parts.push(format!("{} {}", grouped(*count), agreeing(*count, label)));
        }
        parts.join("; ")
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
        let known = self.tables.iter().map(Table::name).collect();
        let position = names::position("table", name, known)?;
        self.tables = vec![self.tables.swap_remove(position)];
        Ok(())
    }
}
