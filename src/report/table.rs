//! Tables, and the builder that gives them columns.

use std::sync::Arc;

use super::cell::Cell;
use super::column::{Column, Kind, Priority, Role};
use super::names::{self, UnknownName};

/// Rows in their final order, seen through typed columns.
#[derive(Clone)]
pub struct Table {
    name: &'static str,
    rows: usize,
    columns: Vec<Column>,
    lists_problems: bool,
}

impl Table {
    /// Starts a table over `rows`. Each column is a function of a row.
    pub fn of<R>(name: &'static str, rows: impl Into<Arc<Vec<R>>>) -> TableBuilder<R> {
        let rows = rows.into();
        TableBuilder {
            table: Self {
                name,
                rows: rows.len(),
                columns: Vec::new(),
                lists_problems: false,
            },
            rows,
        }
    }

    /// The name in every format.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column of this name.
    pub fn column(&self, name: &str) -> Result<&Column, UnknownName> {
        let known = self.columns.iter().map(|column| column.name).collect();
        let position = names::position("column", name, known)?;
        Ok(&self.columns[position])
    }

    /// The first column with this role.
    pub fn column_for(&self, role: Role) -> Option<&Column> {
        self.columns.iter().find(|column| column.role == Some(role))
    }

    /// Whether each row is something that could not be read.
    pub fn lists_problems(&self) -> bool {
        self.lists_problems
    }

    /// Keeps the first `rows` rows.
    pub fn truncate(&mut self, rows: usize) {
        self.rows = self.rows.min(rows);
    }

    /// Keeps these columns, in this order. All of them are essential afterwards.
    pub fn keep_columns(&mut self, names: &[impl AsRef<str>]) -> Result<(), UnknownName> {
        let mut kept: Vec<Column> = Vec::new();
        for name in names {
            let column = self.column(name.as_ref())?;
            if kept.iter().all(|other| other.name != column.name) {
                let mut column = column.clone();
                column.priority = Priority::Essential;
                kept.push(column);
            }
        }
        self.columns = kept;
        Ok(())
    }
}

/// Adds columns to a table of `R`.
pub struct TableBuilder<R> {
    table: Table,
    rows: Arc<Vec<R>>,
}

impl<R: Send + Sync + 'static> TableBuilder<R> {
    fn column(
        mut self,
        name: &'static str,
        kind: Kind,
        read: impl Fn(&R) -> Cell<'_> + Send + Sync + 'static,
    ) -> Self {
        let column = Column::new(name, kind, Arc::clone(&self.rows), read);
        self.table.columns.push(column);
        self
    }

    /// Adds a column of text.
    pub fn text(
        self,
        name: &'static str,
        read: impl Fn(&R) -> Cell<'_> + Send + Sync + 'static,
    ) -> Self {
        self.column(name, Kind::Text, read)
    }

    /// Adds a column of paths or qualified names.
    pub fn path(
        self,
        name: &'static str,
        read: impl Fn(&R) -> Cell<'_> + Send + Sync + 'static,
    ) -> Self {
        self.column(name, Kind::Path, read)
    }

    /// Adds a column of sentences.
    pub fn sentence(
        self,
        name: &'static str,
        read: impl Fn(&R) -> Cell<'_> + Send + Sync + 'static,
    ) -> Self {
        self.column(name, Kind::Sentence, read)
    }

    /// Adds a column of whole numbers.
    pub fn integer<N: Into<Cell<'static>>>(
        self,
        name: &'static str,
        read: impl Fn(&R) -> N + Send + Sync + 'static,
    ) -> Self {
        self.column(name, Kind::Integer, move |row| read(row).into())
    }

    /// Adds a column of numbers with a fraction.
    pub fn decimal<N: Into<Option<f64>>>(
        self,
        name: &'static str,
        read: impl Fn(&R) -> N + Send + Sync + 'static,
    ) -> Self {
        self.column(name, Kind::Decimal, move |row| {
            let number: Option<f64> = read(row).into();
            Cell::from(number)
        })
    }

    /// Adds a column that gives a part as a share of `whole`. It is empty if `whole` is zero.
    pub fn percent<N: Into<Option<u64>>>(
        self,
        name: &'static str,
        whole: u64,
        part: impl Fn(&R) -> N + Send + Sync + 'static,
    ) -> Self {
        self.ratio_percent(name, move |row| part(row).into().map(|part| (part, whole)))
    }

    /// Adds a column of shares, each from a part and its own whole.
    pub fn ratio_percent(
        self,
        name: &'static str,
        read: impl Fn(&R) -> Option<(u64, u64)> + Send + Sync + 'static,
    ) -> Self {
        self.column(name, Kind::Percent, move |row| {
            read(row)
                .map(|(part, whole)| 100.0 * part as f64 / whole as f64)
                .into()
        })
    }

    /// Says what the last column means, for the formats that treat such a column specially.
    pub fn role(mut self, role: Role) -> Self {
        if let Some(column) = self.table.columns.last_mut() {
            column.role = Some(role);
        }
        self
    }

    /// Lets a narrow display leave out the last column.
    pub fn priority(mut self, priority: Priority) -> Self {
        if let Some(column) = self.table.columns.last_mut() {
            column.priority = priority;
        }
        self
    }

    /// Says that each row is something that could not be read.
    pub fn lists_problems(mut self) -> Self {
        self.table.lists_problems = true;
        self
    }

    /// Asks for bars for the last column.
    pub fn bars(mut self) -> Self {
        if let Some(column) = self.table.columns.last_mut() {
            column.has_bars = true;
        }
        self
    }

    /// The finished table.
    pub fn build(self) -> Table {
        self.table
    }
}
