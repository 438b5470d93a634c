//! A method's name in a configuration file.
//!
//! A [`Query`](super::Query) lets the scanned classes decide what was meant. A rule of a gate must not: an exemption
//! would pass to another method on the day its own is removed. So a pattern has one reading, and fits only exactly.

use super::names::{dotted, ends_in, last_part};
use super::parameters;

#[derive(Debug, Clone)]
pub(crate) struct MethodPattern {
    /// The end of the class's name, with dots for `/` and `$`.
    class: String,
    method: String,
    /// From the parenthesis on, without spaces.
    parameters: Option<String>,
}

impl MethodPattern {
    /// `None` unless the text names both a class and a method.
    pub(crate) fn parse(written: &str) -> Option<Self> {
        let text = without_log_columns(written.trim().trim_start_matches("at "));
        let (name, parentheses) = text.split_at(text.find('(').unwrap_or(text.len()));
        let name = name.trim_end_matches([' ', ':']);
        // LogCompilation writes `a.b.C method (I)V`, but Kotlin's names can hold spaces too.
        let spaced = if text.contains(" (") {
            name.split_once(' ')
        } else {
            None
        };
        let (class, method) = name
            .split_once("::")
            .or_else(|| name.split_once('#'))
            .or(spaced)
            .or_else(|| name.rsplit_once('.'))?;
        // A stack trace has the module in front.
        let without_module = if class.contains('.') {
            class.rsplit('/').next()?
        } else {
            class
        };
        let class = dotted(without_module);
        if class.is_empty() || method.is_empty() {
            return None;
        }
        let has_parameters = !parentheses.is_empty() && !is_source_position(parentheses);
        let parameters = if has_parameters {
            Some(without_names(parentheses))
        } else {
            None
        };
        Some(Self {
            class,
            method: method.trim_matches('"').to_owned(),
            parameters,
        })
    }

    /// `class` is dotted. A Scala object's closing `$` may be left out.
    pub(crate) fn matches_class(&self, class: &str) -> bool {
        // The first test spares nearly every class the copy.
        class
            .trim_end_matches(['$', '.'])
            .ends_with(last_part(&self.class))
            && ends_in(&dotted(class), &self.class)
    }

    pub(crate) fn matches_name(&self, name: &str) -> bool {
        name == self.method || (name == "<init>" && self.may_name_constructor())
    }

    pub(crate) fn matches_parameters(&self, descriptor: &str) -> bool {
        self.parameters
            .as_ref()
            .is_none_or(|typed| parameters::matches_exactly(typed, descriptor))
    }

    /// A pattern with stars that matches `class.method` whenever this does.
    pub(crate) fn rough_pattern(&self) -> String {
        let method = if self.may_name_constructor() {
            ""
        } else {
            &self.method
        };
        format!("*{}*.*{method}", last_part(&self.class))
    }

    fn may_name_constructor(&self) -> bool {
        self.method == "new" || self.method == last_part(&self.class)
    }
}

/// A line of a JIT log has numbers and flags in front, and a loop's offset and the size behind.
fn without_log_columns(mut text: &str) -> &str {
    if let Some((before, _)) = text.split_once("::")
        && let Some(space) = before.rfind(' ')
    {
        text = &text[space + 1..];
    }
    if let Some((name, _)) = text.split_once(" @ ") {
        text = name;
    }
    match text.rsplit_once(" (") {
        Some((name, size)) if size.contains(" bytes)") => name,
        _ => text,
    }
}

fn is_source_position(parentheses: &str) -> bool {
    [".java)", ".kt)", ".scala)", ".groovy)", ":"]
        .iter()
        .any(|mark| parentheses.contains(mark))
        || parentheses == "(Unknown Source)"
}

/// `(int a, long... b)` as `(int,long[])`.
fn without_names(parentheses: &str) -> String {
    let inside = parentheses.trim_start_matches('(');
    let (list, result) = inside.split_at(inside.rfind(')').unwrap_or(0));
    let mut types = Vec::new();
    for parameter in list.split(',') {
        let mut words = parameter.split_whitespace();
        types.push(words.find(|word| *word != "final").unwrap_or_default());
    }
    format!("({}{}", types.join(","), result.trim()).replace("...", "[]")
}
