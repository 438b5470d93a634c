//! Finds the places where tokens could spell a class and a method.
//!
//! The two are one word (`a.B.m`, `a/B::m`), neighbours (`"a.B","m"`), values under their keys, or the wrong way
//! round (`m:12, B`). A line has other words of these shapes, such as file names and return types. They do no harm as
//! long as they name no method, so they are kept, behind the readings that follow Java's conventions. The first of
//! those that has a package ends the search: a row about a method that is not in the jars must not be answered with
//! its caller. Only a stack on one line is searched to the end, from its innermost frame outwards.

use percent_encoding::percent_decode_str;

use super::names::{is_capitalized, is_file_extension, last_part};
use super::parameters::Parameters;
use super::tokens::{Kind, Token};

/// Kotlin's names can be whole sentences, and nothing marks their end.
const MOST_WORDS_IN_NAME: usize = 32;

/// How many tokens in front of its class a method is looked for.
const MOST_TOKENS_BEFORE_CLASS: usize = 4;

/// What tools put between a name and a line, an offset or an address.
const POSITION_MARKS: [char; 3] = [':', '+', '@'];

#[derive(Debug, Clone)]
pub(super) struct Reading {
    /// The end of the class's name, with dots for slashes. Empty for any class.
    pub class: String,
    /// Each way in which the method's name could end, the longest first.
    pub names: Vec<Name>,
    /// Parameters from elsewhere in the line. They choose among overloads, but rule nothing out.
    pub hint: Option<Parameters>,
}

#[derive(Debug, Clone)]
pub(super) struct Name {
    pub text: String,
    pub parameters: Option<Parameters>,
}

impl Reading {
    pub(super) fn shortest_name(&self) -> &str {
        self.names.last().map_or("", |name| &name.text)
    }

    fn is_conventional(&self) -> bool {
        let name = self.shortest_name();
        let is_constructor = name == last_part(&self.class);
        is_capitalized(&self.class)
            && (is_constructor || !is_capitalized(name))
            && !is_file_extension(name)
    }
}

/// The likeliest first.
pub(super) fn readings(line: &str, tokens: &[Token<'_>]) -> Vec<Reading> {
    let mut all = Vec::new();
    for tokens in tokens.rsplit(|token| token.kind == Kind::Call) {
        let frame = Frame::new(line, tokens);
        all.extend(frame.with_class());
    }
    // Whatever follows a semicolon in a sentence or a declaration is no frame.
    let whole = Frame::new(line, tokens);
    let has_conventional = all.iter().any(Reading::is_conventional);
    if !has_conventional {
        all.extend(whole.backwards());
    }
    all.sort_by_key(|reading| !reading.is_conventional());
    if !has_conventional {
        all.extend(whole.without_class());
    }
    all
}

/// The tokens of one frame of a stack, or of the whole line.
struct Frame<'a> {
    line: &'a str,
    tokens: &'a [Token<'a>],
    descriptor: Option<&'a Parameters>,
}

impl<'a> Frame<'a> {
    fn new(line: &'a str, tokens: &'a [Token<'a>]) -> Self {
        let descriptor = tokens.iter().find_map(|token| match &token.kind {
            Kind::Parameters(parameters) if parameters.is_descriptor() => Some(parameters),
            _ => None,
        });
        Self {
            line,
            tokens,
            descriptor,
        }
    }

    fn with_class(&self) -> Vec<Reading> {
        if let Some(reading) = self.keyed() {
            return vec![reading];
        }
        let mut found = Vec::new();
        for index in 0..self.tokens.len() {
            let here = [
                self.joined(index),
                self.neighbours(index),
                self.constructor(index),
            ];
            let is_settled = here
                .iter()
                .flatten()
                .any(|reading| reading.is_conventional() && reading.class.contains('.'));
            found.extend(here.into_iter().flatten());
            if is_settled {
                break;
            }
        }
        found
    }

    /// `"class": "a.B", "method": "m"`, in any order.
    fn keyed(&self) -> Option<Reading> {
        let class = self.word(self.value_of("class")?)?;
        self.reading(class, self.value_of("method")?, 0)
    }

    /// `a.B.m`, `a.B::m` or `a.B#m`.
    fn joined(&self, index: usize) -> Option<Reading> {
        let word = self.word(index)?;
        let (class, name) = split(word)?;
        // Folding a stack turns the semicolon of `La/B;::m` into a third colon.
        let class = match class.strip_prefix('L') {
            Some(inside) if name.starts_with(':') || is_lowercase_path(inside) => inside,
            _ => class,
        };
        self.reading(
            class,
            index,
            word.len() - name.trim_start_matches(':').len(),
        )
    }

    /// `a.B m`, `"a.B","m"` or `La/B;::m`.
    fn neighbours(&self, index: usize) -> Option<Reading> {
        let token = &self.tokens[index];
        let name = self.simple_word(index + 1)?;
        if token.kind == Kind::Class {
            return self.reading(token.text, index + 1, 0);
        }
        let word = self.word(index)?;
        let class = word
            .strip_suffix("::")
            .unwrap_or(word)
            .trim_end_matches(['.', '#']);
        let is_return_type = class == word && self.is_declaration(index + 1);
        if is_return_type
            || !class.contains(char::is_alphabetic)
            || class.contains(':')
            || name == "-"
        {
            return None;
        }
        match self.package_before(index) {
            Some(package) => self.reading(&format!("{package}.{class}"), index + 1, 0),
            None => self.reading(class, index + 1, 0),
        }
    }

    /// `a.B(int)`.
    fn constructor(&self, index: usize) -> Option<Reading> {
        let class = self.word(index)?;
        if !is_capitalized(class) || !self.is_declaration(index) {
            return None;
        }
        // A method may have a capital too, and then its class has one.
        if split(class).is_some_and(|(outer, _)| is_capitalized(outer)) {
            return None;
        }
        let name = Name {
            text: "<init>".to_owned(),
            parameters: self.parameters(index + 1).cloned(),
        };
        Some(Reading {
            class: class_name(class),
            names: vec![name],
            hint: None,
        })
    }

    /// `m:12, B (a)` or `'m' '(I)V' in 'a/B'`.
    fn backwards(&self) -> Vec<Reading> {
        let is_class = |&index: &usize| self.word(index).is_some_and(is_capitalized);
        let Some(class_index) = (0..self.tokens.len()).rfind(is_class) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for index in (class_index.saturating_sub(MOST_TOKENS_BEFORE_CLASS)..class_index).rev() {
            if self.simple_word(index).is_some() {
                let class = self.tokens[class_index].text;
                found.extend(self.reading(class, index, 0));
            }
        }
        found
    }

    /// `public int m(int)`, `name='m'`, or the first word.
    fn without_class(&self) -> Option<Reading> {
        let declared = (0..self.tokens.len()).find(|&index| self.is_declaration(index));
        let index = declared
            .or_else(|| self.value_of("name"))
            .or_else(|| self.value_of("method"))
            .unwrap_or(0);
        self.simple_word(index)?;
        self.reading("", index, 0)
    }

    /// The method's name starts `offset` bytes into the word at `index`.
    fn reading(&self, class: &str, index: usize, offset: usize) -> Option<Reading> {
        let first_word = &self.word(index)?[offset..];
        let shortest = without_position(first_word);
        if shortest.is_empty() {
            return None;
        }
        let start = self.tokens[index].start + offset;
        let name = |text: &str, last: usize| Name {
            text: text.to_owned(),
            parameters: self.parameters(last + 1).cloned(),
        };
        let mut names = Vec::new();
        for last in (index..self.tokens.len().min(index + MOST_WORDS_IN_NAME)).rev() {
            if self.word(last).is_some() {
                names.push(name(&self.line[start..self.tokens[last].end()], last));
            }
        }
        // A baseline spells a space as `%20`.
        names.push(name(
            &percent_decode_str(shortest).decode_utf8_lossy(),
            index,
        ));
        names.dedup_by(|a, b| a.text == b.text);
        let hint = self
            .descriptor
            .cloned()
            .or_else(|| self.types_in_next_cell(index));
        Some(Reading {
            class: class_name(class),
            names,
            hint,
        })
    }

    fn word(&self, index: usize) -> Option<&'a str> {
        let token = self.tokens.get(index)?;
        if token.kind == Kind::Word {
            Some(token.text)
        } else {
            None
        }
    }

