//! Every node of every class.

use std::sync::Arc;

use super::references;
use crate::class::{self, Member, NodeType, Part};
use crate::input::Jar;
use crate::report::Table;
use crate::scan::{Class, Operation};

pub(super) struct Nodes;

/// The nodes of one class. Rows point into it, since there can be tens of millions.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ClassNodes {
    jar: Arc<Jar>,
    offset_in_jar: u64,
    section: String,
    class: String,
    /// The node types and the members that the nodes name.
    texts: Vec<Box<str>>,
    nodes: Vec<Node>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    offset: u32,
    length: u32,
    references: u32,
    node_type: u32,
    member: u32,
}

impl Operation for Nodes {
    type Tally = Vec<ClassNodes>;

    fn visit_class(
        &self,
        classes: &mut Self::Tally,
        class: &Class<'_>,
    ) -> Result<(), class::Error> {
        let (mut texts, mut nodes, mut instructions) =
            (vec![Box::from("")], Vec::new(), Vec::new());
        let (mut types, mut member, mut outcome) = (foldhash::HashMap::default(), 0, Ok(()));
        class.file.for_each_node(|node| {
            let mut add = |text: &str| {
                texts.push(text.into());
                texts.len() as u32 - 1
            };
            let node_type = *types
                .entry(node.node_type)
                .or_insert_with(|| add(&node.node_type.label()));
            let mut references = 0;
            match (node.node_type, node.owner) {
                (_, None) => member = 0,
                (NodeType::Part(Part::FieldHeader), Some(field)) => {
                    member = add(&format!(".{}", field.name().decode()))
                }
                (NodeType::Part(Part::MethodHeader), Some(method)) => {
                    member = add(&signature(&method))
                }
                (NodeType::Part(Part::Bytecode), Some(method)) => {
                    if let Some(code) = method.code() {
                        outcome = outcome.and(code.decode(&mut instructions));
                        references = references::indexes(&code, &instructions).count() as u32;
                    }
                }
                _ => {}
            }
            nodes.push(Node {
                offset: node.span.start as u32,
                length: node.span.len() as u32,
                references,
                node_type,
                member,
            });
        });
        nodes.shrink_to_fit();
        let (jar, offset_in_jar, section) = (
            Arc::clone(&class.home.jar),
            class.place.offset(),
            class.place.section(),
        );
        classes.push(ClassNodes {
            jar,
            offset_in_jar,
            section,
            class: class.file.name().dotted(),
            texts,
            nodes,
        });
        outcome
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        crate::scan::append(into, from);
    }
}

fn signature(method: &Member<'_>) -> String {
    format!(
        ".{}{}",
        method.name().decode(),
        method.descriptor().decode()
    )
}

struct Row(Arc<ClassNodes>, usize);

impl Row {
    fn node(&self) -> &Node {
        &self.0.nodes[self.1]
    }

    fn text(&self, index: u32) -> &str {
        &self.0.texts[index as usize]
    }
}

pub(super) fn table(mut classes: Vec<ClassNodes>) -> Table {
    classes.sort_unstable();
    let mut rows = Vec::with_capacity(classes.iter().map(|class| class.nodes.len()).sum());
    for class in classes.into_iter().map(Arc::new) {
        rows.extend((0..class.nodes.len()).map(|position| Row(Arc::clone(&class), position)));
    }
    Table::of("nodes", rows)
        .integer("offset", |row| row.node().offset)
        .integer("length", |row| row.node().length)
        .integer("references", |row| row.node().references)
        .path("section", |row| (&row.0.section).into())
        .detail(1)
        .path("symbol", |row| {
            [&row.0.class, row.text(row.node().member)].concat().into()
        })
        .text("node_type", |row| row.text(row.node().node_type).into())
        .path("jar", |row| (&row.0.jar.label).into())
        .detail(2)
        .build()
}
