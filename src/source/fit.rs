//! Whether a text is the source of a method.
//!
//! A class holds no checksum of its source, so the test is by evidence. The likely wrong text is another version of
//! the right one, in which the method, or a part of it, lies some lines up or down. So a text fits if:
//!
//! - each line that has bytecode has code;
//! - the names that the bytecode uses are in the statements of their lines;
//! - the clues match better where they are than a few lines away, in the whole method and in each stretch of it.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::evidence::{Clue, Evidence, Strength, words};
use super::text::Text;

/// How far up and down a better match is looked for. Farther away, the names are missed.
const FARTHEST_SHIFT: isize = 8;

/// A stretch is out of place if a shift finds this many more clues than it loses. Fewer can be chance.
const SHIFT_GAIN: isize = 3;

/// In Java, one name in so many may be missing.
const NAMES_FOR_A_MISS: usize = 40;

const OPERATORS: [&str; 11] = ["+", "-", "*", "/", "%", "<", ">", "&", "|", "^", "["];

pub(super) fn fits(text: &Text, evidence: &Evidence) -> bool {
    let is_blank = |line: &usize| text.code(*line).is_empty();
    if evidence.lines.keys().any(is_blank) || starts_inside_array(text, evidence) {
        return false;
    }
    let index = Index::new(text, evidence);
    let mut shifts = (-FARTHEST_SHIFT..=FARTHEST_SHIFT).filter(|shift| *shift != 0);
    has_names(text, evidence, &index)
        && shifts.all(|shift| is_better_than_shifted(text, evidence, &index, shift))
}

/// An array is made before its elements. A table of constants may have no other line to go by.
fn starts_inside_array(text: &Text, evidence: &Evidence) -> bool {
    evidence.lines.keys().any(|&line| {
        let before = *text.statement(line).start()..line;
        text.is_in_array(line) && evidence.lines.range(before).next().is_none()
    })
}

fn has_names(text: &Text, evidence: &Evidence, index: &Index) -> bool {
    let mut names = 0;
    let mut missing = 0;
    for (&line, clues) in &evidence.lines {
        for clue in clues.iter().filter(|clue| clue.is_firm()) {
            names += 1;
            if !index.has(clue, text.statement(line)) {
                missing += 1;
            }
        }
    }
    if text.is_java {
        missing <= names / NAMES_FOR_A_MISS
    } else {
        // Other compilers call much that the source does not name: operators, conversions, their runtime.
        4 * missing <= 3 * names
    }
}

fn is_better_than_shifted(text: &Text, evidence: &Evidence, index: &Index, shift: isize) -> bool {
    let mut total_gain = 0;
    let mut stretch_gain = 0;
    for (&line, clues) in &evidence.lines {
        let shifted = line.saturating_add_signed(shift);
        let statement = text.statement(line);
        let mut gain = 0;
        for clue in clues {
            let is_here = index.has(clue, line..=line);
            let is_there = index.has(clue, shifted..=shifted);
            let is_exact = clue.strength == Strength::OnLine && line > *statement.start();
            let is_in_place = is_here || (!is_exact && index.has(clue, statement.clone()));
            if is_here && !is_there {
                gain -= 1;
            } else if is_there && !is_in_place {
                gain += 1;
            }
        }
        total_gain += gain;
        stretch_gain = (stretch_gain + gain).max(0);
        if stretch_gain >= SHIFT_GAIN {
            return false;
        }
    }
    total_gain < 0
}

/// The lines, in order, on which the word of each clue stands.
struct Index {
    lines: HashMap<String, Vec<usize>>,
    is_java: bool,
}

impl Index {
    fn new(text: &Text, evidence: &Evidence) -> Self {
        let is_java = text.is_java;
        let clues = evidence.lines.values().flatten();
        let mut lines: HashMap<_, _> = clues
            .map(|clue| (key(&clue.word, is_java), Vec::new()))
            .collect();
        for number in 1..=text.last_line() {
            let skeleton = text.skeleton(number);
            let operators = OPERATORS.into_iter().filter(|sign| skeleton.contains(sign));
            for word in words(text.code(number)).chain(operators) {
                if let Some(numbers) = lines.get_mut(&key(word, is_java)) {
                    numbers.push(number);
                }
            }
        }
        Self { lines, is_java }
    }

    fn has(&self, clue: &Clue, within: RangeInclusive<usize>) -> bool {
        let Some(numbers) = self.lines.get(&key(&clue.word, self.is_java)) else {
            return false;
        };
        let first = numbers.partition_point(|number| number < within.start());
        numbers
            .get(first)
            .is_some_and(|number| within.contains(number))
    }
}

/// Outside Java, `size` may be compiled to `getSize`, `size$default` or `size_$eq`.
fn key(word: &str, is_java: bool) -> String {
    if is_java {
        return word.to_owned();
    }
    let name = word.split('$').find(|part| !part.is_empty());
    let name = name.unwrap_or(word).trim_end_matches('_');
    let property = name.strip_prefix("get").or(name.strip_prefix("set"));
    property
        .filter(|rest| rest.starts_with(char::is_uppercase))
        .unwrap_or(name)
        .to_lowercase()
}
