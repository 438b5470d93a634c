//! Generic signatures, spelled as in Java source.

use super::descriptor::primitive;

/// Deeper type arguments are not real code, and would only use up the stack.
const MAX_DEPTH: u32 = 64;

/// The parameter types of a method's generic signature, or `None` if it is malformed.
pub fn parameters(signature: &str) -> Option<Vec<String>> {
    // Type parameters come first, and hold no parenthesis.
    let (_, rest) = signature.split_once('(')?;
    let mut reader = Reader { rest };
    let mut parameters = Vec::new();
    while !reader.eat(')') {
        let mut text = String::new();
        reader.any_type(&mut text, 0)?;
        parameters.push(text);
    }
    Some(parameters)
}

/// A recursive descent. Each step appends to `text`, and gives `None` for what is malformed.
struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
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
            text.push_str(&self.name()?.replace('/', "."));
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
    use super::parameters;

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
