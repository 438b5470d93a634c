//! Method and field descriptors, spelled as in Java source.

/// The parameter types of a method descriptor, each still in descriptor form.
///
/// Whatever is malformed comes out as one last item, so nothing is hidden.
pub fn parameter_types(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut rest = descriptor.strip_prefix('(').unwrap_or(descriptor);
    std::iter::from_fn(move || {
        if rest.is_empty() || rest.starts_with(')') {
            return None;
        }
        let element = rest.trim_start_matches('[');
        let element_length = match element.bytes().next() {
            Some(b'L') => element.find(';').map_or(element.len(), |end| end + 1),
            Some(letter) if primitive(letter).is_some() => 1,
            _ => element.len(),
        };
        let parameter;
        (parameter, rest) = rest.split_at(rest.len() - element.len() + element_length);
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
    match (element.as_bytes(), element.strip_prefix('L').and_then(|name| name.strip_suffix(';'))) {
        (_, Some(class)) => text.push_str(&class.replace('/', ".")),
        (&[letter], _) => text.push_str(primitive(letter).unwrap_or(element)),
        _ => text.push_str(element),
    }
    text.extend(std::iter::repeat_n("[]", descriptor.len() - element.len()));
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
        assert_eq!(parameters("(I[Ljava/lang/String;[[JLL;)J", ", "), "int, java.lang.String[], long[][], L");
        assert_eq!(parameters("(La)b;Z)V", ","), "a)b,boolean");
    }

    #[test]
    fn shows_what_is_malformed() {
        assert_eq!(parameters("(Ié", ", "), "int, é");
        assert_eq!(parameters("(Lno/end", ", "), "Lno/end");
    }
}
