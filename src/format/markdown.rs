//! GitHub-flavoured Markdown, for a pull-request comment or a job summary.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::rows::write_rows;
use crate::report::text::{grouped, printable};
use crate::report::{Column, Kind, Report, Table};

/// A comment has little room, so the tables after the lead are folded and show only this many rows.
const FOLDED_ROWS: usize = 20;

/// The most characters in a GitHub comment.
const COMMENT_LENGTH: u64 = 65_536;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<Vec<String>> {
    // A hidden progress bar serves to count the bytes.
    let counter = indicatif::ProgressBar::hidden();
    write_report(report, &mut counter.wrap_write(out))?;
    let mut warnings = Vec::new();
    if counter.position() > COMMENT_LENGTH {
        warnings.push(format!(
            "this is too long for a GitHub comment ({COMMENT_LENGTH} characters); \
             --top and --columns shorten it"
        ));
    }
    Ok(warnings)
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
    for table in others {
        if is_worth_folding(table) {
            write_folded(table, out)?;
        }
    }
    Ok(())
}

/// The first rows of a long table of bare numbers say nothing.
fn is_worth_folding(table: &Table) -> bool {
    let has_text = table.columns().iter().any(|column| column.kind.is_text());
    table.rows() > 0 && (has_text || table.rows() <= FOLDED_ROWS)
}

fn write_folded(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let name = table.name();
    let rows = grouped(table.rows() as u64);
    writeln!(out, "\n<details><summary>{name} ({rows})</summary>")?;
    write_table(table, table.rows().min(FOLDED_ROWS), out)?;
    if table.rows() > FOLDED_ROWS {
        writeln!(
            out,
            "\nThe first {FOLDED_ROWS} of {rows} rows; `--table {name}` gives them all."
        )?;
    }
    writeln!(out, "\n</details>")
}

fn write_table(table: &Table, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n{}", line(table, |column| column.name.to_owned()))?;
    writeln!(out, "{}", line(table, alignment))?;
    write_rows(rows, out, |rows, buffer| {
        for row in rows {
            writeln!(buffer, "{}", line(table, |column| cell(column, row)))?;
        }
        Ok(())
    })
}

fn line(table: &Table, text: impl Fn(&Column) -> String) -> String {
    let cells: Vec<String> = table.columns().iter().map(text).collect();
    format!("| {} |", cells.join(" | "))
}

fn alignment(column: &Column) -> String {
    let marker = if column.kind.is_text() { "---" } else { "--:" };
    marker.to_owned()
}

fn cell(column: &Column, row: usize) -> String {
    let text = column.shown(row);
    let is_prose = column.kind == Kind::Sentence && is_plain(&text);
    if column.kind.is_text() && !is_prose {
        code(text)
    } else {
        text
    }
}

/// Whether a sentence has only words and numbers, with no name in it that could be markup.
fn is_plain(sentence: &str) -> bool {
    sentence.split(' ').all(|word| {
        let word = word
            .trim_start_matches('(')
            .trim_end_matches([',', ';', ':', '.', ')']);
        let is_number = word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'-');
        is_number || word.chars().all(char::is_alphabetic)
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
        if character.is_ascii_punctuation() {
            // Writing to a string cannot fail.
            let _ = write!(code, "&#{};", u32::from(character));
        } else {
            code.push(character);
        }
    }
    code + "</code>"
}
