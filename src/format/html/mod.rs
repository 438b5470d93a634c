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
            "{}{{\"name\":\"{}\",\"rows\":{},\"columns\":[",
            comma(position),
            table.name(),
            table.rows()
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
    let charts = report.charts.iter().map(|chart| match chart {
        Chart::Histogram(chart) => json!({
            "type": "histogram", "title": chart.title, "table": chart.table, "column": chart.column, "unit": chart.unit,
            "marks": chart.marks, "bins": chart.bins.iter().map(|bin| (bin.low, bin.high, bin.count)).collect::<Vec<_>>(),
        }),
        Chart::Treemap(chart) => json!({
            "type": "treemap", "title": chart.title, "table": chart.table, "outer": chart.outer, "classes": chart.classes,
        }),
    });
    json!({
        "title": report.title,
        "subject": report.subject,
        "headline": report.headline.iter().map(|(count, label)| (count, agreeing(*count, label))).collect::<Vec<_>>(),
        "terms": report.terms,
        "advice": report.advice,
        "charts": charts.collect::<Vec<_>>(),
    })
}

fn write_columns(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    for (round, columns) in table
        .columns()
        .chunks(2 * rayon::current_num_threads())
        .enumerate()
    {
        let encoded = columns
            .par_iter()
            .map(|column| encode(column, table.rows()))
            .collect::<io::Result<Vec<_>>>()?;
        for (position, json) in encoded.iter().enumerate() {
            out.write_all(comma(round + position).as_bytes())?;
            write_in_script(json, out)?;
        }
    }
    Ok(())
}

/// Text repeats a lot, so a text column holds each distinct text once and an index for each row.
fn encode(column: &Column, rows: usize) -> io::Result<Vec<u8>> {
    let mut known: foldhash::HashMap<Cow<'_, str>, usize> = foldhash::HashMap::default();
    let (mut json, mut texts) = (Vec::new(), Vec::new());
    let kind = format!("{:?}", column.kind).to_lowercase();
    write!(
        json,
        "{{\"name\":\"{}\",\"kind\":\"{kind}\",\"detail\":{},\"values\":[",
        column.name, column.detail
    )?;
    for row in 0..rows {
        json.extend((row > 0).then_some(b','));
        let value = match column.cell(row) {
            Cell::Text(text) => Cell::from(match known.get(&text) {
                Some(&index) => index,
                None => {
                    let index = known.len();
                    texts.extend((index > 0).then_some(b','));
                    write_value(&text, &mut texts)?;
                    *known.entry(text).or_insert(index)
                }
            }),
            number => number,
        };
        write_cell(&value, &mut json)?;
    }
    json.extend([&b"],\"texts\":["[..], &texts, b"]}"].concat());
    Ok(json)
}
