//! Where the bytes go: to a jar what a linker's map file is to a binary.

mod node_types;
mod nodes;
mod references;
mod sections;

use super::{Command, Context, Error, Inputs};
use crate::report::{Report, Table};
use node_types::NodeTypes;
use nodes::Nodes;
use references::References;
use sections::Sections;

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

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        const TITLE: &str = "Where the bytes go";
        if context.request.table.as_deref() == Some("nodes") {
            let nodes = nodes::table(context.scan(&self.inputs, &Nodes)?);
            let count = nodes.rows() as u64;
            return Ok(Report::new(TITLE, [nodes]).count(count, "nodes"));
        }
        let (sizes, (references, sections)) =
            context.scan(&self.inputs, &(NodeTypes, (References, Sections)))?;
        let (total, file_size) = (sizes.total(), sections.file_size);
        let (symbols, reference_count) = (sizes.symbols(), references.total());
        let sections = sections.table();
        let section_count = sections.rows();
        let summary = Table::of("summary", vec![()])
            .integer("file_size", move |()| file_size)
            .integer("class_bytes", move |()| total.length)
            .integer("sections", move |()| section_count)
            .integer("nodes", move |()| total.count)
            .integer("symbols", move |()| symbols)
            .integer("references", move |()| reference_count)
            .build();
        let ([node_types, packages], [reference_types, top_references]) =
            (sizes.tables(), references.tables());
        Ok(Report::new(
            TITLE,
            [
                node_types,
                summary,
                reference_types,
                top_references,
                packages,
                sections,
            ],
        )
        .count(total.length, "bytes of classes")
        .count(file_size, "bytes of files")
        .count(total.count, "nodes"))
    }
}
