//! The kinds of constant, and their lengths.

use std::fmt;

macro_rules! tags {
    ($($name:ident = $byte:literal, $length:literal;)*) => {
        /// The kinds of constant, named as in the JVM specification.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum Tag { $($name = $byte),* }

        impl Tag {
            /// The kind with this tag byte.
            pub fn from_byte(byte: u8) -> Option<Self> {
                match byte { $($byte => Some(Self::$name),)* _ => None }
            }
        }

        /// Bytes in a constant, without the text of a `Utf8`. Zero marks an unknown tag.
        pub(super) const LENGTHS: [u8; 256] = {
            let mut lengths = [0; 256];
            $(lengths[$byte] = $length;)*
            lengths
        };
    };
}

tags! {
    Utf8 = 1, 3;
    Integer = 3, 5;
    Float = 4, 5;
    Long = 5, 9;
    Double = 6, 9;
    Class = 7, 3;
    String = 8, 3;
    Fieldref = 9, 5;
    Methodref = 10, 5;
    InterfaceMethodref = 11, 5;
    NameAndType = 12, 5;
    MethodHandle = 15, 4;
    MethodType = 16, 3;
    Dynamic = 17, 5;
    InvokeDynamic = 18, 5;
    Module = 19, 3;
    Package = 20, 3;
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
