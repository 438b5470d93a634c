//! An aligned table that fits the window.
//!
//! Every cell is measured first. If the table is too wide, blank columns go, then the others by priority,
//! until the rest would fit with its text still readable. Then the widest text is cut to one common
//! width. Paths lose their start, and other text its end.

use std::io::{self, Write};

use rayon::prelude::*;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::rows::write_rows;
use super::style::Style;
use crate::report::text::printable;
use crate::report::{Cell, Column, DigestLine, Kind, Report, Table};

const GAP: &str = "  ";
const BOLD: &str = "\x1b[1m";
const RESET: &str = "\x1b[0m";
const LONGEST_BAR: usize = 60;

/// Columns are dropped before any text is cut shorter than this.
const READABLE_WIDTH: usize = 20;

/// Text is never cut shorter than this; a window that is too narrow for it wraps.
const SHORTEST_WIDTH: usize = 6;

/// With no window, longer text pushes its own row aside. Padding every row to it would take gigabytes.
const WIDEST_PADDING: usize = 100;

pub(super) fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    if let Some(table) = report.tables.first()
        && report.digest.is_empty()
    {
        return write_table(table, style, out);
    }
    for line in &report.digest {
        let text = printable(line.text()).into_owned();
        let fitted = match (line, style.terminal_width) {
            (DigestLine::Prose(_), Some(window)) => wrap(&text, window),
            (DigestLine::Code(_), Some(window)) => cut(text, window, Kind::Text),
            (DigestLine::Link(_), _) | (_, None) => text,
        };
        writeln!(out, "{fitted}")?;
    }
    Ok(())
}

fn wrap(line: &str, window: usize) -> String {
    let indent = line.len() - line.trim_start_matches([' ', '-']).len();
    let hanging = " ".repeat(indent.max(2));
    let options = textwrap::Options::new(window)
        .subsequent_indent(&hanging)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(line, options)
}

fn write_table(table: &Table, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let mut slots: Vec<Slot<'_>> = table
        .columns()
        .iter()
        .map(|column| Slot::measure(column, table.rows()))
        .collect();
    if let Some(window) = style.terminal_width {
        fit(&mut slots, window);
    }
    if style.header {
        let header = line(&slots, |column| column.name.to_owned());
        if style.color {
            writeln!(out, "{BOLD}{header}{RESET}")?;
        } else {
            writeln!(out, "{header}")?;
        }
    }
    let bars = style
        .terminal_width
        .and_then(|window| Bars::beside(&slots, table.rows(), window));
    write_rows(table.rows(), out, |rows, buffer| {
        for row in rows {
            let bar = bars.as_ref().map(|bars| bars.draw(row)).unwrap_or_default();
            writeln!(buffer, "{}{bar}", line(&slots, |column| column.shown(row)))?;
        }
        Ok(())
    })
}

/// A column drawn in the room that the table leaves.
struct Bars<'a> {
    column: &'a Column,
    eighths_per_unit: f64,
}

impl<'a> Bars<'a> {
    fn beside(slots: &[Slot<'a>], rows: usize, window: usize) -> Option<Self> {
        let column = slots
            .iter()
            .map(|slot| slot.column)
            .find(|column| column.has_bars)?;
        let used: usize = slots.iter().map(|slot| slot.width + GAP.len()).sum();
        let room = window.checked_sub(used + 1)?;
        let largest = (0..rows)
            .map(|row| Self::value(column, row))
            .fold(1.0, f64::max);
        Some(Self {
            column,
            eighths_per_unit: 8.0 * room.min(LONGEST_BAR) as f64 / largest,
        })
    }

    fn value(column: &Column, row: usize) -> f64 {
        if let Cell::Integer(number) = column.cell(row) {
            number as f64
        } else {
            0.0
        }
    }

    fn draw(&self, row: usize) -> String {
        let eighths = (Self::value(self.column, row) * self.eighths_per_unit).ceil() as usize;
        let whole = "█".repeat(eighths / 8);
        let part = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        [GAP, &whole, part].concat()
    }
}

/// A column with the width that it gets.
struct Slot<'a> {
    column: &'a Column,
    /// Longer text is cut.
    width: usize,
    /// Shorter text is padded.
    padded: usize,
    is_blank: bool,
}

impl<'a> Slot<'a> {
    fn measure(column: &'a Column, rows: usize) -> Self {
        let widest = (0..rows)
            .into_par_iter()
            .with_min_len(1024)
            .map(|row| column.shown(row).width())
            .max();
        let width = widest.unwrap_or(0).max(column.name.len());
        Self {
            column,
            width,
            padded: width.min(WIDEST_PADDING),
            is_blank: widest == Some(0),
        }
    }

    fn width_within(&self, cap: usize) -> usize {
        if self.column.kind.is_text() {
            self.width.min(cap)
        } else {
            self.width
        }
    }
}

/// Drops columns, then cuts the widest text, until the columns fit.
fn fit(slots: &mut Vec<Slot<'_>>, window: usize) {
    if !fits(slots, window, window) {
        slots.retain(|slot| !slot.is_blank || slot.column.is_essential());
    }
    while !fits(slots, READABLE_WIDTH, window) {
        let Some(position) = least_needed(slots) else {
            break;
        };
        slots.remove(position);
    }
    let cap = (SHORTEST_WIDTH..=window)
        .rfind(|&cap| fits(slots, cap, window))
        .unwrap_or(SHORTEST_WIDTH);
    for slot in slots {
        slot.width = slot.width_within(cap);
        slot.padded = slot.width;
    }
}

/// Whether the columns fit when no text is wider than `cap`.
fn fits(slots: &[Slot<'_>], cap: usize, window: usize) -> bool {
    let text: usize = slots.iter().map(|slot| slot.width_within(cap)).sum();
    let gaps = slots.len().saturating_sub(1) * GAP.len();
    text + gaps <= window
}

/// The position of the column to drop next, unless all are essential.
fn least_needed(slots: &[Slot<'_>]) -> Option<usize> {
    (0..slots.len())
        .filter(|&position| !slots[position].column.is_essential())
        .max_by_key(|&position| slots[position].column.priority.rank())
}

fn line(slots: &[Slot<'_>], text: impl Fn(&Column) -> String) -> String {
    let mut line = String::new();
    for slot in slots {
        let kind = slot.column.kind;
        let text = cut(text(slot.column), slot.width, kind);
        let padding = " ".repeat(slot.padded.saturating_sub(text.width()));
        if kind.is_text() {
            line.extend([&text, &padding, GAP]);
        } else {
            line.extend([&padding, &text, GAP]);
        }
    }
    line.truncate(line.trim_end_matches(' ').len());
    line
}

fn cut(text: String, width: usize, kind: Kind) -> String {
    if text.width() <= width {
        return text;
    }
    let room = width.saturating_sub(1);
    if kind == Kind::Path {
        let kept = bytes_within(text.chars().rev(), room);
        format!("…{}", &text[text.len() - kept..])
    } else {
        let kept = bytes_within(text.chars(), room);
        format!("{}…", &text[..kept])
    }
}

/// The length in bytes of as many `characters` as fit in `room` cells of the terminal.
fn bytes_within(characters: impl Iterator<Item = char>, room: usize) -> usize {
    let mut used = 0;
    let mut bytes = 0;
    for character in characters {
        used += character.width().unwrap_or(0);
        if used > room {
            break;
        }
        bytes += character.len_utf8();
    }
    bytes
}
