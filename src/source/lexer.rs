//! Tells code from comments and literals, in Java and the languages that look like it.

/// What is left of a line without its comments.
#[derive(Default)]
pub(super) struct Stripped {
    /// With its literals.
    pub code: String,
    /// With only the quotes of its literals, so that each bracket counts.
    pub skeleton: String,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Code,
    Comment { depth: usize },
    Quoted,
    TextBlock,
}

const BLOCK_QUOTES: &str = "\"\"\"";

/// Takes the lines of a file in order.
pub(super) struct Lexer {
    state: State,
    /// Kotlin and Scala nest comments, and have no escapes in text blocks.
    is_java: bool,
}

impl Lexer {
    pub(super) fn new(is_java: bool) -> Self {
        Self {
            state: State::Code,
            is_java,
        }
    }

    pub(super) fn strip(&mut self, line: &str) -> Stripped {
        let mut stripped = Stripped::default();
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            if self.state == State::Code && rest.starts_with("//") {
                break;
            }
            let before = self.state;
            let length = self.advance(rest).unwrap_or(first.len_utf8());
            let (token, after) = rest.split_at(length);
            match (before, self.state) {
                (State::Comment { .. }, _) => {}
                (_, State::Comment { .. }) => {
                    stripped.code.push(' ');
                    stripped.skeleton.push(' ');
                }
                (State::Code, State::Code) => {
                    stripped.code.push_str(token);
                    stripped.skeleton.push(first);
                }
                (State::Code, _) | (_, State::Code) => {
                    stripped.code.push_str(token);
                    stripped.skeleton.push('"');
                }
                _ => stripped.code.push_str(token),
            }
            rest = after;
        }
        if self.state == State::Quoted {
            self.state = State::Code;
        }
        stripped
    }

    /// Passes the token that `rest` starts with, and returns its length. `None` is any plain character.
    fn advance(&mut self, rest: &str) -> Option<usize> {
        let (state, length) = match self.state {
            State::Code if rest.starts_with("/*") => (State::Comment { depth: 1 }, 2),
            State::Code if rest.starts_with(BLOCK_QUOTES) => (State::TextBlock, 3),
            State::Code if rest.starts_with('"') => (State::Quoted, 1),
            State::Code => return character_literal(rest),
            State::Comment { depth: 1 } if rest.starts_with("*/") => (State::Code, 2),
            State::Comment { depth } if rest.starts_with("*/") => {
                (State::Comment { depth: depth - 1 }, 2)
            }
            State::Comment { depth } if !self.is_java && rest.starts_with("/*") => {
                (State::Comment { depth: depth + 1 }, 2)
            }
            State::Quoted if rest.starts_with('"') => (State::Code, 1),
            State::Quoted => return escape(rest),
            // Kotlin and Scala end a block with the last three of more quotes.
            State::TextBlock if !self.is_java && rest.starts_with("\"\"\"\"") => return None,
            State::TextBlock if rest.starts_with(BLOCK_QUOTES) => (State::Code, 3),
            State::TextBlock if self.is_java => return escape(rest),
            _ => return None,
        };
        self.state = state;
        Some(length)
    }
}

/// The length of the backslash and the character that `text` starts with.
fn escape(text: &str) -> Option<usize> {
    let escaped = text.strip_prefix('\\')?.chars().next()?;
    Some(1 + escaped.len_utf8())
}

/// The length of the `'x'` or `'\x'` that `text` starts with. Longer escapes hold nothing that could mislead.
fn character_literal(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('\'')?;
    let length = escape(inner).or(inner.chars().next().map(char::len_utf8))?;
    inner[length..].starts_with('\'').then_some(length + 2)
}
