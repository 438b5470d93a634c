//! The lines of a move with the bytes of each, marked as rustc marks an error.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::report::DigestLine;
use crate::report::text::printable;
use crate::source::Source;

/// A longer move is folded in the middle.
const MOST_UNFOLDED: usize = 24;
const KEPT_AT_EACH_END: usize = 8;

/// The characters of a line that are shown.
const LONGEST_LINE: usize = 160;

const INDENT: &str = "    ";
const TAB: &str = "    ";

/// `bytes` has the bytes of each line that has any.
pub(super) fn lines(
    source: &Source,
    marked: RangeInclusive<usize>,
    bytes: &BTreeMap<usize, u32>,
    signature: Option<&str>,
) -> Vec<DigestLine> {
    let written = marked.clone().map(|line| source.text.written(line));
    let code = without_common_indent(written.map(harmless).collect());

    let mut text = String::new();
    let mut rows: Vec<Range<usize>> = Vec::new();
    let mut code_start = 0;
    for (line, code) in marked.clone().zip(&code) {
        let start = text.len();
        let size = bytes.get(&line).map(|bytes| format!("{bytes} B"));
        text += format!("{:>6} │ {code}", size.unwrap_or_default()).trim_end();
        code_start = text.len() - code.len();
        rows.push(start..text.len());
        text.push('\n');
    }
    // A span of several lines is drawn in the margin only if it starts with its line.
    let start = match rows.len() {
        1 => code_start,
        _ => text.len() - text.trim_start().len(),
    };
    let mut snippet = Snippet::source(&text)
        .line_start(*marked.start())
        .annotation(AnnotationKind::Primary.span(start..text.trim_end().len()))
        .fold(rows.len() > MOST_UNFOLDED);
    if rows.len() > MOST_UNFOLDED {
        let ends = [
            &rows[..KEPT_AT_EACH_END],
            &rows[rows.len() - KEPT_AT_EACH_END..],
        ];
        for row in ends.concat() {
            snippet = snippet.annotation(AnnotationKind::Visible.span(row));
        }
    }
    // Only the format knows the window, and it cuts the lines.
    let rendered = Renderer::plain()
        .term_width(usize::from(u16::MAX))
        .render(&[Group::with_level(Level::ERROR).element(snippet)]);

    // The place and the signature are lines of their own, so that a narrow window cuts neither.
    let gutter = " ".repeat(marked.end().to_string().len());
    let place = format!("{INDENT}{gutter}--> {}:{}", source.label, marked.start());
    let mut lines = vec![DigestLine::Link(place)];
    for line in rendered.lines() {
        lines.push(DigestLine::Code(format!("{INDENT}{line}")));
    }
    if let Some(signature) = signature {
        lines.push(format!("{INDENT}{gutter} = move to: {signature}").into());
    }
    lines
}

/// A line that is short, and cannot steer a terminal.
fn harmless(line: &str) -> String {
    let line = line.trim_end();
    let mut kept: String = line.chars().take(LONGEST_LINE).collect();
    if kept.len() < line.len() {
        kept.push('…');
    }
    printable(&kept.replace('\t', TAB)).into_owned()
}

fn without_common_indent(mut lines: Vec<String>) -> Vec<String> {
    let indents = lines
        .iter()
        .filter_map(|line| line.find(|character| character != ' '));
    let common = indents.min().unwrap_or(0);
    for line in &mut lines {
        line.drain(..common.min(line.len()));
    }
    lines
}
