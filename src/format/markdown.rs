//! GitHub-flavoured Markdown, for a pull-request comment or a job summary.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::write_rows;
use crate::report::text::{grouped, printable};
use crate::report::{Column, Kind, Report, Table};

/// A comment has little room, so the tables after the lead are folded and show only this many rows.
const FOLDED_ROWS: usize = 20;

/// The most characters in a GitHub comment.
const COMMENT_LENGTH: u64 = 65_536;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<Vec<String>> {
    let counter = indicatif::ProgressBar::hidden();
    write_report(report, &mut counter.wrap_write(out))?;
    let warning = || {
        format!(
            "this is too long for a GitHub comment ({COMMENT_LENGTH} characters); --top and --columns shorten it"
        )
    };
    Ok((counter.position() > COMMENT_LENGTH)
        .then(warning)
        .into_iter()
        .collect())
}

fn write_report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "### {}\n\n{}\n\n{}",
        report.title,
        code(printable(&report.subject).into_owned()),
        report.summary()
    )?;
    let (lead, others) = report.split_lead();
    for table in lead {
        if lead.len() > 1 {
            writeln!(out, "\n#### {}", table.name())?;
        }
        write_table(table, table.rows(), out)?;
    }
    // The first rows of a long table of bare numbers say nothing.
    let is_readable = |table: &&Table| {
        table.rows() <= FOLDED_ROWS || table.columns().iter().any(|column| column.kind.is_text())
    };
    for table in others
        .iter()
        .filter(|table| table.rows() > 0)
        .filter(is_readable)
    {
        let (name, rows) = (table.name(), grouped(table.rows() as u64));
        writeln!(out, "\n<details><summary>{name} ({rows})</summary>")?;
        write_table(table, table.rows().min(FOLDED_ROWS), out)?;
        if table.rows() > FOLDED_ROWS {
            writeln!(
                out,
                "\nThe first {FOLDED_ROWS} of {rows} rows; `--table {name}` gives them all."
            )?;
        }
        writeln!(out, "\n</details>")?;
    }
    Ok(())
}

fn write_table(table: &Table, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let line = |cell: &dyn Fn(&Column) -> String| {
        format!(
            "| {} |",
            table
                .columns()
                .iter()
                .map(cell)
                .collect::<Vec<_>>()
                .join(" | ")
        )
    };
    writeln!(out, "\n{}", line(&|column| column.name.to_owned()))?;
    writeln!(
        out,
        "{}",
        line(&|column| if column.kind.is_text() { "---" } else { "--:" }.to_owned())
    )?;
    write_rows(rows, out, |mut rows, buffer| {
        rows.try_for_each(|row| {
            let cell = |column: &Column| match column.shown(row) {
                text if column.kind == Kind::Sentence && is_plain(&text) => text,
                text if column.kind.is_text() => code(text),
                number => number,
            };
            writeln!(buffer, "{}", line(&cell))
        })
    })
}

/// Whether a sentence has only words and numbers, with no name in it that could be markup.
fn is_plain(sentence: &str) -> bool {
    sentence
        .split(' ')
        .map(|word| {
            word.trim_start_matches('(')
                .trim_end_matches([',', ';', ':', '.', ')'])
        })
        .all(|word| {
            word.chars().all(char::is_alphabetic)
                || word
                    .chars()
                    .all(|character| character.is_ascii_digit() || character == '-')
        })
}

/// Names become code, the one place where `@name`, `#1` and addresses do not turn into links.
fn code(text: String) -> String {
    if text.is_empty() {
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
