//! From the lines that have bytecode to the lines that a person would cut out.

use std::ops::RangeInclusive;

use super::evidence::{Evidence, words};
use super::text::Text;

/// What lies farther from the code than this many lines is not looked for.
const REACH: usize = 40;

/// The heads of blocks that may have no bytecode of their own.
const SILENT_HEADS: [&str; 6] = ["try", "do", "while", "for", "case", "default"];

/// `lines` with the rest of their statements and blocks. They stay as they are unless the brackets then balance, and
/// no code is added.
pub(crate) fn whole_statements(
    text: &Text,
    evidence: &Evidence,
    lines: RangeInclusive<usize>,
) -> RangeInclusive<usize> {
    widened(text, evidence, &lines).unwrap_or(lines)
}

fn widened(
    text: &Text,
    evidence: &Evidence,
    lines: &RangeInclusive<usize>,
) -> Option<RangeInclusive<usize>> {
    let mut first = *text.statement(*lines.start()).start();
    let mut last = *text.statement(*lines.end()).end();
    let mut brackets = Brackets::of(text, first..=last);
    while brackets.unopened > 0 {
        first = code_above(text, first).filter(|line| line + REACH >= *lines.start())?;
        let head = text.skeleton(first);
        if head != "{" && !starts_with_any(head, &SILENT_HEADS) {
            return None;
        }
        brackets = Brackets::of(text, first..=last);
    }
    while brackets.unclosed > 0 {
        last += 1;
        if last > lines.end() + REACH {
            return None;
        }
        brackets.add(text.skeleton(last));
    }
    // A brace may stand on a line of its own, below its keyword.
    if text.skeleton(first) == "{" {
        first = *text.statement(first).start();
    }
    // The label of a single case stays, with the call under it.
    if has_own_label(text, first..=last) {
        while let Some(above) = code_above(text, first)
            && is_label(text.skeleton(above))
            && text.skeleton(above).ends_with(':')
        {
            first = above;
        }
    }

    // The jump at the end of a block has the line of its brace.
    let is_other_code = |line: usize| {
        !lines.contains(&line)
            && evidence.has_code(line)
            && words(text.skeleton(line)).next().is_some()
    };
    if brackets.unopened > 0 || (first..=last).any(is_other_code) {
        return None;
    }
    Some(first..=last)
}

fn code_above(text: &Text, line: usize) -> Option<usize> {
    (1..line).rfind(|above| !text.code(*above).is_empty())
}

fn starts_with_any(skeleton: &str, keywords: &[&str]) -> bool {
    words(skeleton)
        .next()
        .is_some_and(|word| keywords.contains(&word) && skeleton.starts_with(word))
}

fn is_label(skeleton: &str) -> bool {
    starts_with_any(skeleton, &["case", "default"])
}

/// Whether there is a label that belongs to a switch around these lines.
fn has_own_label(text: &Text, lines: RangeInclusive<usize>) -> bool {
    let mut brackets = Brackets::default();
    for line in lines {
        if brackets.unclosed == 0 && is_label(text.skeleton(line)) {
            return true;
        }
        brackets.add(text.skeleton(line));
    }
    false
}

/// The brackets that lack a partner.
#[derive(Default)]
struct Brackets {
    unopened: usize,
    unclosed: usize,
}

impl Brackets {
    fn of(text: &Text, lines: RangeInclusive<usize>) -> Self {
        let mut brackets = Self::default();
        for line in lines {
            brackets.add(text.skeleton(line));
        }
        brackets
    }

    fn add(&mut self, skeleton: &str) {
        for byte in skeleton.bytes() {
            match byte {
                b'(' | b'[' | b'{' => self.unclosed += 1,
                b')' | b']' | b'}' if self.unclosed > 0 => self.unclosed -= 1,
                b')' | b']' | b'}' => self.unopened += 1,
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A line that starts with `*` is in the move, and one with `-` has other bytecode.
    fn widen(marked: &str) -> RangeInclusive<usize> {
        let mut evidence = Evidence::default();
        let mut moved = Vec::new();
        for (number, line) in (1..).zip(marked.lines()) {
            if line.starts_with(['*', '-']) {
                evidence.lines.entry(number).or_default();
            }
            if line.starts_with('*') {
                moved.push(number);
            }
        }
        let text = Text::new(marked.replace(['*', '-'], "").into_bytes(), true);
        whole_statements(&text, &evidence, moved[0]..=moved[moved.len() - 1])
    }

    #[test]
    fn blocks_and_statements_are_completed() {
        assert_eq!(
            widen("try {\n*a();\n*} catch (E e) {\n*b();\n}\n-c();"),
            1..=5
        );
        assert_eq!(widen("-a();\ndo {\n*b();\n*} while (c);"), 2..=4);
        assert_eq!(widen("*if (a) {\n*b(\"}\", '}', // }\nc);\n-}"), 1..=4);
        assert_eq!(widen("-a();\ncase 1:\n*b();\ncase 2:\n*c();"), 2..=5);
    }

    #[test]
    fn nothing_is_widened_in_doubt() {
        assert_eq!(widen("case 1:\n*a();\n-break;"), 2..=2);
        assert_eq!(widen("*if (a) {\n*b();\n} else {\n-c();\n}"), 1..=2);
        assert_eq!(widen("try {\n-a();\n*} catch (E e) {\n*b();\n}"), 3..=4);
        assert_eq!(widen("-a(b,\n*c());"), 2..=2);
    }
}
