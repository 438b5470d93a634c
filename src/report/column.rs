//! Columns, and what a format may know of them: their kind, their role and their priority.

use std::sync::Arc;

use super::cell::Cell;
use super::text::printable;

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

/// What a column says about its row. Formats find columns by this, so a column can have any name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The dotted name of the class.
    Class,
    /// The name of the method.
    Method,
    /// The descriptor of the method.
    Descriptor,
    /// The name of the source file and perhaps a line, as in `Parser.java:12`.
    SourcePosition,
    /// The path of the source file on disk.
    File,
    /// The archive or the folder that holds the class.
    Jar,
    /// What HotSpot does with the method.
    Verdict,
    /// How the method differs between two builds.
    Change,
    /// The whole row as a sentence.
    Message,
    /// What to do about it.
    Suggestion,
}

/// How much a column is needed. A narrow display leaves out the lowest first, and of equals the rightmost.
///
/// The HTML page starts with the columns down to [`Self::High`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)] // The names say it.
pub enum Priority {
    /// Never left out.
    Essential,
    Highest,
    VeryHigh,
    High,
    Medium,
    Low,
    VeryLow,
    Lowest,
    /// Only repeats what other columns say.
    Redundant,
}

impl Priority {
    /// The number of steps below [`Self::Essential`].
    pub fn rank(self) -> u8 {
        self as u8
    }
}

/// A named, typed view of one field of a table's rows.
#[derive(Clone)]
pub struct Column {
    /// The name in every format.
    pub name: &'static str,
    /// What it holds.
    pub kind: Kind,
    /// What it says about its row, if a format needs to know.
    pub role: Option<Role>,
    /// How much it is needed.
    pub priority: Priority,
    /// Whether a terminal draws its numbers as bars too.
    pub has_bars: bool,
    cells: Arc<dyn Cells>,
}

impl Column {
    pub(super) fn new<R: Send + Sync + 'static>(
        name: &'static str,
        kind: Kind,
        rows: Arc<Vec<R>>,
        read: impl Fn(&R) -> Cell<'_> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            kind,
            role: None,
            priority: Priority::Essential,
            has_bars: false,
            cells: Arc::new(Field { rows, read }),
        }
    }

    /// Whether every display shows it.
    pub fn is_essential(&self) -> bool {
        self.priority == Priority::Essential
    }

    /// The cell in `row`; empty past the end.
    pub fn cell(&self, row: usize) -> Cell<'_> {
        self.cells.get(row)
    }

    /// The cell in `row` as people read it, with no unprintable character.
    pub fn shown(&self, row: usize) -> String {
        match self.cell(row) {
            Cell::Empty => String::new(),
            Cell::Text(text) => printable(&text).into_owned(),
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
