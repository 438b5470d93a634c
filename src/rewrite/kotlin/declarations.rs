//! Lists the inline functions and accessors that the metadata of a class or a file declares.
//!
//! The annotation's `d1` holds two protocol buffers: the table of strings, and then the declarations. A function's JVM
//! name is given only if it differs from its Kotlin name, and its descriptor only if it does not follow from its types.

use super::message::{Message, Unreadable, delimited};
use super::strings::Strings;
use crate::class::Utf8;

/// The fields that list the members.
pub(super) struct Container {
    functions: u64,
    properties: u64,
}

pub(super) const CLASS: Container = Container {
    functions: 9,
    properties: 10,
};
pub(super) const FILE: Container = Container {
    functions: 3,
    properties: 4,
};

/// In a function and in a property.
const JVM_SIGNATURE: u64 = 100;
const SIGNATURE_NAME: u64 = 1;
const SIGNATURE_DESCRIPTOR: u64 = 2;

const FUNCTION_OLD_FLAGS: u64 = 1;
const FUNCTION_NAME: u64 = 2;
const FUNCTION_RESULT: u64 = 3;
const FUNCTION_RECEIVER: u64 = 5;
const FUNCTION_PARAMETERS: u64 = 6;
const FUNCTION_FLAGS: u64 = 9;
/// A receiver from a table of types, and the three forms of context parameters.
const FUNCTION_OTHER_PARAMETERS: [u64; 4] = [8, 10, 11, 13];
const FUNCTION_IS_INLINE: u64 = 1 << 10;
const PARAMETER_TYPE: u64 = 3;
const TYPE_CLASS: u64 = 6;

struct Accessor {
    /// The field of the property.
    flags: u64,
    /// The field of the property's JVM signature.
    signature: u64,
}

const GETTER: Accessor = Accessor {
    flags: 7,
    signature: 3,
};
const SETTER: Accessor = Accessor {
    flags: 8,
    signature: 4,
};
const ACCESSOR_IS_INLINE: u64 = 1 << 8;

/// The longest that a class file can hold.
const LONGEST_DESCRIPTOR: usize = u16::MAX as usize;

/// An inline function or accessor as a JVM method.
pub(super) struct Signature<'a> {
    pub name: Utf8<'a>,
    /// `None` if it could not be worked out.
    pub descriptor: Option<Vec<u8>>,
}

/// Calls `visit` with each inline function and accessor.
pub(super) fn for_each_inline<'a>(
    container: &Container,
    data: &[Utf8<'_>],
    texts: &'a [Utf8<'a>],
    mut visit: impl FnMut(Signature<'a>),
) -> Result<(), Unreadable> {
    let bytes = bytes_of(data)?;
    let mut rest = &bytes[..];
    let strings = Strings::new(&Message::parse(delimited(&mut rest)?)?, texts)?;
    let members = Message::parse(rest)?;

    for function in members.children(container.functions)? {
        let is_inline = match function.number(FUNCTION_FLAGS) {
            Some(flags) => flags & FUNCTION_IS_INLINE != 0,
            // The old flags are laid out differently, so it may be.
            None => function.has(FUNCTION_OLD_FLAGS),
        };
        if is_inline {
            let given = function.child(JVM_SIGNATURE)?;
            let mut signature = signature(&given, function.number(FUNCTION_NAME), &strings)?;
            if signature.descriptor.is_none() {
                signature.descriptor = usual_descriptor(&function, &strings);
            }
            visit(signature);
        }
    }
    for property in members.children(container.properties)? {
        let signatures = property.child(JVM_SIGNATURE)?;
        for accessor in [GETTER, SETTER] {
            let flags = property.number(accessor.flags).unwrap_or(0);
            // An accessor without a signature has no method.
            if flags & ACCESSOR_IS_INLINE != 0 && signatures.has(accessor.signature) {
                visit(signature(
                    &signatures.child(accessor.signature)?,
                    None,
                    &strings,
                )?);
            }
        }
    }
    Ok(())
}

/// After a leading NUL, each character is one byte. Without it they are packed in an older way.
fn bytes_of(data: &[Utf8<'_>]) -> Result<Vec<u8>, Unreadable> {
    let text: String = data.iter().map(|piece| piece.decode()).collect();
    let characters = text.strip_prefix('\0').ok_or(Unreadable)?.chars();
    characters
        .map(|character| u8::try_from(character).map_err(|_| Unreadable))
        .collect()
}

fn signature<'a>(
    given: &Message<'_>,
    kotlin_name: Option<u64>,
    strings: &Strings<'a>,
) -> Result<Signature<'a>, Unreadable> {
    let name = given
        .number(SIGNATURE_NAME)
        .or(kotlin_name)
        .ok_or(Unreadable)?;
    let descriptor = match given.number(SIGNATURE_DESCRIPTOR) {
        Some(number) => Some(strings.text(number)?.0.to_vec()),
        None => None,
    };
    Ok(Signature {
        name: strings.text(name)?,
        descriptor,
    })
}

/// The descriptor that follows from the classes of the receiver, the parameters and the result.
fn usual_descriptor(function: &Message<'_>, strings: &Strings<'_>) -> Option<Vec<u8>> {
    if FUNCTION_OTHER_PARAMETERS
        .iter()
        .any(|&field| function.has(field))
    {
        return None;
    }
    let type_at = |owner: &Message<'_>, field| {
        let class = owner.child(field).ok()?.number(TYPE_CLASS)?;
        strings.class_descriptor(class)
    };
    let mut descriptor = vec![b'('];
    if function.has(FUNCTION_RECEIVER) {
        descriptor.extend(type_at(function, FUNCTION_RECEIVER)?);
    }
    for parameter in function.children(FUNCTION_PARAMETERS).ok()? {
        descriptor.extend(type_at(&parameter, PARAMETER_TYPE)?);
        if descriptor.len() > LONGEST_DESCRIPTOR {
            return None;
        }
    }
    descriptor.push(b')');
    descriptor.extend(type_at(function, FUNCTION_RESULT)?);
    Some(descriptor)
}
