//! One self-contained page. The report goes in as JSON, and the scripts beside this file draw it.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::json::{write_cell, write_value};
use crate::report::text::agreeing;
use crate::report::{Cell, Chart, Column, Report, Table};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("rows.js"),
    include_str!("table.js"),
    include_str!("histogram.js"),
    include_str!("treemap.js"),
    include_str!("page.js"),
];

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let page = PAGE
        .replace("/* style */", STYLE)
        .replace("/* scripts */", &SCRIPTS.concat());
    let (before, after) = page.split_once("/* report */").unwrap_or_default();
    out.write_all(before.as_bytes())?;
    let mut json = b"{\"about\":".to_vec();
    write_value(&about(report), &mut json)?;
    json.extend_from_slice(b",\"tables\":[");
    write_in_script(&json, out)?;
    for (position, table) in report.tables.iter().enumerate() {
        write!(
            out,
            "{}{{\"name\":\"{}\",\"rows\":{},\"listsProblems\":{},\"columns\":[",
            comma(position),
            table.name(),
            table.rows(),
            table.lists_problems()
        )?;
        write_columns(table, out)?;
        out.write_all(b"]}")?;
    }
    write!(out, "]}}{after}")
}

fn comma(position: usize) -> &'static str {
    if position > 0 { ",\n" } else { "" }
}

/// Without a `<`, nothing in the data can end the script element or start a comment.
fn write_in_script(json: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let mut start = 0;
    for bracket in memchr::memchr_iter(b'<', json) {
        out.write_all(&json[start..bracket])?;
        out.write_all(b"\\u003c")?;
        start = bracket + 1;
    }
    out.write_all(&json[start..])
}

fn about(report: &Report) -> Value {
    let headline: Vec<Value> = report
        .headline
        .iter()
        .map(|(count, label)| json!([count, agreeing(*count, label)]))
        .collect();
    let terms: Vec<Value> = report
        .terms
        .iter()
        .map(|term| json!([term.word, term.meaning]))
        .collect();
    let charts: Vec<Value> = report.charts.iter().map(chart).collect();
    json!({
        "title": report.title,
        "subject": report.subject,
        "headline": headline,
        "terms": terms,
        "advice": report.advice,
        "charts": charts,
    })
}

fn chart(chart: &Chart) -> Value {
    match chart {
        Chart::Histogram(histogram) => {
            let bins: Vec<Value> = histogram
                .bins
                .iter()
                .map(|bin| json!([bin.low, bin.high, bin.count]))
                .collect();
            json!({
                "type": "histogram",
                "title": histogram.title,
                "table": histogram.table,
                "column": histogram.column,
                "unit": histogram.unit,
                "marks": histogram.marks,
                "bins": bins,
            })
        }
        Chart::Treemap(treemap) => json!({
            "type": "treemap",
            "title": treemap.title,
            "table": treemap.table,
            "outer": treemap.outer,
            "classes": treemap.classes,
        }),
    }
}

/// Encodes a few columns at a time, which uses all cores and bounds the memory.
fn write_columns(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let columns_at_once = 2 * rayon::current_num_threads();
    let mut written = 0;
    for columns in table.columns().chunks(columns_at_once) {
        let encoded = columns
            .par_iter()
            .map(|column| encode(column, table.rows()))
            .collect::<io::Result<Vec<_>>>()?;
        for json in encoded {
            out.write_all(comma(written).as_bytes())?;
            write_in_script(&json, out)?;
            written += 1;
        }
    }
    Ok(())
}

/// Text repeats a lot, so a text column holds each distinct text once and an index for each row.
fn encode(column: &Column, rows: usize) -> io::Result<Vec<u8>> {
    let mut json = Vec::new();
    let mut texts = DistinctTexts::default();
    let kind = format!("{:?}", column.kind).to_lowercase();
    let role = json!(column.role.map(|role| format!("{role:?}").to_lowercase()));
    write!(
        json,
        "{{\"name\":\"{}\",\"kind\":\"{kind}\",\"role\":{role},\"detail\":{},\"values\":[",
        column.name,
        column.priority.rank()
    )?;
    for row in 0..rows {
        if row > 0 {
            json.push(b',');
        }
        let value = match column.cell(row) {
            Cell::Text(text) => Cell::from(texts.index_of(text)?),
            number => number,
        };
        write_cell(&value, &mut json)?;
    }
    json.extend_from_slice(b"],\"texts\":[");
    json.extend_from_slice(&texts.json);
    json.extend_from_slice(b"]}");
    Ok(json)
}

#[derive(Default)]
struct DistinctTexts<'a> {
    indexes: foldhash::HashMap<Cow<'a, str>, usize>,
    /// The texts in the order of their indexes, with commas between them.
    json: Vec<u8>,
}

impl<'a> DistinctTexts<'a> {
    fn index_of(&mut self, text: Cow<'a, str>) -> io::Result<usize> {
        if let Some(&index) = self.indexes.get(&text) {
            return Ok(index);
        }
        let index = self.indexes.len();
        if index > 0 {
            self.json.push(b',');
        }
        write_value(&text, &mut self.json)?;
        self.indexes.insert(text, index);
        Ok(index)
    }
}
