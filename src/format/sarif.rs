//! SARIF 2.1.0, for code-scanning annotations. Each row of the first table is a result.
//!
//! Columns are known by name: `file` or `class` and `source` give the place, `verdict` or `change`
//! the rule, and `message` and `suggestion` the text.
//!
//! GitHub rejects a whole file for one result without a location, for a bare absolute path, or for
//! too many results. Where that cannot be avoided, there is a warning.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::write_value;
use super::{Style, write_rows};
use crate::report::{Report, Table};

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'$');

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
    for name in &style.message_columns {
        table.column(name).map_err(io::Error::other)?;
    }
    let count = table.rows().min(MAX_RESULTS);
    let warnings = warnings(table, count);
    let here = std::env::current_dir().ok();
    let rules: BTreeSet<String> = (0..count).map(|row| Row { table, row }.rule()).collect();
    let rules = rules.iter().map(
        |id| json!({"id": id, "shortDescription": {"text": format!("{} ({id})", report.title)}}),
    );
    let tool = json!({"driver": {"name": "jarscan", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()}});
    let problems = report
        .tables
        .iter()
        .filter(|table| table.name() == "problems");
    let mut notifications: Vec<_> = problems
        .flat_map(|table| {
            (0..table.rows()).map(
                move |row| json!({"level": "error", "message": Row { table, row }.message(&[])}),
            )
        })
        .collect();
    let is_complete = notifications.is_empty();
    notifications.extend(
        warnings
            .iter()
            .map(|text| json!({"level": "warning", "message": {"text": text}})),
    );
    let invocation =
        json!({"executionSuccessful": is_complete, "toolExecutionNotifications": notifications});

    let mut head =
        br#"{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{"tool": "#
            .to_vec();
    write_value(&tool, &mut head)?;
    head.extend_from_slice(b",\n\"invocations\": ");
    write_value(&[invocation], &mut head)?;
    out.write_all(&head)?;
    out.write_all(b",\n\"results\": [")?;
    write_rows(count, out, |mut rows, buffer| {
        rows.try_for_each(|row| {
            buffer.extend_from_slice(if row > 0 { b",\n" } else { b"\n" });
            write_value(
                &Row { table, row }.result(report.is_gate, style, here.as_deref()),
                buffer,
            )
        })
    })?;
    out.write_all(b"\n]}]}\n")?;
    Ok(warnings)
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
        .filter(|&row| Row { table, row }.path().is_none())
        .count();
    if unplaced > 0 {
        warnings.push(format!(
            "GitHub will reject this SARIF: the table '{}' names no class or jar in {unplaced} of its rows",
            table.name()
        ));
    }
    warnings
}

/// A path relative to the folder `here` if it lies within, and otherwise a `file:` URI.
fn uri(path: &str, here: Option<&Path>) -> String {
    let path = Path::new(path);
    let path = here
        .and_then(|here| path.strip_prefix(here).ok())
        .unwrap_or(path);
    let slashed = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(&slashed, IN_PATHS).to_string();
    if encoded.is_empty() {
        ".".to_owned()
    } else if !path.has_root() {
        encoded
    } else if encoded.starts_with('/') {
        format!("file://{encoded}")
    } else {
        // The colon of a Windows drive.
        format!("file:///{}", encoded.replacen("%3A", ":", 1))
    }
}

struct Row<'a> {
    table: &'a Table,
    row: usize,
}

impl Row<'_> {
    fn get(&self, name: &str) -> Option<String> {
        let column = self
            .table
            .columns()
            .iter()
            .find(|column| column.name == name)?;
        Some(column.shown(self.row)).filter(|text| !text.is_empty())
    }

    fn rule(&self) -> String {
        self.get("change")
            .or_else(|| self.get("verdict"))
            .unwrap_or_else(|| self.table.name().to_owned())
    }

    /// `chosen` names the cells to list; if it is empty, the row's own message or its main cells serve.
    fn message(&self, chosen: &[String]) -> Value {
        let mut names: Vec<&str> = chosen.iter().map(|name| name.trim()).collect();
        let (mut message, mut suggestion) = (None, None);
        if chosen.is_empty() {
            let main = self
                .table
                .columns()
                .iter()
                .filter(|column| column.detail == 0 && column.name != "suggestion");
            names.extend(main.map(|column| column.name));
            (message, suggestion) = (self.get("message"), self.get("suggestion"));
        }
        let cells = || {
            let cells: Vec<_> = names
                .iter()
                .filter_map(|name| Some(format!("{name}: {}", self.get(name)?)))
                .collect();
            if cells.is_empty() {
                self.rule()
            } else {
                cells.join(", ")
            }
        };
        let text = [Some(message.unwrap_or_else(cells)), suggestion]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": ");
        // Brackets would start a link, and braces a placeholder.
        json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
    }

    /// The source file's name and the line.
    fn source(&self) -> Option<(String, Option<u32>)> {
        let source = self.get("source")?;
        match source.rsplit_once(':') {
            Some((file, line)) => Some((file.to_owned(), line.parse().ok())),
            None => Some((source, None)),
        }
    }

    /// The source file, or failing that the jar, or the class file.
    fn path(&self) -> Option<String> {
        let class = self.get("class").map(|class| class.replace('.', "/"));
        let in_package = || {
            let (file, _) = self.source()?;
            match class.as_ref()?.rsplit_once('/') {
                Some((package, _)) => Some(format!("{package}/{file}")),
                None => Some(file),
            }
        };
        let class_file = || Some(format!("{}.class", class.as_ref()?));
        self.get("file")
            .or_else(in_package)
            .or_else(|| self.get("jar"))
            .or_else(class_file)
    }

    fn result(&self, is_gate: bool, style: &Style, here: Option<&Path>) -> Value {
        let level = if is_gate { "error" } else { "note" };
        let mut result = json!({"ruleId": self.rule(), "level": level, "message": self.message(&style.message_columns)});
        let (class, line) = (self.get("class"), self.source().and_then(|(_, line)| line));
        if let Some(path) = self.path() {
            let mut place = json!({"artifactLocation": {"uri": uri(&path, here)}});
            if let Some(line @ 1..) = line {
                place["region"] = json!({"startLine": line});
            }
            result["locations"] = json!([{"physicalLocation": place}]);
            if let Some((class, method)) = class.zip(self.get("method")) {
                let name = format!(
                    "{class}.{method}{}",
                    self.get("descriptor").unwrap_or_default()
                );
                result["locations"][0]["logicalLocations"] =
                    json!([{"fullyQualifiedName": name, "kind": "function"}]);
            }
        }
        result
    }
}
