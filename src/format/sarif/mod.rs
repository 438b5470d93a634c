//! SARIF 2.1.0, for code-scanning annotations. Each row of the first table is a result.
//!
//! GitHub rejects a whole file for one result without a location, for a bare absolute path, or for
//! too many results. Where that cannot be avoided, there is a warning.

mod row;
mod uri;

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};

use self::row::Row;
use super::json::write_value;
use super::rows::write_rows;
use super::style::Style;
use crate::report::{Column, Report, Table};

const START: &[u8] = br#"{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{"tool": "#;

/// The most that GitHub takes in one run.
const MAX_RESULTS: usize = 25_000;

pub(super) fn write(
    report: &Report,
    style: &Style,
    out: &mut dyn Write,
) -> io::Result<Vec<String>> {
    let Some(table) = report.tables.first() else {
        return Ok(Vec::new());
    };
    let mut chosen: Vec<&Column> = Vec::new();
    for name in &style.message_columns {
        chosen.push(table.column(name).map_err(io::Error::other)?);
    }
    let count = table.rows().min(MAX_RESULTS);
    let warnings = warnings(table, count);

    let mut head = START.to_vec();
    write_value(&tool(&report.title, table, count), &mut head)?;
    head.extend_from_slice(b",\n\"invocations\": ");
    write_value(&[invocation(report, &warnings)], &mut head)?;
    head.extend_from_slice(b",\n\"results\": [");
    out.write_all(&head)?;

    let level = if report.is_gate { "error" } else { "note" };
    let here = std::env::current_dir().ok();
    write_rows(count, out, |rows, buffer| {
        for row in rows {
            buffer.extend_from_slice(if row > 0 { b",\n" } else { b"\n" });
            let result = Row::new(table, row).result(level, &chosen, here.as_deref());
            write_value(&result, buffer)?;
        }
        Ok(())
    })?;
    out.write_all(b"\n]}]}\n")?;
    Ok(warnings)
}

/// jarscan, with the rules that the first `count` rows refer to.
fn tool(title: &str, table: &Table, count: usize) -> Value {
    let ids: BTreeSet<String> = (0..count).map(|row| Row::new(table, row).rule()).collect();
    let rules: Vec<Value> = ids
        .iter()
        .map(|id| json!({"id": id, "shortDescription": {"text": format!("{title} ({id})")}}))
        .collect();
    json!({"driver": {"name": "jarscan", "version": env!("CARGO_PKG_VERSION"), "rules": rules}})
}

/// Whether the scan was complete, with its problems and the `warnings` about this file.
fn invocation(report: &Report, warnings: &[String]) -> Value {
    let mut notifications = Vec::new();
    for table in report.tables.iter().filter(|table| table.lists_problems()) {
        for row in 0..table.rows() {
            let message = Row::new(table, row).message(&[]);
            notifications.push(json!({"level": "error", "message": message}));
        }
    }
    let is_complete = notifications.is_empty();
    for text in warnings {
        notifications.push(json!({"level": "warning", "message": {"text": text}}));
    }
    json!({"executionSuccessful": is_complete, "toolExecutionNotifications": notifications})
}

/// What is lost or unfit for GitHub when the first `count` rows are written.
fn warnings(table: &Table, count: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    if count < table.rows() {
        warnings.push(format!(
            "the SARIF has only the first {count} of {} results, the most that GitHub takes",
            table.rows()
        ));
    }
    let unplaced = (0..count)
        .filter(|&row| Row::new(table, row).path().is_none())
        .count();
    if unplaced > 0 {
        warnings.push(format!(
            "GitHub will reject this SARIF: the table '{}' names no class or jar in {unplaced} of its rows",
            table.name()
        ));
    }
    warnings
}
