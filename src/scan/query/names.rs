//! The parts of the names of classes and files.

/// Stands for what a narrow column has cut off.
pub(super) const ELLIPSIS: char = '…';

/// Whether `end` is the whole of the dotted `name`, or its last parts.
pub(super) fn ends_in(name: &str, end: &str) -> bool {
    name.strip_suffix(end)
        .is_some_and(|before| before.is_empty() || before.ends_with('.') || end.is_empty())
}

/// A class's name with dots before inner classes too, and without a Scala object's closing `$`.
pub(super) fn dotted(class: &str) -> String {
    class
        .replace(['/', '$'], ".")
        .trim_end_matches('.')
        .to_owned()
}

pub(super) fn last_part(class: &str) -> &str {
    class.rsplit(['.', '/']).next().unwrap_or(class)
}

/// Whether the last part starts like the name of a class.
pub(super) fn is_capitalized(name: &str) -> bool {
    last_part(name).starts_with(char::is_uppercase)
}

/// Whether the text ends like the name of a file of source or code.
pub(super) fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.')
        .is_some_and(|(_, extension)| is_file_extension(extension))
}

pub(super) fn is_file_extension(text: &str) -> bool {
    [
        "java", "kt", "kts", "scala", "groovy", "clj", "class", "jar", "war", "so",
    ]
    .contains(&text)
}
