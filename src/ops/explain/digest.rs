//! The explanation of a method as lines of text, for a terminal.

use super::sources;
use crate::class::descriptor;
use crate::hotspot::Verdict;
use crate::remedy;
use crate::report::DigestLine;
use crate::scan::MethodRow;
use crate::source::Lookup;
use crate::tally::explain::explained::{Explained, PurposeBytes};

/// The share that one character of a bar stands for.
const PERCENT_IN_BLOCK: f64 = 4.0;

pub(super) fn lines(explained: &Explained, limit: u32, source: &Lookup) -> Vec<DigestLine> {
    let mut lines: Vec<_> = overview(explained, limit)
        .into_iter()
        .map(DigestLine::Prose)
        .collect();
    let mut needs_gap = true;
    for suggestion in &explained.plan.suggestions {
        if needs_gap {
            lines.push(String::new().into());
        }
        lines.push(format!("  - {}", suggestion.text).into());
        let snippet = sources::of_move(explained, suggestion, source);
        needs_gap = !snippet.is_empty();
        lines.extend(snippet);
    }
    lines.extend(sources::refusal(source).map(DigestLine::Prose));
    lines
}

fn overview(explained: &Explained, limit: u32) -> Vec<String> {
    let method = &explained.method;
    let parameters = descriptor::parameters(method.descriptor(), ", ");
    let mut lines = vec![
        format!("{}.{}({parameters})", method.class.name, method.name()),
        format!("  {}", place(method)),
        format!(
            "  {} bytes, {}",
            method.size(),
            standing(method, limit, explained.target)
        ),
        String::new(),
    ];
    for PurposeBytes { purpose, bytes } in explained.purposes() {
        let percent = (f64::from(100 * bytes) / f64::from(method.size())).round();
        let bar = "█".repeat((percent / PERCENT_IN_BLOCK).ceil() as usize);
        lines.push(format!(
            "  {:<12} {bytes:>5} {percent:>3}%  {bar}",
            purpose.label()
        ));
    }
    lines
}

fn place(method: &MethodRow) -> String {
    let jar = &method.class.root.label;
    match method.source() {
        Some(source) => format!("{source} in {jar}"),
        None => jar.clone(),
    }
}

fn standing(method: &MethodRow, limit: u32, target: u32) -> String {
    let size = method.size();
    match method.verdict(limit) {
        Verdict::Forced => "inlined whatever its size: the JDK marks it @ForceInline".to_owned(),
        Verdict::Fits => format!("{} under the limit of {limit}", limit - size),
        Verdict::AtLimit => "exactly at the limit: inlined, but not with one more byte".to_owned(),
        Verdict::TooBig => format!(
            "{} over the limit of {limit}: too big to inline",
            size - limit
        ),
        Verdict::Huge => match remedy::goal(size, target) {
            Some(goal) => format!("huge, so never compiled: {goal}"),
            None => "huge, so never compiled".to_owned(),
        },
    }
}
