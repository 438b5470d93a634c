//! Text for people to read.

use std::borrow::Cow;

/// Whether a character would steer a terminal or reorder the text around it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` with unprintable characters spelled out, as in `\n` and `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    // With no early exit, the compiler can test many bytes at once.
    let is_plain_ascii = text
        .bytes()
        .fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if is_plain_ascii || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut spelled = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unprintable(character) {
            spelled.extend(character.escape_default());
        } else {
            spelled.push(character);
        }
    }
    spelled.into()
}

/// A count with commas between thousands.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A label that starts with a regular plural, such as `classes found`, made singular for a count of 1.
pub fn agreeing(count: u64, label: &str) -> String {
    if count != 1 {
        return label.to_owned();
    }
    let (noun, rest) = label.split_at(label.find(' ').unwrap_or(label.len()));
    let ending = if noun.ends_with("sses") || noun.ends_with("ches") {
        "es"
    } else {
        "s"
    };
    let singular = noun.strip_suffix(ending).unwrap_or(noun);
    format!("{singular}{rest}")
}

/// The first `shown` names, and how many more there are.
pub(crate) fn abridged(mut names: impl Iterator<Item = String>, shown: usize) -> String {
    let mut parts: Vec<_> = names.by_ref().take(shown).collect();
    let more = names.count();
    if more > 0 {
        parts.push(format!("and {more} more"));
    }
    parts.join(", ")
}

/// Whether a spreadsheet would run a CSV cell with this text, quoted or not.
pub fn could_be_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r'])
}
