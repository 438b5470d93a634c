//! One row as a SARIF result. The roles of its columns give the rule, the place and the text.

use std::path::Path;

use serde_json::{Value, json};

use super::uri::uri;
use crate::report::{Column, Role, Table};

pub(super) struct Row<'a> {
    table: &'a Table,
    row: usize,
}

struct SourcePosition {
    file_name: String,
    line: Option<u32>,
}

impl<'a> Row<'a> {
    pub(super) fn new(table: &'a Table, row: usize) -> Self {
        Self { table, row }
    }

    /// `chosen` is as for [`Self::message`], and paths are made relative to `here`.
    pub(super) fn result(&self, level: &str, chosen: &[&Column], here: Option<&Path>) -> Value {
        let mut result =
            json!({"ruleId": self.rule(), "level": level, "message": self.message(chosen)});
        if let Some(location) = self.location(here) {
            result["locations"] = json!([location]);
        }
        result
    }

    pub(super) fn rule(&self) -> String {
        self.get(Role::Change)
            .or_else(|| self.get(Role::Verdict))
            .unwrap_or_else(|| self.table.name().to_owned())
    }

    /// Lists the `chosen` cells. With none chosen, the row's own message or its essential cells serve.
    pub(super) fn message(&self, chosen: &[&Column]) -> Value {
        let text = if chosen.is_empty() {
            self.usual_text()
        } else {
            self.list(chosen.iter().copied())
        };
        // Brackets would start a link, and braces a placeholder.
        let escaped = text
            .replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]")
            .replace('{', "{{")
            .replace('}', "}}");
        json!({"text": escaped})
    }

    fn usual_text(&self) -> String {
        let essential = self
            .table
            .columns()
            .iter()
            .filter(|column| column.is_essential() && column.role != Some(Role::Suggestion));
        let message = self
            .get(Role::Message)
            .unwrap_or_else(|| self.list(essential));
        match self.get(Role::Suggestion) {
            Some(suggestion) => format!("{message}: {suggestion}"),
            None => message,
        }
    }

    /// `name: value` for each cell that has a value, or the rule if none has.
    fn list<'c>(&self, columns: impl Iterator<Item = &'c Column>) -> String {
        let mut cells = Vec::new();
        for column in columns {
            if let Some(text) = self.text(column) {
                cells.push(format!("{}: {text}", column.name));
            }
        }
        if cells.is_empty() {
            self.rule()
        } else {
            cells.join(", ")
        }
    }

    fn location(&self, here: Option<&Path>) -> Option<Value> {
        let mut physical = json!({"artifactLocation": {"uri": uri(&self.path()?, here)}});
        if let Some(line @ 1..) = self.source().and_then(|source| source.line) {
            physical["region"] = json!({"startLine": line});
        }
        let mut location = json!({"physicalLocation": physical});
        if let Some(name) = self.qualified_method() {
            location["logicalLocations"] =
                json!([{"fullyQualifiedName": name, "kind": "function"}]);
        }
        Some(location)
    }

    /// The source file, or failing that the jar, or the class file.
    pub(super) fn path(&self) -> Option<String> {
        self.get(Role::File)
            .or_else(|| self.source_in_package())
            .or_else(|| self.get(Role::Jar))
            .or_else(|| Some(self.class_with_slashes()? + ".class"))
    }

    fn source_in_package(&self) -> Option<String> {
        let file_name = self.source()?.file_name;
        match self.class_with_slashes()?.rsplit_once('/') {
            Some((package, _)) => Some(format!("{package}/{file_name}")),
            None => Some(file_name),
        }
    }

    fn source(&self) -> Option<SourcePosition> {
        let text = self.get(Role::SourcePosition)?;
        let (file_name, line) = text.rsplit_once(':').unwrap_or((&text, ""));
        Some(SourcePosition {
            file_name: file_name.to_owned(),
            line: line.parse().ok(),
        })
    }

    fn class_with_slashes(&self) -> Option<String> {
        Some(crate::class::internal_name(&self.get(Role::Class)?))
    }

    fn qualified_method(&self) -> Option<String> {
        let class = self.get(Role::Class)?;
        let method = self.get(Role::Method)?;
        let descriptor = self.get(Role::Descriptor).unwrap_or_default();
        Some(format!("{class}.{method}{descriptor}"))
    }

    fn get(&self, role: Role) -> Option<String> {
        self.text(self.table.column_for(role)?)
    }

    fn text(&self, column: &Column) -> Option<String> {
        let text = column.shown(self.row);
        if text.is_empty() { None } else { Some(text) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_decide_and_names_do_not() {
        let table = Table::of("rows", vec![()])
            .path("file", |_| "decoy".into())
            .path("owner", |_| "a.B".into())
            .role(Role::Class)
            .path("where", |_| "B.java:7".into())
            .role(Role::SourcePosition)
            .text("outcome", |_| "huge".into())
            .role(Role::Verdict)
            .build();
        let result = Row::new(&table, 0).result("note", &[], None);
        let place = &result["locations"][0]["physicalLocation"];
        assert_eq!(result["ruleId"], "huge");
        assert_eq!(place["artifactLocation"]["uri"], "a/B.java");
        assert_eq!(place["region"]["startLine"], 7);
    }
}
