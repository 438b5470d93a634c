//! The fields of an event.

use jfrs::reader::event::Accessor;
use jfrs::reader::value_descriptor::{Primitive, ValueDescriptor};

use crate::jit::methods::{MethodId, Methods};

pub(super) fn field<'a>(value: &Accessor<'a>, path: &[&str]) -> Option<Accessor<'a>> {
    let (first, rest) = path.split_first()?;
    rest.iter()
        .try_fold(value.get_field(first)?, |value, name| value.get_field(name))?
        .resolve()
}

pub(super) fn text<'a>(value: &Accessor<'a>, path: &[&str]) -> Option<&'a str> {
    field(value, path)?.value.try_into().ok()
}

pub(super) fn flag(value: &Accessor<'_>, name: &str) -> Option<bool> {
    value.get_field(name)?.value.try_into().ok()
}

/// Widths differ between JDKs.
pub(super) fn number<T: TryFrom<i64>>(value: &Accessor<'_>, name: &str) -> Option<T> {
    let ValueDescriptor::Primitive(primitive) = value.get_field(name)?.value else {
        return None;
    };
    let wide = match *primitive {
        Primitive::Long(number) => number,
        Primitive::Integer(number) => number.into(),
        Primitive::Short(number) => number.into(),
        Primitive::Character(number) => u32::from(number).into(),
        _ => return None,
    };
    wide.try_into().ok()
}

/// `None` if the JVM had unloaded the method.
pub(super) fn method(methods: &mut Methods, owner: &Accessor<'_>, name: &str) -> Option<MethodId> {
    let method = owner.get_field(name)?;
    let class = text(&method, &["type", "name", "string"])?;
    let name = text(&method, &["name", "string"])?;
    Some(methods.id(class, name, text(&method, &["descriptor", "string"]), None))
}
