//! Cuts a line into words and lists of parameters.
//!
//! A word runs until a character that tools put around names: a space, a quote, a comma, a bar or a bracket. Dots,
//! slashes and colons stay inside it. Parentheses make a token only if they hold parameters; around anything else,
//! such as a size or a source position, they are just more punctuation.

use super::parameters::Parameters;

const PUNCTUATION: &str = "\"'`,|;=*\\()[]{}<>│";
const SPECIAL_NAMES: [&str; 2] = ["<init>", "<clinit>"];

#[derive(Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where `text` is in the line.
    pub start: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// The name inside `La/B;`.
    Class,
    /// The label of a value in XML or JSON.
    Key,
    Parameters(Parameters),
    /// What stands between a caller and its callee in a stack on one line.
    Call,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub(super) fn tokenize(line: &str) -> Vec<Token<'_>> {
    let mut tokenizer = Tokenizer {
        line,
        position: 0,
        tokens: Vec::new(),
    };
    while let Some(first) = tokenizer.rest().chars().next() {
        tokenizer.step(first);
    }
    tokenizer.tokens
}

struct Tokenizer<'a> {
    line: &'a str,
    position: usize,
    tokens: Vec<Token<'a>>,
}

impl<'a> Tokenizer<'a> {
    fn rest(&self) -> &'a str {
        &self.line[self.position..]
    }

    fn take(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token {
            kind,
            text: &self.rest()[..length],
            start: self.position,
        });
        self.position += length;
    }

    fn step(&mut self, first: char) {
        let rest = self.rest();
        let is_after_word = self
            .tokens
            .last()
            .is_some_and(|token| token.end() == self.position);
        if let Some(colour) = rest.strip_prefix("\u{1b}[") {
            let after =
                colour.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ';');
            self.position = self.line.len() - after.strip_prefix('m').unwrap_or(after).len();
        } else if let Some((parameters, length)) = Parameters::at_start_of(rest, is_after_word) {
            self.take(Kind::Parameters(parameters), length);
        } else if first == ';' {
            self.take(Kind::Call, 1);
        } else if rest.starts_with("->") {
            self.take(Kind::Call, 2);
        } else {
            match word_length(rest) {
                0 => self.position += first.len_utf8(),
                length => self.word(length),
            }
        }
    }

    fn word(&mut self, length: usize) {
        let (word, after) = self.rest().split_at(length);
        let is_class_descriptor = word.starts_with('L')
            && after.starts_with(';')
            && (after.starts_with(";::") || !word.contains(['.', ':']));
        if is_class_descriptor {
            self.position += "L".len();
            self.take(Kind::Class, length - 1);
            let joint = [";::", ";->", ";."]
                .into_iter()
                .find(|joint| after.starts_with(joint));
            self.position += joint.unwrap_or(";").len();
        } else if after.starts_with('=') || (after.starts_with("\":") && !after.starts_with("\":("))
        {
            self.take(Kind::Key, length);
        } else if word.chars().all(|letter| letter == ':') {
            self.position += length;
        } else {
            self.take(Kind::Word, length);
        }
    }
}

fn word_length(text: &str) -> usize {
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        if let Some(after) = SPECIAL_NAMES
            .iter()
            .find_map(|name| rest.strip_prefix(name))
        {
            rest = after;
        } else if letter.is_whitespace() || letter.is_control() || PUNCTUATION.contains(letter) {
            break;
        } else if rest.starts_with("->") || rest.starts_with("_[") {
            // `_[j]` is the kind of a frame in a flame graph.
            break;
        } else {
            rest = &rest[letter.len_utf8()..];
        }
    }
    text.len() - rest.len()
}
