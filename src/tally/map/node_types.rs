//! Bytes by node type and by package.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use crate::class::{self, NodeType, Part, Tag, Utf8};
use crate::scan::{Class, Operation};
use crate::tally::counter::{ByName, add_each, update};

const DEBUG_ATTRIBUTES: [&str; 5] = [
    "LineNumberTable",
    "LocalVariableTable",
    "LocalVariableTypeTable",
    "SourceFile",
    "SourceDebugExtension",
];

/// Every constant's tag is below this.
pub(super) const TAG_LIMIT: usize = 32;

/// Adds up the nodes of each type, and the classes of each package.
pub(crate) struct NodeTypeCount;

/// A number of things, and their bytes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Amount {
    pub length: u64,
    pub count: u64,
}

impl Amount {
    fn one(length: usize) -> Self {
        Self {
            length: length as u64,
            count: 1,
        }
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.length += other.length;
        self.count += other.count;
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Package {
    pub classes: Amount,
    pub debug_length: u64,
}

impl AddAssign for Package {
    fn add_assign(&mut self, other: Self) {
        self.classes += other.classes;
        self.debug_length += other.debug_length;
    }
}

/// The total of a node type or a package.
pub(crate) struct Named<T> {
    pub name: String,
    pub total: T,
}

#[derive(Default)]
pub(crate) struct NodeTotals {
    parts: [Amount; Part::ALL.len()],
    constants: [Amount; TAG_LIMIT],
    attributes: ByName<Amount>,
    packages: ByName<Package>,
}

impl Operation for NodeTypeCount {
    type Tally = NodeTotals;

    fn visit_class(&self, totals: &mut NodeTotals, class: &Class<'_>) -> Result<(), class::Error> {
        let mut debug_length = 0;
        class.file.for_each_node(|node| {
            let amount = Amount::one(node.span.len());
            match node.node_type {
                NodeType::Part(part) => totals.parts[part as usize] += amount,
                NodeType::Constant(tag) => totals.constants[tag as usize] += amount,
                NodeType::Attribute(name) => {
                    update(&mut totals.attributes, name.0, |total| *total += amount);
                    if DEBUG_ATTRIBUTES.iter().any(|debug| name == *debug) {
                        debug_length += amount.length;
                    }
                }
            }
        });
        let class_name = class.file.name().0;
        let package_name = &class_name[..memchr::memrchr(b'/', class_name).unwrap_or(0)];
        let package = Package {
            classes: Amount::one(class.file.bytes().len()),
            debug_length,
        };
        update(&mut totals.packages, package_name, |total| {
            *total += package
        });
        Ok(())
    }

    fn merge(&self, into: &mut NodeTotals, from: NodeTotals) {
        add_each(&mut into.parts, &from.parts);
        add_each(&mut into.constants, &from.constants);
        for (name, amount) in from.attributes {
            *into.attributes.entry(name).or_default() += amount;
        }
        for (name, package) in from.packages {
            *into.packages.entry(name).or_default() += package;
        }
    }
}

impl NodeTotals {
    /// All nodes.
    pub(crate) fn total(&self) -> Amount {
        let mut total = Amount::default();
        for &amount in self
            .parts
            .iter()
            .chain(&self.constants)
            .chain(self.attributes.values())
        {
            total += amount;
        }
        total
    }

    /// The number of classes, fields and methods.
    pub(crate) fn symbols(&self) -> u64 {
        [Part::ClassHeader, Part::FieldHeader, Part::MethodHeader]
            .iter()
            .map(|&part| self.parts[part as usize].count)
            .sum()
    }

    /// The node types that occur, largest first.
    pub(crate) fn by_type(&self) -> Vec<Named<Amount>> {
        let mut by_name = BTreeMap::<String, Amount>::new();
        let mut add = |node_type: NodeType<'_>, amount: Amount| {
            if amount.count > 0 {
                *by_name.entry(node_type.label().into_owned()).or_default() += amount;
            }
        };
        for (part, amount) in Part::ALL.into_iter().zip(self.parts) {
            add(NodeType::Part(part), amount);
        }
        for (byte, amount) in (0..).zip(self.constants) {
            if let Some(tag) = Tag::from_byte(byte) {
                add(NodeType::Constant(tag), amount);
            }
        }
        for (name, &amount) in &self.attributes {
            add(NodeType::Attribute(Utf8(name)), amount);
        }
        largest_first(by_name, |amount| amount.length)
    }

    /// The packages, largest first.
    pub(crate) fn by_package(&self) -> Vec<Named<Package>> {
        // Names that differ only in unpaired surrogates read the same, and are added up.
        let mut by_name = BTreeMap::<String, Package>::new();
        for (name, &package) in &self.packages {
            *by_name.entry(Utf8(name).dotted()).or_default() += package;
        }
        largest_first(by_name, |package| package.classes.length)
    }
}

/// Ties go by name.
fn largest_first<T>(by_name: BTreeMap<String, T>, length: fn(&T) -> u64) -> Vec<Named<T>> {
    let mut rows: Vec<_> = by_name
        .into_iter()
        .map(|(name, total)| Named { name, total })
        .collect();
    rows.sort_by_key(|row| Reverse(length(&row.total)));
    rows
}
