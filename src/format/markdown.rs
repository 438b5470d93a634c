//! GitHub-flavoured Markdown, for a pull-request comment or a job summary.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::write_rows;
use crate::report::text::grouped;
use crate::report::{Column, Report, Table};

/// A comment has little room, so the tables after the lead are folded and show only this many rows.
const FOLDED_ROWS: usize = 20;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "### {}\n\n{}", report.title, report.summary())?;
    let (lead, others) = report.split_lead();
    for table in lead {
        if lead.len() > 1 {
            writeln!(out, "\n#### {}", table.name())?;
        }
        write_table(table, table.rows(), out)?;
    }
    for table in others.iter().filter(|table| table.rows() > 0) {
        let (name, rows) = (table.name(), grouped(table.rows() as u64));
        writeln!(out, "\n<details><summary>{name} ({rows})</summary>")?;
        write_table(table, table.rows().min(FOLDED_ROWS), out)?;
        if table.rows() > FOLDED_ROWS {
            writeln!(out, "\nThe first {FOLDED_ROWS} of {rows} rows; `--table {name}` gives them all.")?;
        }
        writeln!(out, "\n</details>")?;
    }
    Ok(())
}

fn write_table(table: &Table, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let line = |cell: &dyn Fn(&Column) -> String| {
        format!("| {} |", table.columns().iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    writeln!(out, "\n{}", line(&|column| column.name.to_owned()))?;
    writeln!(out, "{}", line(&|column| if column.kind.is_text() { "---" } else { "--:" }.to_owned()))?;
    write_rows(rows, out, |mut rows, buffer| {
        rows.try_for_each(|row| {
            let cell =
                |column: &Column| if column.kind.is_text() { escape(column.shown(row)) } else { column.shown(row) };
            writeln!(buffer, "{}", line(&cell))
        })
    })
}

/// Names become code, the one place where `@name`, `#1` and addresses do not turn into links.
fn escape(text: String) -> String {
    let is_plain = |word: &str| {
        let word = word.trim_start_matches('(').trim_end_matches([',', ';', ':', '.', ')']);
        !word.is_empty() && word.chars().all(|character| character.is_alphanumeric() || character == '-')
    };
    if text.is_empty() || (text.split(' ').count() > 3 && text.split(' ').all(is_plain)) {
        return text;
    }
    if !text.contains(['`', '|']) && text.trim() == text {
        return format!("`{text}`");
    }
    // Renderers disagree on backticks and bars in a code span in a table, but not on entities.
    let mut code = "<code>".to_owned();
    for character in text.chars() {
        let _ = if character.is_ascii_punctuation() {
            write!(code, "&#{};", u32::from(character))
        } else {
            code.write_char(character)
        };
    }
    code + "</code>"
}