    /// A word that could be a method's name by itself.
    fn simple_word(&self, index: usize) -> Option<&'a str> {
        let word = self.word(index)?;
        let is_simple =
            split(word).is_none() && !word.starts_with(|first: char| first.is_ascii_digit());
        if is_simple { Some(word) } else { None }
    }

    fn parameters(&self, index: usize) -> Option<&'a Parameters> {
        match &self.tokens.get(index)?.kind {
            Kind::Parameters(parameters) => Some(parameters),
            _ => None,
        }
    }

    /// Whether the word has parameters right behind it, as in source.
    fn is_declaration(&self, index: usize) -> bool {
        let has_types = self
            .parameters(index + 1)
            .is_some_and(|parameters| !parameters.is_descriptor());
        has_types && self.word(index).is_some() && self.gap_after(index).is_empty()
    }

    /// The index of the token behind `key`.
    fn value_of(&self, key: &str) -> Option<usize> {
        let is_key = |token: &Token<'_>| token.kind == Kind::Key && token.text == key;
        let key_index = self.tokens.iter().position(is_key)?;
        Some(key_index + 1)
    }

    /// The text between a token and the next.
    fn gap_after(&self, index: usize) -> &'a str {
        let end = self
            .tokens
            .get(index + 1)
            .map_or(self.line.len(), |next| next.start);
        &self.line[self.tokens[index].end()..end]
    }

    /// `"a.b","C"`, if that is how the row starts.
    fn package_before(&self, index: usize) -> Option<&'a str> {
        let package = self.word(0)?;
        let is_second_cell = index == 1 && self.gap_after(0) == "\",\"";
        let is_package = package.starts_with(char::is_lowercase) && !is_capitalized(package);
        let has_parameter_cell = self.types_in_next_cell(index + 1).is_some();
        if is_second_cell && is_package && has_parameter_cell {
            Some(package)
        } else {
            None
        }
    }

    /// `"m","int,long"`.
    fn types_in_next_cell(&self, index: usize) -> Option<Parameters> {
        let after = self.line[self.tokens.get(index)?.end()..].strip_prefix("\",\"")?;
        Parameters::from_source(after.split_once('"')?.0, false)
    }
}

/// A word as a class and a method.
fn split(word: &str) -> Option<(&str, &str)> {
    word.split_once("::")
        .or_else(|| word.split_once('#'))
        .or_else(|| word.rsplit_once(['.', '/']))
}

fn without_position(name: &str) -> &str {
    name.split(POSITION_MARKS).next().unwrap_or(name)
}

/// The dotted name, without the loader and the module that a stack trace puts in front.
fn class_name(written: &str) -> String {
    let has_prefix = written.contains("//") || written.contains('.');
    let class = if has_prefix {
        written.rsplit('/').next().unwrap_or(written)
    } else {
        written
    };
    percent_decode_str(class)
        .decode_utf8_lossy()
        .replace('/', ".")
}

fn is_lowercase_path(class: &str) -> bool {
    class.starts_with(char::is_lowercase)
        && class.contains('/')
        && !class.contains('.')
        && !class.contains("//")
}
