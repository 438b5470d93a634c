//! Divides a class file into nodes, so that every byte belongs to exactly one.

use std::borrow::Cow;
use std::ops::Range;

use super::attribute::{Attribute, Attributes};
use super::code::Code;
use super::file::{ClassFile, Member};
use super::tag::Tag;
use super::text::Utf8;

/// What a run of bytes in a class file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum NodeType<'a> {
    /// A part that every class, or every member, has.
    Part(Part),
    /// One constant.
    Constant(Tag),
    /// One attribute. Of `Code`, only what stands before the bytecode.
    Attribute(Utf8<'a>),
}

/// The parts of a class file that are neither constants nor attributes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// The magic number, the version and the size of the pool.
    ClassHeader,
    /// The flags, the name, the superclass and the interfaces.
    ClassDeclaration,
    /// A field's flags, name, descriptor and number of attributes.
    FieldHeader,
    /// The same for a method.
    MethodHeader,
    /// A method's instructions.
    Bytecode,
    /// A method's exception handlers.
    ExceptionTable,
    /// The lengths of the other lists.
    Counts,
}

impl Part {
    /// Every part, in the order of their discriminants.
    pub const ALL: [Self; 7] = [
        Self::ClassHeader,
        Self::ClassDeclaration,
        Self::FieldHeader,
        Self::MethodHeader,
        Self::Bytecode,
        Self::ExceptionTable,
        Self::Counts,
    ];
}

impl NodeType<'_> {
    /// The name in reports. An attribute keeps its own, unless that is taken.
    pub fn label(&self) -> Cow<'_, str> {
        match self {
            Self::Part(Part::ClassHeader) => "class header".into(),
            Self::Part(Part::ClassDeclaration) => "class declaration".into(),
            Self::Part(Part::FieldHeader) => "field header".into(),
            Self::Part(Part::MethodHeader) => "method header".into(),
            Self::Part(Part::Bytecode) => "bytecode".into(),
            Self::Part(Part::ExceptionTable) => "exception table".into(),
            Self::Part(Part::Counts) => "list lengths".into(),
            Self::Constant(tag) => format!("{tag} constant").into(),
            Self::Attribute(name) if name.0.contains(&b' ') || *name == "bytecode" => {
                format!("attribute {}", name.decode()).into()
            }
            Self::Attribute(name) => name.decode(),
        }
    }
}

/// A run of bytes in a class file.
pub struct Node<'a> {
    /// Where it lies.
    pub span: Range<usize>,
    /// What it is.
    pub node_type: NodeType<'a>,
    /// The field or method that it belongs to.
    pub owner: Option<Member<'a>>,
}

impl ClassFile<'_> {
    /// Calls `visit` with each node, in file order.
    #[inline]
    pub fn for_each_node<'s>(&'s self, visit: impl FnMut(Node<'s>)) {
        let mut walk = Walk {
            position: 0,
            owner: None,
            visit,
        };
        walk.part(Part::ClassHeader, 10);
        for (tag, length) in self.pool().sizes() {
            walk.node(NodeType::Constant(tag), length);
        }
        walk.part(Part::ClassDeclaration, 8 + 2 * self.interface_count());
        walk.members(Part::FieldHeader, self.fields());
        walk.members(Part::MethodHeader, self.methods());
        walk.part(Part::Counts, 2);
        walk.attributes(self.attributes());
    }
}

struct Walk<'a, F> {
    position: usize,
    owner: Option<Member<'a>>,
    visit: F,
}

impl<'a, F: FnMut(Node<'a>)> Walk<'a, F> {
    #[inline(always)]
    fn node(&mut self, node_type: NodeType<'a>, length: usize) {
        let span = self.position..self.position + length;
        self.position = span.end;
        (self.visit)(Node {
            span,
            node_type,
            owner: self.owner,
        });
    }

    #[inline(always)]
    fn part(&mut self, part: Part, length: usize) {
        self.node(NodeType::Part(part), length);
    }

    fn members(&mut self, header: Part, members: impl Iterator<Item = Member<'a>>) {
        self.part(Part::Counts, 2);
        for member in members {
            self.owner = Some(member);
            self.part(header, 8);
            for attribute in member.attributes() {
                match member.code() {
                    Some(code) if attribute.name == "Code" => self.code(&attribute, &code),
                    _ => self.attribute(&attribute),
                }
            }
        }
        self.owner = None;
    }

    fn code(&mut self, attribute: &Attribute<'a>, code: &Code<'a>) {
        self.node(
            NodeType::Attribute(attribute.name),
            code.start() - self.position,
        );
        self.part(Part::Bytecode, code.size() as usize);
        match code.handlers().len() {
            0 => self.part(Part::Counts, 4),
            handlers => {
                self.part(Part::ExceptionTable, 2 + 8 * handlers);
                self.part(Part::Counts, 2);
            }
        }
        self.attributes(code.attributes());
    }

    fn attributes(&mut self, attributes: Attributes<'a>) {
        for attribute in attributes {
            self.attribute(&attribute);
        }
    }

    fn attribute(&mut self, attribute: &Attribute<'a>) {
        self.node(NodeType::Attribute(attribute.name), attribute.span().len());
    }
}
