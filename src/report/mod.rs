//! Results as named tables of typed columns. Operations build them, and formats write them.

mod table;
pub mod text;

pub use table::{Cell, Column, Kind, Table, TableBuilder};

/// The result of a command.
#[derive(Default)]
pub struct Report {
    /// The tables, most important first.
    pub tables: Vec<Table>,
    /// The few counts that sum it up, each with its label.
    pub headline: Vec<(u64, String)>,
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
fn position(what: &'static str, name: &str, known: Vec<&'static str>) -> Result<usize, UnknownName> {
    known.iter().position(|known| *known == name.trim()).ok_or_else(|| UnknownName {
        what,
        name: name.to_owned(),
        known,
    })
}

impl Report {
    /// A report of these tables.
    pub fn new(tables: impl IntoIterator<Item = Table>) -> Self {
        Self { tables: tables.into_iter().collect(), ..Self::default() }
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
