//! A source file as lines and statements.

use std::ops::RangeInclusive;

use super::lexer::{Lexer, Stripped};

/// A line table has 16 bits for a number, so later lines cannot be meant.
const MOST_LINES: usize = u16::MAX as usize;

/// A decoded source file. Lines count from 1, and one that does not exist is blank.
pub(crate) struct Text {
    lines: Vec<Line>,
    pub(super) is_java: bool,
}

struct Line {
    written: String,
    stripped: Stripped,
    /// The first line of its statement. The head of a block, such as `if (a) {`, is a statement of its own.
    statement: usize,
    /// Whether it starts between the braces of an array.
    is_in_array: bool,
}

impl Text {
    /// What is not UTF-8 is taken for Latin-1.
    pub(super) fn new(bytes: Vec<u8>, is_java: bool) -> Self {
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
        let mut lexer = Lexer::new(is_java);
        let mut statements = Statements::default();
        let mut lines = Vec::new();
        // Compilers end a line at a lone carriage return too.
        let written_lines = text.lines().flat_map(|line| line.split('\r'));
        for (number, written) in (1..=MOST_LINES).zip(written_lines) {
            let stripped = lexer.strip(written);
            lines.push(Line {
                written: written.to_owned(),
                is_in_array: statements.open.last() == Some(&Bracket::Array),
                statement: statements.start_of(number, stripped.skeleton.trim(), is_java),
                stripped,
            });
        }
        Self { lines, is_java }
    }

    fn line(&self, number: usize) -> Option<&Line> {
        self.lines.get(number.checked_sub(1)?)
    }

    pub(super) fn last_line(&self) -> usize {
        self.lines.len()
    }

    /// The line as it is in the file.
    pub(crate) fn written(&self, number: usize) -> &str {
        self.line(number).map_or("", |line| &line.written)
    }

    /// The line without comments.
    pub(super) fn code(&self, number: usize) -> &str {
        self.line(number)
            .map_or("", |line| line.stripped.code.trim())
    }

    /// The line without comments and the contents of literals.
    pub(super) fn skeleton(&self, number: usize) -> &str {
        self.line(number)
            .map_or("", |line| line.stripped.skeleton.trim())
    }

    pub(super) fn is_in_array(&self, number: usize) -> bool {
        self.line(number).is_some_and(|line| line.is_in_array)
    }

    /// The lines of the statement that this line is a part of.
    pub(super) fn statement(&self, number: usize) -> RangeInclusive<usize> {
        let Some(line) = self.line(number) else {
            return number..=number;
        };
        let mut last = self
            .lines
            .partition_point(|other| other.statement <= line.statement);
        while last > number && self.code(last).is_empty() {
            last -= 1;
        }
        line.statement..=last
    }

    /// The package that it declares. Scala can do so in several steps.
    pub(super) fn package(&self) -> String {
        let mut names = Vec::new();
        for line in &self.lines {
            let mut words = line.stripped.skeleton.split_whitespace();
            if words.next() != Some("package") {
                continue;
            }
            if let Some(name) = words.find(|word| *word != "object") {
                names.push(name.trim_end_matches([';', '{', ':']).replace('`', ""));
            }
        }
        names.join(".")
    }
}

/// Follows where statements start, line by line.
#[derive(Default)]
struct Statements {
    start: usize,
    open: Vec<Bracket>,
    is_unfinished: bool,
}

#[derive(PartialEq)]
enum Bracket {
    Block,
    Array,
    /// Round or square.
    Expression,
}

impl Statements {
    fn start_of(&mut self, number: usize, skeleton: &str, is_java: bool) -> usize {
        if skeleton.is_empty() && self.start > 0 {
            return self.start;
        }
        let continues = skeleton.starts_with(['.', '?', '&', '|']);
        if self.start == 0 || !(self.is_unfinished || continues) {
            self.start = number;
        }
        let mut previous = ' ';
        for character in skeleton.chars().filter(|c| !c.is_whitespace()) {
            match character {
                '(' | '[' => self.open.push(Bracket::Expression),
                '{' => {
                    let in_list = self.is_in_expression() && !")>".contains(previous);
                    let is_array = is_java && (in_list || "]=".contains(previous));
                    self.open.push(if is_array {
                        Bracket::Array
                    } else {
                        Bracket::Block
                    });
                }
                ')' | ']' | '}' => {
                    self.open.pop();
                }
                _ => {}
            }
            previous = character;
        }
        let ends = if is_java {
            let is_label = previous == ':' && !skeleton.contains('?');
            is_label || ";{}".contains(previous)
        } else {
            !"=+&|,.".contains(previous) || skeleton.ends_with("++")
        };
        self.is_unfinished = !ends || self.is_in_expression();
        self.start
    }

    fn is_in_expression(&self) -> bool {
        self.open.last().is_some_and(|open| *open != Bracket::Block)
    }
}
