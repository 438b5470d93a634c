//! A method's name as people have it at hand: from source, a JIT log, a stack trace or `javap`.

use std::str::FromStr;

use crate::class::descriptor;
use crate::ops::Error;

/// Names one method, or several.
#[derive(Debug, Clone)]
pub struct Query {
    /// The end of the class's name, with dots for `/` and `$`. Empty for any class.
    class: String,
    pub(super) method: String,
    /// From the parenthesis on, without spaces.
    parameters: Option<String>,
    typed: String,
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let text = typed.trim().trim_start_matches("at ");
        // A line of a JIT log has numbers and flags in front, and may have a loop's offset behind.
        let text =
            text.find("::").and_then(|separator| text[..separator].rfind(' ')).map_or(text, |space| &text[space + 1..]);
        let text = text.split_once(" @ ").map_or(text, |(name, _)| name);
        let text = text.rsplit_once(" (").filter(|(_, size)| size.contains(" bytes)")).map_or(text, |(name, _)| name);
        let (name, parameters) = text.split_at(text.find('(').unwrap_or(text.len()));
        let name = name.trim_end_matches([' ', ':']);
        // LogCompilation writes `a.b.C method (I)V`, but Kotlin's names can hold spaces too.
        let spaced = text.contains(" (").then(|| name.split_once(' ')).flatten();
        let split = name.split_once("::").or_else(|| name.split_once('#')).or(spaced).or_else(|| name.rsplit_once('.'));
        let (class, method) = split.unwrap_or(("", name));
        if method.is_empty() {
            return Err(Error::new("name a method, as in PoolChunk.allocate"));
        }
        // A stack trace has the module in front, and a source position in the parentheses.
        let class = if class.contains('.') { class.rsplit('/').next().unwrap_or(class) } else { class };
        let is_position =
            [".java", ".kt", ".scala", ".groovy"].iter().any(|end| parameters.contains(&format!("{end})")))
                || parameters.contains([':'])
                || parameters == "(Unknown Source)";
        Ok(Self {
            class: class.replace(['/', '$'], ".").trim_end_matches('.').to_owned(),
            method: method.trim_matches('"').to_owned(),
            parameters: (!parameters.is_empty() && !is_position)
                .then(|| without_names(parameters).replace("...", "[]")),
            typed: typed.to_owned(),
        })
    }
}

/// `(int a, long b)` as `(int,long)`.
fn without_names(parameters: &str) -> String {
    let (list, result) =
        parameters.trim_start_matches('(').split_at(parameters.trim_start_matches('(').rfind(')').unwrap_or(0));
    let types =
        list.split(',').map(|parameter| parameter.split_whitespace().find(|word| *word != "final").unwrap_or_default());
    format!("({}{}", types.collect::<Vec<_>>().join(","), result.trim())
}

/// Whether `end` is the whole of the dotted `name`, or its last parts.
fn ends_in(name: &str, end: &str) -> bool {
    name.strip_suffix(end).is_some_and(|before| before.is_empty() || before.ends_with('.') || end.is_empty())
}

impl Query {
    pub(super) fn names_class(&self) -> bool {
        !self.class.is_empty()
    }

    pub(super) fn typed(&self) -> &str {
        &self.typed
    }

    /// The last part of the class's name.
    pub(super) fn simple_class(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    /// `class` is dotted. A Scala object's closing `$` may be left out.
    pub(super) fn matches_class(&self, class: &str) -> bool {
        ends_in(class.replace('$', ".").trim_end_matches('.'), &self.class)
    }

    pub(super) fn matches_method(&self, name: &str, method_descriptor: &str) -> bool {
        let is_constructor = name == "<init>" && (self.method == "new" || self.method == self.simple_class());
        (name == self.method || is_constructor)
            && self.parameters.as_ref().is_none_or(|typed| matches_parameters(typed, method_descriptor))
    }
}

/// `typed` is a descriptor, with or without its result, or a list of Java types.
fn matches_parameters(typed: &str, method_descriptor: &str) -> bool {
    let as_source = descriptor::parameters(method_descriptor, ",").replace('$', ".");
    let listed = typed.trim_matches(['(', ')']).replace('$', ".");
    let same_types = || {
        listed.split(',').count() == as_source.split(',').count()
            && listed
                .split(',')
                .zip(as_source.split(','))
                .all(|(typed, declared)| !typed.is_empty() && ends_in(declared, typed))
    };
    method_descriptor.starts_with(&typed.replace('.', "/")) && typed.contains(')') || same_types()
}

#[cfg(test)]
mod tests {
    use super::Query;

    fn matches(typed: &str) -> bool {
        let query: Query = typed.parse().unwrap();
        query.matches_class("io.netty.Pool$Chunk") && query.matches_method("allocate", "(I[Ljava/lang/String;)Z")
    }

    #[test]
    fn spellings_that_people_have_at_hand() {
        for typed in [
            "allocate",
            "  @ 12   io.netty.Pool$Chunk::allocate (400 bytes)   hot method too big",
            "98   64 %  4       io.netty.Pool$Chunk::allocate @ 4 (29 bytes)",
            "Chunk.allocate(final int a, String[] b)",
            "Chunk.allocate",
            "Pool.Chunk#allocate(int, String...)",
            "io.netty.Pool$Chunk::allocate (367 bytes)   hot method too big",
            "io/netty/Pool$Chunk.allocate:(I[Ljava/lang/String;)Z",
            "io.netty.Pool$Chunk allocate (I[Ljava/lang/String;)Z",
            "Pool$Chunk::allocate(I[Ljava.lang.String;)",
            "\tat io.netty/io.netty.Pool$Chunk.allocate(Pool.java:301)",
        ] {
            assert!(matches(typed), "{typed}");
        }
        for typed in [
            "hunk.allocate",
            "Pool.allocate",
            "Chunk.alloc",
            "Chunk.allocate()",
            "Chunk.allocate(int)",
            "Chunk.allocate(I)Z",
        ] {
            assert!(!matches(typed), "{typed}");
        }
    }
}
