//! Bytes by node type and by package.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use crate::class::{self, NodeType, Part, Tag, Utf8};
use crate::ops::counter::{ByName, update};
use crate::report::Table;
use crate::scan::{Class, Operation};

const DEBUG_ATTRIBUTES: [&str; 5] = [
    "LineNumberTable",
    "LocalVariableTable",
    "LocalVariableTypeTable",
    "SourceFile",
    "SourceDebugExtension",
];

pub(super) struct NodeTypes;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Amount {
    pub length: u64,
    pub count: u64,
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.length += other.length;
        self.count += other.count;
    }
}

#[derive(Clone, Copy, Default)]
struct Package {
    classes: Amount,
    debug_length: u64,
}

impl AddAssign for Package {
    fn add_assign(&mut self, other: Self) {
        self.classes += other.classes;
        self.debug_length += other.debug_length;
    }
}

#[derive(Default)]
pub(super) struct Sizes {
    parts: [Amount; Part::ALL.len()],
    constants: [Amount; 32],
    attributes: ByName<Amount>,
    packages: ByName<Package>,
}

impl Operation for NodeTypes {
    type Tally = Sizes;

    fn visit_class(&self, sizes: &mut Sizes, class: &Class<'_>) -> Result<(), class::Error> {
        let mut debug_length = 0;
        class.file.for_each_node(|node| {
            let amount = Amount {
                length: node.span.len() as u64,
                count: 1,
            };
            match node.node_type {
                NodeType::Part(part) => sizes.parts[part as usize] += amount,
                NodeType::Constant(tag) => sizes.constants[tag as usize] += amount,
                NodeType::Attribute(name) => {
                    update(&mut sizes.attributes, name.0, |total| *total += amount);
                    debug_length += if DEBUG_ATTRIBUTES.iter().any(|debug| name == *debug) {
                        amount.length
                    } else {
                        0
                    };
                }
            }
        });
        let name = class.file.name().0;
        let package = Package {
            classes: Amount {
                length: class.file.bytes().len() as u64,
                count: 1,
            },
            debug_length,
        };
        update(
            &mut sizes.packages,
            &name[..memchr::memrchr(b'/', name).unwrap_or(0)],
            |total| *total += package,
        );
        Ok(())
    }

    fn merge(&self, into: &mut Sizes, from: Sizes) {
        let totals = into.parts.iter_mut().chain(&mut into.constants);
        totals
            .zip(from.parts.into_iter().chain(from.constants))
            .for_each(|(total, amount)| *total += amount);
        from.attributes
            .into_iter()
            .for_each(|(name, amount)| *into.attributes.entry(name).or_default() += amount);
        from.packages
            .into_iter()
            .for_each(|(name, package)| *into.packages.entry(name).or_default() += package);
    }
}

impl Sizes {
    fn by_type(&self) -> impl Iterator<Item = (NodeType<'_>, Amount)> {
        let parts = Part::ALL.into_iter().map(NodeType::Part).zip(self.parts);
        let constants = (0..)
            .zip(self.constants)
            .filter_map(|(byte, amount)| Some((NodeType::Constant(Tag::from_byte(byte)?), amount)));
        let attributes = self
            .attributes
            .iter()
            .map(|(name, amount)| (NodeType::Attribute(Utf8(name)), *amount));
        parts
            .chain(constants)
            .chain(attributes)
            .filter(|(_, amount)| amount.count > 0)
    }

    pub fn total(&self) -> Amount {
        let mut total = Amount::default();
        self.by_type().for_each(|(_, amount)| total += amount);
        total
    }

    /// Classes, fields and methods.
    pub fn symbols(&self) -> u64 {
        [Part::ClassHeader, Part::FieldHeader, Part::MethodHeader]
            .iter()
            .map(|&part| self.parts[part as usize].count)
            .sum()
    }

    /// `node_types` and `packages`.
    pub fn tables(&self) -> [Table; 2] {
        let total = self.total().length;
        let types = self
            .by_type()
            .map(|(node_type, amount)| (node_type.label().into_owned(), amount));
        let types = Table::of("node_types", largest_first(types, |amount| amount.length))
            .text("node_type", |row| (&row.0).into())
            .integer("length", |row| row.1.length)
            .percent("percent", total, |row| row.1.length)
            .decimal("average", |row| row.1.length as f64 / row.1.count as f64)
            .integer("count", |row| row.1.count);
        let packages = self
            .packages
            .iter()
            .map(|(name, package)| (Utf8(name).dotted(), *package));
        let packages = Table::of(
            "packages",
            largest_first(packages, |package| package.classes.length),
        )
        .path("package", |row| (&row.0).into())
        .integer("length", |row| row.1.classes.length)
        .percent("percent", total, |row| row.1.classes.length)
        .integer("classes", |row| row.1.classes.count)
        .integer("debug_length", |row| row.1.debug_length)
        .ratio_percent("debug_percent", |row| {
            Some((row.1.debug_length, row.1.classes.length))
        });
        [types.build(), packages.build()]
    }
}

/// Ties go by name. Names that differ only in unpaired surrogates read the same, and are added up.
fn largest_first<T: Default + AddAssign>(
    rows: impl Iterator<Item = (String, T)>,
    length: fn(&T) -> u64,
) -> Vec<(String, T)> {
    let mut by_name = BTreeMap::<String, T>::new();
    rows.for_each(|(name, value)| *by_name.entry(name).or_default() += value);
    let mut rows = Vec::from_iter(by_name);
    rows.sort_by_key(|(_, value)| Reverse(length(value)));
    rows
}
