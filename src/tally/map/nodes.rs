//! Every node of every class.
//!
//! There can be tens of millions of nodes, so a node holds numbers only. Its class has each text once, and a row is a
//! class with the position of a node.

use std::sync::Arc;

use super::references::pool_indexes;
use crate::class::{self, Member, NodeType, Part};
use crate::input::Jar;
use crate::scan::{Class, Operation, append};

/// Lists the nodes of each class.
pub(crate) struct NodeList;

#[derive(Default)]
pub(crate) struct Nodes {
    classes: Vec<ClassNodes>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ClassNodes {
    jar: Arc<Jar>,
    offset_in_jar: u64,
    section: String,
    name: String,
    texts: Texts,
    nodes: Vec<Node>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node {
    pub offset: u32,
    pub length: u32,
    /// How many of its instructions refer to the constant pool.
    pub references: u32,
    node_type: TextId,
    member: TextId,
}

/// The node types and the members that a class's nodes name.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Texts(Vec<Box<str>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TextId(u32);

impl Texts {
    fn add(&mut self, text: &str) -> TextId {
        let id = TextId(self.0.len() as u32);
        self.0.push(text.into());
        id
    }

    fn get(&self, TextId(position): TextId) -> &str {
        &self.0[position as usize]
    }
}

impl Operation for NodeList {
    type Tally = Nodes;

    fn visit_class(&self, all: &mut Nodes, class: &Class<'_>) -> Result<(), class::Error> {
        let mut texts = Texts::default();
        let no_member = texts.add("");
        let mut type_labels = foldhash::HashMap::default();
        let mut nodes = Vec::new();
        let mut instructions = Vec::new();
        // A member's header comes before its other nodes.
        let mut member = no_member;
        let mut outcome = Ok(());
        class.file.for_each_node(|node| {
            let node_type = *type_labels
                .entry(node.node_type)
                .or_insert_with(|| texts.add(&node.node_type.label()));
            let mut references = 0;
            match (node.node_type, node.owner) {
                (_, None) => member = no_member,
                (NodeType::Part(Part::FieldHeader), Some(field)) => {
                    member = texts.add(&format!(".{}", field.name().decode()));
                }
                (NodeType::Part(Part::MethodHeader), Some(method)) => {
                    member = texts.add(&signature(&method));
                }
                (NodeType::Part(Part::Bytecode), Some(method)) => {
                    if let Some(code) = method.code() {
                        outcome = outcome.and(code.decode(&mut instructions));
                        references = pool_indexes(&code, &instructions).count() as u32;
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
        all.classes.push(ClassNodes {
            jar: Arc::clone(&class.root.jar),
            offset_in_jar: class.place.offset(),
            section: class.place.section(),
            name: class.file.name().dotted(),
            texts,
            nodes,
        });
        outcome
    }

    fn merge(&self, into: &mut Nodes, from: Nodes) {
        append(&mut into.classes, from.classes);
    }
}

fn signature(method: &Member<'_>) -> String {
    format!(
        ".{}{}",
        method.name().decode(),
        method.descriptor().decode()
    )
}

impl Nodes {
    /// In the order of the jars and of their bytes.
    pub(crate) fn rows(mut self) -> Vec<NodeRow> {
        self.classes.sort_unstable();
        let count = self.classes.iter().map(|class| class.nodes.len()).sum();
        let mut rows = Vec::with_capacity(count);
        for class in self.classes {
            let class = Arc::new(class);
            for position in 0..class.nodes.len() {
                rows.push(NodeRow {
                    class: Arc::clone(&class),
                    position,
                });
            }
        }
        rows
    }
}

/// A node with its class.
pub(crate) struct NodeRow {
    class: Arc<ClassNodes>,
    position: usize,
}

impl NodeRow {
    pub(crate) fn node(&self) -> &Node {
        &self.class.nodes[self.position]
    }

    pub(crate) fn node_type(&self) -> &str {
        self.class.texts.get(self.node().node_type)
    }

    /// The class, field or method that the node belongs to.
    pub(crate) fn symbol(&self) -> String {
        [&self.class.name, self.class.texts.get(self.node().member)].concat()
    }

    pub(crate) fn section(&self) -> &str {
        &self.class.section
    }

    pub(crate) fn jar(&self) -> &Jar {
        &self.class.jar
    }
}
