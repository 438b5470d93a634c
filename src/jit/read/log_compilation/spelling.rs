//! How LogCompilation writes a method in an attribute.

use crate::jit::methods::{MethodId, Methods};
use crate::jit::read::xml::unescape;

/// `demo.Workload mix (J)J`, where the name may hold spaces.
pub(super) fn method(methods: &mut Methods, spelled: &str, size: Option<u32>) -> Option<MethodId> {
    let spelled = unescape(spelled);
    let (class, rest) = spelled.split_once(' ')?;
    let (name, descriptor) = rest.split_at(rest.rfind(" (")?);
    Some(methods.id(class, name, Some(&descriptor[1..]), size))
}
