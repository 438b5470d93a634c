//! Where the bytes go: to a jar what a linker's map file is to a binary.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Priority, Report, Role, Table};
use crate::scan::MethodRow;
use crate::tally::counter::Counted;
use crate::tally::map::node_types::{NodeTotals, NodeTypeCount};
use crate::tally::map::nodes::{NodeList, NodeRow};
use crate::tally::map::references::{ReferenceCount, References};
use crate::tally::map::sections::{SectionList, SectionRow, Sections};

/// Show where the bytes of jars and classes go
#[derive(Debug, Clone, clap::Args)]
#[command(
    after_long_help = "Tables: node_types, summary, reference_types, top_references, packages, sections. \
    --table nodes lists every node.\n\nExamples:\n  jarscan map app.jar"
)]
pub struct Options {
    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

const TITLE: &str = "Where the bytes go";

/// This table is so large that it is made only when it is asked for.
const NODES: &str = "nodes";

impl Command for Options {
    fn empty_report(&self) -> Report {
        let mut report = report(
            NodeTotals::default(),
            References::default(),
            Sections::default(),
        );
        report.tables.push(nodes_table(Vec::new()));
        report
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        if context.request.table.as_deref() == Some(NODES) {
            let nodes = context.scan(&self.inputs, &NodeList)?.rows();
            let count = nodes.len() as u64;
            return Ok(Report::new(TITLE, [nodes_table(nodes)]).count(count, "nodes"));
        }
        let all_three = (NodeTypeCount, (ReferenceCount, SectionList));
        let (nodes, (references, sections)) = context.scan(&self.inputs, &all_three)?;
        Ok(report(nodes, references, sections))
    }
}

#[derive(Clone, Copy)]
struct Summary {
    file_size: u64,
    class_bytes: u64,
    sections: usize,
    nodes: u64,
    symbols: u64,
    references: u64,
}

fn report(nodes: NodeTotals, references: References, sections: Sections) -> Report {
    let file_size = sections.file_size;
    let sections = sections.rows();
    let all_nodes = nodes.total();
    let summary = Summary {
        file_size,
        class_bytes: all_nodes.length,
        sections: sections.len(),
        nodes: all_nodes.count,
        symbols: nodes.symbols(),
        references: references.total(),
    };
    let tables = [
        node_types_table(&nodes),
        summary_table(summary),
        reference_types_table(&references),
        top_references_table(references.top_methods),
        packages_table(&nodes),
        sections_table(sections),
    ];
    Report::new(TITLE, tables)
        .count(summary.class_bytes, "bytes of classes")
        .count(summary.file_size, "bytes of files")
        .count(summary.nodes, "nodes")
}

fn summary_table(summary: Summary) -> Table {
    Table::of("summary", vec![summary])
        .integer("file_size", |row| row.file_size)
        .integer("class_bytes", |row| row.class_bytes)
        .integer("sections", |row| row.sections)
        .integer("nodes", |row| row.nodes)
        .integer("symbols", |row| row.symbols)
        .integer("references", |row| row.references)
        .build()
}

fn node_types_table(nodes: &NodeTotals) -> Table {
    Table::of("node_types", nodes.by_type())
        .text("node_type", |row| (&row.name).into())
        .integer("length", |row| row.total.length)
        .percent("percent", nodes.total().length, |row| row.total.length)
        .decimal("average", |row| {
            row.total.length as f64 / row.total.count as f64
        })
        .integer("count", |row| row.total.count)
        .build()
}

fn packages_table(nodes: &NodeTotals) -> Table {
    Table::of("packages", nodes.by_package())
        .path("package", |row| (&row.name).into())
        .integer("length", |row| row.total.classes.length)
        .percent("percent", nodes.total().length, |row| {
            row.total.classes.length
        })
        .integer("classes", |row| row.total.classes.count)
        .integer("debug_length", |row| row.total.debug_length)
        .ratio_percent("debug_percent", |row| {
            Some((row.total.debug_length, row.total.classes.length))
        })
        .build()
}

fn reference_types_table(references: &References) -> Table {
    Table::of("reference_types", references.by_type())
        .text("reference_type", |row| row.item.to_string().into())
        .integer("count", |row| row.count)
        .percent("percent", references.total(), |row| row.count)
        .build()
}

fn top_references_table(methods: Vec<Counted<MethodRow>>) -> Table {
    Table::of("top_references", methods)
        .method_name(|row| &row.item)
        .integer("references", |row| row.count)
        .integer("size", |row| row.item.size())
        .method_details(|row| &row.item)
        .build()
}

fn sections_table(sections: Vec<SectionRow>) -> Table {
    Table::of("sections", sections)
        .path("jar", |row| (&row.jar.label).into())
        .role(Role::Jar)
        .priority(Priority::Highest)
        .path("section", |row| (&*row.section.name).into())
        .integer("offset", |row| row.section.offset)
        .integer("end", |row| row.section.end)
        .integer("stored", |row| row.section.stored)
        .integer("inflated", |row| row.section.inflated)
        .integer("overhead", |row| row.section.overhead())
        .build()
}

fn nodes_table(nodes: Vec<NodeRow>) -> Table {
    Table::of(NODES, nodes)
        .integer("offset", |row| row.node().offset)
        .integer("length", |row| row.node().length)
        .integer("references", |row| row.node().references)
        .path("section", |row| row.section().into())
        .priority(Priority::Highest)
        .path("symbol", |row| row.symbol().into())
        .text("node_type", |row| row.node_type().into())
        .path("jar", |row| (&row.jar().label).into())
        .role(Role::Jar)
        .priority(Priority::VeryHigh)
        .build()
}
