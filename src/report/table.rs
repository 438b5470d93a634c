use std::borrow::Cow;
use std::sync::Arc;

use super::UnknownName;

/// One value in a table.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell<'a> {
    /// Unknown or not applicable, which is not the same as zero.
    Empty,
    /// Text, exactly as found. Formats escape it.
    Text(Cow<'a, str>),
    /// A whole number.
    Integer(i64),
    /// A finite number with a fraction.
    Decimal(f64),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a String> for Cell<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<Cow<'a, str>> for Cell<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        Self::Text(text)
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell<'_> {
    /// Rounds to three places. A division by zero gives an empty cell.
    fn from(number: f64) -> Self {
        if number.is_finite() {
            Self::Decimal((number * 1e3).round() / 1e3)
        } else {
            Self::Empty
        }
    }
}

macro_rules! integer_cells {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Cell<'_> {
            fn from(number: $integer) -> Self {
                Self::Integer(i128::min(number as i128, i64::MAX.into()) as i64)
            }
        }
    )*};
}

integer_cells!(u8, u16, u32, u64, usize, i64);

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Text.
    Text,
    /// A path or a qualified name: text whose end says the most.
    Path,
    /// Our own words, which may wrap.
    Sentence,
    /// Whole numbers.
    Integer,
    /// Numbers with a fraction.
    Decimal,
    /// Shares from 0 to 100.
    Percent,
}

impl Kind {
    /// Whether cells of this kind are text.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Path | Self::Sentence)
    }
}

/// A named, typed view of one field of a table's rows.
#[derive(Clone)]
pub struct Column {
    /// The name in every format.
    pub name: &'static str,
    /// What it holds.
    pub kind: Kind,
    /// A narrow display leaves out the columns with the highest values first, and never those with 0.
    pub detail: u8,
    /// Whether a terminal draws its numbers as bars too.
    pub has_bars: bool,
    cells: Arc<dyn Cells>,
}

impl Column {
    /// The cell in `row`; empty past the end.
    pub fn cell(&self, row: usize) -> Cell<'_> {
        self.cells.get(row)
    }

    /// The cell in `row` as people read it, with no unprintable character.
    pub fn shown(&self, row: usize) -> String {
        match self.cell(row) {
            Cell::Empty => String::new(),
            Cell::Text(text) => super::text::printable(&text).into_owned(),
            Cell::Integer(number) => number.to_string(),
            Cell::Decimal(number) if self.kind == Kind::Percent => format!("{number:.1}%"),
            Cell::Decimal(number) => format!("{number:.1}"),
        }
    }
}

trait Cells: Send + Sync {
    fn get(&self, row: usize) -> Cell<'_>;
}

/// Cells are made as they are written, so a table costs no more memory than its rows.
struct Field<R, F> {
    rows: Arc<Vec<R>>,
    read: F,
}

impl<R: Send + Sync, F: Fn(&R) -> Cell<'_> + Send + Sync> Cells for Field<R, F> {
    fn get(&self, row: usize) -> Cell<'_> {
        self.rows.get(row).map_or(Cell::Empty, &self.read)
    }
}

/// Rows in their final order, seen through typed columns.
#[derive(Clone)]
pub struct Table {
    name: &'static str,
    rows: usize,
    columns: Vec<Column>,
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
        Ok(&self.columns[super::position(
            "column",
            name,
            self.columns.iter().map(|column| column.name).collect(),
        )?])
    }

    /// Keeps the first `rows` rows.
    pub fn truncate(&mut self, rows: usize) {
        self.rows = self.rows.min(rows);
    }

    /// Keeps these columns, in this order. None of them counts as a detail afterwards.
    pub fn keep_columns(&mut self, names: &[impl AsRef<str>]) -> Result<(), UnknownName> {
        let mut kept: Vec<Column> = Vec::new();
        for name in names {
            let column = self.column(name.as_ref())?;
            if kept.iter().all(|other| other.name != column.name) {
                kept.push(Column {
                    detail: 0,
                    ..column.clone()
                });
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
        let cells = Arc::new(Field {
            rows: Arc::clone(&self.rows),
            read,
        });
        self.table.columns.push(Column {
            name,
            kind,
            detail: 0,
            has_bars: false,
            cells,
        });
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
        self.column(name, Kind::Decimal, move |row| read(row).into().into())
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

    /// Marks the last column as one that a narrow display may leave out; see [`Column::detail`].
    pub fn detail(mut self, level: u8) -> Self {
        if let Some(column) = self.table.columns.last_mut() {
            column.detail = level;
        }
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
