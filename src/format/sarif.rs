//! SARIF 2.1.0, for code-scanning annotations. Each row of the first table is a result.
//!
//! Columns are known by name: `file` or `class` and `source` give the place, `verdict` or `change`
//! the rule, and `message` and `suggestion` the text.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::write_value;
use super::write_rows;
use crate::report::{Report, Table};

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let Some(table) = report.tables.first() else { return Ok(()) };
    let rules: BTreeSet<String> = (0..table.rows()).map(|row| Row { table, row }.rule()).collect();
    let rules =
        rules.iter().map(|id| json!({"id": id, "shortDescription": {"text": format!("{} ({id})", report.title)}}));
    let tool = json!({"driver": {"name": "jarscan", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()}});
    let problems = report.tables.iter().filter(|table| table.name() == "problems");
    let problems: Vec<_> = problems
        .flat_map(|table| {
            (0..table.rows()).map(move |row| json!({"level": "error", "message": Row { table, row }.message()}))
        })
        .collect();
    let invocation = json!({"executionSuccessful": problems.is_empty(), "toolExecutionNotifications": problems});

    let mut head =
        br#"{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{"tool": "#
            .to_vec();
    write_value(&tool, &mut head)?;
    head.extend_from_slice(b",\n\"invocations\": ");
    write_value(&[invocation], &mut head)?;
    out.write_all(&head)?;
    out.write_all(b",\n\"results\": [")?;
    write_rows(table.rows(), out, |mut rows, buffer| {
        rows.try_for_each(|row| {
            buffer.extend_from_slice(if row > 0 { b",\n" } else { b"\n" });
            write_value(&Row { table, row }.result(report.is_gate), buffer)
        })
    })?;
    out.write_all(b"\n]}]}\n")
}

struct Row<'a> {
    table: &'a Table,
    row: usize,
}

impl Row<'_> {
    fn get(&self, name: &str) -> Option<String> {
        let column = self.table.columns().iter().find(|column| column.name == name)?;
        Some(column.shown(self.row)).filter(|text| !text.is_empty())
    }

    fn rule(&self) -> String {
        self.get("change").or_else(|| self.get("verdict")).unwrap_or_else(|| self.table.name().to_owned())
    }

    fn message(&self) -> Value {
        let cells = || {
            let main = self.table.columns().iter().filter(|column| column.detail == 0 && column.name != "suggestion");
            main.filter_map(|column| Some(format!("{}: {}", column.name, self.get(column.name)?)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let text = [Some(self.get("message").unwrap_or_else(cells)), self.get("suggestion")]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": ");
        // Brackets would start a link, and braces a placeholder.
        json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
    }

    fn result(&self, is_gate: bool) -> Value {
        let mut result =
            json!({"ruleId": self.rule(), "level": if is_gate { "error" } else { "note" }, "message": self.message()});
        let (class, source) = (self.get("class"), self.get("source").unwrap_or_default());
        let (source_file, line) =
            source.rsplit_once(':').map_or((&*source, None), |(file, line)| (file, line.parse::<u32>().ok()));
        let in_package = class.as_ref().filter(|_| !source_file.is_empty()).map(|class| {
            class.rsplit_once('.').map_or(String::new(), |(package, _)| package.replace('.', "/") + "/") + source_file
        });
        if let Some(path) = self.get("file").or(in_package).or_else(|| self.get("jar")) {
            let mut place = json!({"artifactLocation": {"uri": utf8_percent_encode(&path, IN_PATHS).to_string()}});
            if let Some(line @ 1..) = line {
                place["region"] = json!({"startLine": line});
            }
            result["locations"] = json!([{"physicalLocation": place}]);
            if let Some((class, method)) = class.zip(self.get("method")) {
                let name = format!("{class}.{method}{}", self.get("descriptor").unwrap_or_default());
                result["locations"][0]["logicalLocations"] = json!([{"fullyQualifiedName": name, "kind": "function"}]);
            }
        }
        result
    }
}
