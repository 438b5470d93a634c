//! Generic signatures, spelled as in Java source.

use super::descriptor::primitive;

/// Deeper type arguments are not real code, and would only use up the stack.
const MAX_DEPTH: u32 = 64;

/// The parameter types of a method's generic signature, or `None` if it is malformed.
pub fn parameters(signature: &str) -> Option<Vec<String>> {
    // Type parameters come first, and hold no parenthesis.
    let (_, rest) = signature.split_once('(')?;
    let mut reader = Reader {
        rest,
        is_short: false,
    };
    let mut parameters = Vec::new();
    while !reader.eat(')') {
        let mut text = String::new();
        reader.any_type(&mut text, 0)?;
        parameters.push(text);
    }
    Some(parameters)
}

/// `Map.Entry<String, int[]>`: a field's descriptor or signature, as a source that imports its classes has it.
pub fn short_type(signature: &str) -> Option<String> {
    let mut text = String::new();
    Reader::short(signature).any_type(&mut text, 0)?;
    Some(text)
}

/// The same for the result of a method's descriptor or signature.
pub fn short_result(signature: &str) -> Option<String> {
    short_type(signature.rsplit_once(')')?.1)
}

/// The type parameters of a method's signature, each with its name and its declaration: `T`, `T extends Number`.
pub fn type_parameters(signature: &str) -> Option<Vec<(&str, String)>> {
    let mut reader = Reader::short(signature.strip_prefix('<').unwrap_or(">"));
    let mut parameters = Vec::new();
    while !reader.eat('>') {
        let (name, _) = reader.rest.split_once(':')?;
        reader.rest = &reader.rest[name.len()..];
        let (mut declaration, mut separator) = (name.to_owned(), " extends ");
        while reader.eat(':') {
            // A parameter with only interfaces as bounds has an empty first one.
            let mut bound = String::new();
            if !reader.rest.starts_with(':') {
                reader.any_type(&mut bound, 0)?;
            }
            if !["", "Object"].contains(&&*bound) {
                declaration += separator;
                declaration += &bound;
                separator = " & ";
            }
        }
        parameters.push((name, declaration));
    }
    Some(parameters)
}

/// A dollar sign before a letter sets off a member class.
fn push_simple_name(text: &mut String, name: &str) {
    let simple = name.rsplit('/').next().unwrap_or(name);
    for (number, part) in simple.split('$').enumerate() {
        if number > 0 {
            text.push(if part.starts_with(char::is_alphabetic) {
                '.'
            } else {
                '$'
            });
        }
        text.push_str(part);
    }
}

/// A recursive descent. Each step appends to `text`, and gives `None` for what is malformed.
struct Reader<'a> {
    rest: &'a str,
    /// Whether classes go without their packages.
    is_short: bool,
}

impl<'a> Reader<'a> {
    fn short(rest: &'a str) -> Self {
        Self {
            rest,
            is_short: true,
        }
    }

    fn eat(&mut self, expected: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(expected) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn name(&mut self) -> Option<&'a str> {
        let end = self.rest.find(['<', '.', ';'])?;
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        Some(name)
    }

    fn any_type(&mut self, text: &mut String, depth: u32) -> Option<()> {
        let mut dimensions = 0;
        while self.eat('[') {
            dimensions += 1;
        }
        if self.eat('L') || self.eat('T') {
            self.named_type(text, depth)?;
        } else {
            text.push_str(primitive(self.rest.bytes().next()?)?);
            self.rest = &self.rest[1..];
        }
        text.extend(std::iter::repeat_n("[]", dimensions));
        Some(())
    }

    fn named_type(&mut self, text: &mut String, depth: u32) -> Option<()> {
        loop {
            let name = self.name()?;
            if self.is_short {
                push_simple_name(text, name);
            } else {
                text.push_str(&name.replace('/', "."));
            }
            if self.eat('<') {
                if depth >= MAX_DEPTH {
                    return None;
                }
                self.arguments(text, depth + 1)?;
            }
            if self.eat(';') {
                return Some(());
            }
            if !self.eat('.') {
                return None;
            }
            text.push('.');
        }
    }

    fn arguments(&mut self, text: &mut String, depth: u32) -> Option<()> {
        text.push('<');
        loop {
            if self.eat('*') {
                text.push('?');
            } else {
                if self.eat('+') {
                    text.push_str("? extends ");
                } else if self.eat('-') {
                    text.push_str("? super ");
                }
                self.any_type(text, depth)?;
            }
            if self.eat('>') {
                text.push('>');
                return Some(());
            }
            text.push_str(", ");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{parameters, short_result, short_type, type_parameters};

    /// The expected spelling is `javap`'s.
    #[test]
    fn spells_generic_parameters() {
        let signature =
            "<T:Ljava/lang/Object;>([[TT;ILa/Map<*+[I>;La/Outer<-TT;>.Inner<La/B;>;)V^TE;";
        assert_eq!(
            parameters(signature).unwrap(),
            [
                "T[][]",
                "int",
                "a.Map<?, ? extends int[]>",
                "a.Outer<? super T>.Inner<a.B>"
            ]
        );
    }

    /// The signatures are javac's.
    #[test]
    fn types_read_as_in_source() {
        let spelled = |signature| short_type(signature).unwrap();
        assert_eq!(spelled("[[J"), "long[][]");
        assert_eq!(
            spelled("Ljava/util/Map$Entry<TK;+[Ljava/util/List<*>;>;"),
            "Map.Entry<K, ? extends List<?>[]>"
        );
        assert_eq!(
            spelled("La/Outer<-TT;>.Inner<TU;>;"),
            "Outer<? super T>.Inner<U>"
        );
        assert_eq!(spelled("Lscala/None$;"), "None$");
        assert_eq!(short_result("(I)TT;^Ljava/io/IOException;").unwrap(), "T");
    }

    #[test]
    fn type_parameters_have_their_bounds() {
        let parameters = type_parameters(
            "<T:Ljava/lang/Object;U::Ljava/lang/Comparable<TU;>;:Ljava/io/Closeable;>()V",
        );
        let declarations: Vec<_> = parameters
            .unwrap()
            .into_iter()
            .map(|(_, text)| text)
            .collect();
        assert_eq!(declarations, ["T", "U extends Comparable<U> & Closeable"]);
    }

    #[test]
    fn refuses_what_is_malformed() {
        for signature in [
            "",
            "(",
            "(La<>;)V",
            "(é)V",
            &format!("({}", "La<".repeat(20_000)),
        ] {
            assert_eq!(parameters(signature), None);
        }
    }
}
