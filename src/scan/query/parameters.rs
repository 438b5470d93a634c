//! What a text says of a method's parameters: a descriptor, or types as Java or Kotlin source has them.

use super::names::{ends_in, is_file_name, last_part};
use crate::class::descriptor;

const PRIMITIVES: [&str; 8] = [
    "boolean", "byte", "char", "double", "float", "int", "long", "short",
];

/// A descriptor, with or without its result, or `(int,String[])`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Parameters(String);

impl Parameters {
    /// The parameters that `text` starts with, and their length. `is_attached` if no space parts them from a name.
    pub(super) fn at_start_of(text: &str, is_attached: bool) -> Option<(Self, usize)> {
        let inside = text.strip_prefix('(')?;
        let (list, after) = inside.split_at(inside.find(['(', ')'])?);
        let after = after.strip_prefix(')')?;
        let length = text.len() - after.len();
        // Flame graphs keep the semicolon for their own use.
        let as_descriptor = |text: &str| text.replace('|', ";");
        if !list.contains([' ', ','])
            && descriptor::parameter_types(&as_descriptor(list)).all(is_type_descriptor)
        {
            let length = length + result_length(after);
            return Some((Self(as_descriptor(&text[..length])), length));
        }
        Some((Self::from_source(list, is_attached)?, length))
    }

    /// `final int a, List<T> b` or `a: Int`. Where it is not `is_expected`, each type must look like one.
    pub(super) fn from_source(list: &str, is_expected: bool) -> Option<Self> {
        let list = without_type_arguments(list)
            .replace("[ ]", "[]")
            .replace("...", "[]");
        if list.is_empty() {
            return Some(Self("()".to_owned()));
        }
        let mut types = Vec::new();
        for parameter in list.split(',') {
            let name = source_type(parameter)?;
            let element = name.trim_end_matches("[]");
            let looks_like_type =
                PRIMITIVES.contains(&element) || last_part(element).starts_with(char::is_uppercase);
            if !is_expected && !looks_like_type {
                return None;
            }
            types.push(name);
        }
        Some(Self(format!("({})", types.join(","))))
    }

    pub(super) fn is_descriptor(&self) -> bool {
        !self.0.ends_with(')')
    }

    /// Some profilers print `()` after every method.
    pub(super) fn is_empty(&self) -> bool {
        self.0 == "()"
    }

    pub(super) fn match_exactly(&self, method_descriptor: &str) -> bool {
        matches_exactly(&self.0, method_descriptor)
    }

    /// Whether the types could have been compiled to those of the descriptor.
    pub(super) fn match_erased(&self, method_descriptor: &str) -> bool {
        if self.is_descriptor() {
            return false;
        }
        let typed = self.0.trim_matches(['(', ')']).replace('$', ".");
        let typed: Vec<_> = typed.split_terminator(',').collect();
        let declared = descriptor::parameters(method_descriptor, ",").replace('$', ".");
        let mut declared: Vec<_> = declared.split_terminator(',').collect();
        if declared.len() > typed.len()
            && declared.last() == Some(&"kotlin.coroutines.Continuation")
        {
            declared.pop();
        }
        typed.len() == declared.len()
            && typed
                .iter()
                .zip(declared)
                .all(|(typed, declared)| erases_to(typed, declared))
    }
}

/// `typed` is a descriptor, with or without its result, or a list of Java types.
pub(super) fn matches_exactly(typed: &str, method_descriptor: &str) -> bool {
    if typed.contains(')') && method_descriptor.starts_with(&crate::class::internal_name(typed)) {
        return true;
    }
    let declared = descriptor::parameters(method_descriptor, ",").replace('$', ".");
    let listed = typed.trim_matches(['(', ')']).replace('$', ".");
    let is_same_type =
        |(typed, declared): (&str, &str)| !typed.is_empty() && ends_in(declared, typed);
    listed.split(',').count() == declared.split(',').count()
        && listed.split(',').zip(declared.split(',')).all(is_same_type)
}

fn erases_to(typed: &str, declared: &str) -> bool {
    let element = typed.trim_end_matches("[]");
    let is_type_variable =
        element.starts_with(char::is_uppercase) && !element.contains(char::is_lowercase);
    if is_type_variable {
        return declared.ends_with(&typed[element.len()..]) && !PRIMITIVES.contains(&declared);
    }
    let in_kotlin = typed.strip_prefix("kotlin.").unwrap_or(typed);
    match in_kotlin {
        "Any" => declared == "java.lang.Object",
        "Int" => declared == "int" || declared == "java.lang.Integer",
        "Char" => declared == "char" || declared == "java.lang.Character",
        "Array" => declared.ends_with("[]"),
        _ => {
            let as_primitive = in_kotlin.replace("Array", "[]").to_lowercase();
            declared == as_primitive || ends_in(declared, in_kotlin.trim_start_matches("Mutable"))
        }
    }
}

fn is_type_descriptor(text: &str) -> bool {
    match text.trim_start_matches('[').as_bytes() {
        [letter] => descriptor::primitive(*letter).is_some(),
        [b'L', .., b';'] => true,
        _ => false,
    }
}

/// The length of the type descriptor that `text` starts with, or 0.
fn result_length(text: &str) -> usize {
    let element = text.trim_start_matches('[');
    let dimensions = text.len() - element.len();
    match element.bytes().next() {
        Some(b'L') => match element.find([';', '|', ' ']) {
            Some(end) if !element[end..].starts_with(' ') => dimensions + end + 1,
            _ => 0,
        },
        Some(letter) if descriptor::primitive(letter).is_some() => dimensions + 1,
        _ => 0,
    }
}

fn without_type_arguments(list: &str) -> String {
    let mut depth = 0_usize;
    let mut erased = String::new();
    for letter in list.chars() {
        match letter {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => erased.push(letter),
            _ => {}
        }
    }
    erased
}

/// The type of one parameter, or `None` for other text, such as `12 bytes`, `A.java:12` or `Native Method`.
fn source_type(parameter: &str) -> Option<&str> {
    let without_default = parameter.split('=').next()?;
    let without_kotlin_name = without_default.rsplit(':').next()?;
    let mut words = without_kotlin_name
        .split_whitespace()
        .filter(|word| !["final", "class"].contains(word) && !word.starts_with('@'));
    let name = words.next()?.trim_end_matches(['?', '!']);
    let is_rest_a_name = words
        .all(|word| word.starts_with(|first: char| first.is_lowercase() || "_$".contains(first)));
    let is_type = name.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first))
        && name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_$.[]".contains(letter))
        && !is_file_name(name)
        && name != "SourceFile";
    if is_type && is_rest_a_name {
        Some(name)
    } else {
        None
    }
}
