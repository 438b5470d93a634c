//! An aligned table that fits the window.

use std::io::{self, Write};

use rayon::prelude::*;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Style, write_rows};
use crate::report::text::printable;
use crate::report::{Cell, Column, Kind, Report, Table};

const GAP: &str = "  ";

/// Details are dropped before any text is cut shorter than this.
const READABLE_WIDTH: usize = 20;

/// Text is never cut shorter than this; a window that is too narrow for it wraps.
const SHORTEST_WIDTH: usize = 6;

/// With no window, longer text pushes its own row aside. Padding every row to it would take gigabytes.
const WIDEST_PADDING: usize = 100;

pub(super) fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    match report.tables.first() {
        Some(table) if report.digest.is_empty() => write_table(table, style, out),
        _ => report
            .digest
            .iter()
            .try_for_each(|line| writeln!(out, "{}", wrap(&printable(line), style.terminal_width))),
    }
}

fn wrap(line: &str, window: Option<usize>) -> String {
    let indent = &line[..line.len() - line.trim_start_matches([' ', '-']).len()];
    let hanging = " ".repeat(indent.len().max(2));
    let options = |width| {
        textwrap::Options::new(width)
            .subsequent_indent(&hanging)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
    };
    window.map_or_else(
        || line.to_owned(),
        |window| textwrap::fill(line, options(window)),
    )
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
        let (bold, reset) = if style.color {
            ("\x1b[1m", "\x1b[0m")
        } else {
            ("", "")
        };
        writeln!(out, "{bold}{header}{reset}")?;
    }
    let bars = style
        .terminal_width
        .and_then(|window| Bars::beside(&slots, table.rows(), window));
    write_rows(table.rows(), out, |mut rows, buffer| {
        rows.try_for_each(|row| {
            let bar = bars.as_ref().map(|bars| bars.draw(row)).unwrap_or_default();
            writeln!(buffer, "{}{bar}", line(&slots, |column| column.shown(row)))
        })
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
        let room = window.checked_sub(
            slots
                .iter()
                .map(|slot| slot.width + GAP.len())
                .sum::<usize>()
                + 1,
        )?;
        let largest = (0..rows)
            .map(|row| Self::value(column, row))
            .fold(1.0, f64::max);
        Some(Self {
            column,
            eighths_per_unit: 8.0 * room.min(60) as f64 / largest,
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
        [
            GAP,
            &"█".repeat(eighths / 8),
            ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8],
        ]
        .concat()
    }
}

/// A column with the width that it gets.
struct Slot<'a> {
    column: &'a Column,
    width: usize,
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

/// Drops details, then cuts the widest text, until the columns fit.
fn fit(slots: &mut Vec<Slot<'_>>, window: usize) {
    let fits = |slots: &[Slot<'_>], cap| {
        slots
            .iter()
            .map(|slot| slot.width_within(cap) + GAP.len())
            .sum::<usize>()
            <= window + GAP.len()
    };
    if !fits(slots, window) {
        slots.retain(|slot| !slot.is_blank || slot.column.detail == 0);
    }
    while !fits(slots, READABLE_WIDTH) {
        let details = (0..slots.len()).filter(|&position| slots[position].column.detail > 0);
        let Some(least_needed) = details.max_by_key(|&position| slots[position].column.detail)
        else {
            break;
        };
        slots.remove(least_needed);
    }
    let cap = (SHORTEST_WIDTH..=window)
        .rfind(|&cap| fits(slots, cap))
        .unwrap_or(SHORTEST_WIDTH);
    slots.iter_mut().for_each(|slot| {
        (slot.width, slot.padded) = (slot.width_within(cap), slot.width_within(cap))
    });
}

fn line(slots: &[Slot<'_>], text: impl Fn(&Column) -> String) -> String {
    let mut line = String::new();
    for &Slot {
        column,
        width,
        padded,
        ..
    } in slots
    {
        let text = cut(text(column), width, column.kind);
        let padding = " ".repeat(padded.saturating_sub(text.width()));
        line.extend(if column.kind.is_text() {
            [&text, &padding, GAP]
        } else {
            [&padding, &text, GAP]
        });
    }
    line.truncate(line.trim_end_matches(' ').len());
    line
}

fn cut(text: String, width: usize, kind: Kind) -> String {
    if text.width() <= width {
        return text;
    }
    let mut used = 1;
    let has_room = |character: &char| {
        used += character.width().unwrap_or(0);
        used <= width
    };
    if kind == Kind::Path {
        let kept: usize = text
            .chars()
            .rev()
            .take_while(has_room)
            .map(char::len_utf8)
            .sum();
        format!("…{}", &text[text.len() - kept..])
    } else {
        text.chars().take_while(has_room).chain(['…']).collect()
    }
}
