//! What tells one method from all others, wherever it was read.

use std::fmt;

/// A method's class, name and descriptor. Identities order by these, in turn.
///
/// `Text` is `String` where the names are owned, and `&str` or `&[u8]` where they are lent by something that
/// packs them, as lists of millions of methods do. Logs may lack the descriptor, so theirs is an `Option`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity<Text = String, Descriptor = Text> {
    /// The dotted name of its class: `java.util.Map$Entry`.
    pub class: Text,
    /// Its name.
    pub name: Text,
    /// The types of its parameters and result: `(I)V`.
    pub descriptor: Descriptor,
}

impl<Text: AsRef<str>, Descriptor> Identity<Text, Descriptor> {
    /// The class and the name, which overloads share: `java.util.Map.get`.
    pub fn qualified_name(&self) -> String {
        [self.class.as_ref(), ".", self.name.as_ref()].concat()
    }
}

impl Identity {
    /// Lends the names as bytes.
    pub fn as_bytes(&self) -> Identity<&[u8]> {
        Identity {
            class: self.class.as_bytes(),
            name: self.name.as_bytes(),
            descriptor: self.descriptor.as_bytes(),
        }
    }
}

/// The qualified name and then the descriptor: `java.util.List.size()I`.
impl<Text: fmt::Display> fmt::Display for Identity<Text> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}{}", self.class, self.name, self.descriptor)
    }
}

/// A dotted class or package name as class files and paths spell it: `java/util/Map$Entry`.
pub fn internal_name(dotted: &str) -> String {
    dotted.replace('.', "/")
}
