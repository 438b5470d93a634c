//! The LocalVariableTable and LocalVariableTypeTable attributes.

use std::ops::Range;

use super::code::Code;

/// The name of a local variable over a range of offsets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalName {
    /// Whether the type is a generic signature, and not a descriptor.
    pub is_generic: bool,
    /// The first offset at which it has a value.
    pub start: u16,
    /// How many bytes it keeps it for.
    pub length: u16,
    /// The pool index of its name.
    pub name: u16,
    /// Its slot.
    pub slot: u16,
    /// The pool index of its type.
    pub type_text: u16,
}

impl LocalName {
    /// The offsets at which it has a value.
    pub fn scope(&self) -> Range<u32> {
        self.start.into()..u32::from(self.start) + u32::from(self.length)
    }
}

/// The attribute that holds the names with or without generic types.
pub(super) fn table_name(is_generic: bool) -> &'static str {
    if is_generic {
        "LocalVariableTypeTable"
    } else {
        "LocalVariableTable"
    }
}

impl Code<'_> {
    /// The rows of both kinds of table, in file order.
    pub fn local_names(&self) -> Vec<LocalName> {
        let mut names = Vec::new();
        for mut attribute in self.attributes() {
            let is_generic = attribute.name == table_name(true);
            if !is_generic && attribute.name != table_name(false) {
                continue;
            }
            for row in attribute.body.table::<10>().unwrap_or_default() {
                let [start, length, name, type_text, slot] =
                    [0, 2, 4, 6, 8].map(|at| u16::from_be_bytes([row[at], row[at + 1]]));
                names.push(LocalName {
                    is_generic,
                    start,
                    length,
                    name,
                    slot,
                    type_text,
                });
            }
        }
        names
    }
}
