//! Method and field descriptors, spelled as in Java source.

use super::identity::internal_name;

/// The parameter types of a method descriptor, each still in descriptor form.
///
/// Whatever is malformed comes out as one last item, so nothing is hidden.
pub fn parameter_types(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut rest = descriptor.strip_prefix('(').unwrap_or(descriptor);
    std::iter::from_fn(move || {
        if rest.is_empty() || rest.starts_with(')') {
            return None;
        }
        let (parameter, after) = rest.split_at(first_type_length(rest.as_bytes()));
        rest = after;
        Some(parameter)
    })
}

/// The parameters of a method descriptor: `int, java.lang.String[]` when `separator` is `", "`.
pub fn parameters(descriptor: &str, separator: &str) -> String {
    let mut text = String::with_capacity(descriptor.len() + 16);
    for (position, parameter) in parameter_types(descriptor).enumerate() {
        if position > 0 {
            text.push_str(separator);
        }
        push_type(&mut text, parameter);
    }
    text
}

/// What a class constant names: a class, or an array type in descriptor form.
pub fn class_name(name: &str) -> String {
    if !name.starts_with('[') {
        return name.replace('/', ".");
    }
    let mut text = String::new();
    push_type(&mut text, name);
    text
}

/// Appends a field descriptor such as `[I` as `int[]`.
pub fn push_type(text: &mut String, descriptor: &str) {
    let element = descriptor.trim_start_matches('[');
    let class = element
        .strip_prefix('L')
        .and_then(|name| name.strip_suffix(';'));
    if let Some(class) = class {
        text.push_str(&class.replace('/', "."));
    } else if let &[letter] = element.as_bytes() {
        text.push_str(primitive(letter).unwrap_or(element));
    } else {
        text.push_str(element);
    }
    text.extend(std::iter::repeat_n("[]", descriptor.len() - element.len()));
}

/// A type as Java source spells it, such as `int[]`, in descriptor form. One that is already an array's stays.
pub fn from_source(name: &str) -> String {
    let element = name.trim_end_matches("[]");
    let brackets = "[".repeat((name.len() - element.len()) / 2);
    match b"BCDFIJSVZ"
        .iter()
        .find(|&&letter| primitive(letter) == Some(element))
    {
        Some(&letter) => format!("{brackets}{}", char::from(letter)),
        None if name.starts_with('[') => internal_name(name),
        None => format!("{brackets}L{};", internal_name(element)),
    }
}

/// The stack slots of a value of the type that `descriptor` starts with.
pub fn slots(descriptor: &[u8]) -> i32 {
    match descriptor.first() {
        Some(b'J' | b'D') => 2,
        Some(b'V') => 0,
        _ => 1,
    }
}

/// The parameter types of a method descriptor, and its result.
pub fn split(descriptor: &[u8]) -> (impl Iterator<Item = &[u8]>, &[u8]) {
    let types = descriptor.get(1..).unwrap_or_default();
    let mut after = types;
    while !matches!(after, [] | [b')', ..]) {
        after = &after[first_type_length(after)..];
    }
    let mut rest = &types[..types.len() - after.len()];
    let parameters = std::iter::from_fn(move || {
        rest.split_off(..first_type_length(rest))
            .filter(|parameter| !parameter.is_empty())
    });
    (parameters, after.get(1..).unwrap_or_default())
}

/// The descriptor letter for the type code of a `newarray`.
pub fn array_letter(code: u8) -> Option<u8> {
    b"ZCFDBSIJ".get(usize::from(code.wrapping_sub(4))).copied()
}

/// All that is left, if the first type is malformed.
fn first_type_length(types: &[u8]) -> usize {
    let dimensions = types.iter().take_while(|&&byte| byte == b'[').count();
    match types.get(dimensions) {
        Some(b'L') => memchr::memchr(b';', types).map_or(types.len(), |end| end + 1),
        Some(&letter) if primitive(letter).is_some() => dimensions + 1,
        _ => types.len(),
    }
}

/// The primitive type, or `void`, that a descriptor letter stands for.
pub fn primitive(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'B' => "byte",
        b'C' => "char",
        b'D' => "double",
        b'F' => "float",
        b'I' => "int",
        b'J' => "long",
        b'S' => "short",
        b'V' => "void",
        b'Z' => "boolean",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::parameters;

    #[test]
    fn spells_parameters_as_java_source() {
        assert_eq!(parameters("()V", ", "), "");
        assert_eq!(
            parameters("(I[Ljava/lang/String;[[JLL;)J", ", "),
            "int, java.lang.String[], long[][], L"
        );
        assert_eq!(parameters("(La)b;Z)V", ","), "a)b,boolean");
    }

    #[test]
    fn shows_what_is_malformed() {
        assert_eq!(parameters("(Ié", ", "), "int, é");
        assert_eq!(parameters("(Lno/end", ", "), "Lno/end");
    }
}
