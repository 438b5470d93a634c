//! A task's own numbering of classes and methods.

use std::ops::Range;

use quick_xml::events::BytesStart;

use crate::class::descriptor::from_source;
use crate::jit::methods::{MethodId, Methods};
use crate::jit::read::xml::{attribute, attributes, number, unescape};

/// Most are never looked at again, so they are kept as raw text and read on demand.
#[derive(Default)]
pub(super) struct Symbols {
    text: String,
    by_id: foldhash::HashMap<u32, Symbol>,
}

struct Symbol {
    /// For a type its name, and for a method all its attributes.
    text: Range<usize>,
    size: Option<u32>,
}

impl Symbols {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.by_id.clear();
    }

    pub(super) fn define(&mut self, id: u32, text: &str, size: Option<u32>) {
        let start = self.text.len();
        self.text.push_str(text);
        self.by_id.insert(
            id,
            Symbol {
                text: start..self.text.len(),
                size,
            },
        );
    }

    fn get(&self, id: u32) -> Option<&str> {
        self.text.get(self.by_id.get(&id)?.text.clone())
    }

    pub(super) fn size(&self, method: u32) -> Option<u32> {
        self.by_id.get(&method)?.size
    }

    /// How often the method had been called.
    pub(super) fn invocations(&self, method: u32) -> Option<u64> {
        let tag = BytesStart::from_content(self.get(method)?, 0);
        number(attribute(&tag, "iicount"))
    }

    fn type_descriptor(&self, id: &str) -> Option<String> {
        Some(from_source(&unescape(self.get(id.parse().ok()?)?)))
    }

    fn descriptor(&self, parameters: &str, result: &str) -> Option<String> {
        let parameters: String = parameters
            .split_whitespace()
            .map(|id| self.type_descriptor(id))
            .collect::<Option<_>>()?;
        Some(format!("({parameters}){}", self.type_descriptor(result)?))
    }

    pub(super) fn method(&self, methods: &mut Methods, id: u32) -> Option<MethodId> {
        let tag = BytesStart::from_content(self.get(id)?, 0);
        let [holder, name, result, parameters] =
            attributes(&tag, ["holder", "name", "return", "arguments"]);
        let descriptor =
            result.and_then(|result| self.descriptor(parameters.unwrap_or_default(), result));
        let class = unescape(self.get(number(holder)?)?);
        Some(methods.id(
            &class,
            &unescape(name?),
            descriptor.as_deref(),
            self.size(id),
        ))
    }
}
