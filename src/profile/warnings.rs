//! What could make a short list look better than the run was.

use super::checks::is_largely_unread;
use super::files::Logged;
use super::findings::Findings;
use super::limits::Limits;
use crate::input::Problem;
use crate::jit::{Compiler, HOT_TOO_BIG, Log, MethodName, TOO_BIG};
use crate::report::text::abridged;

/// Fewer samples in the interpreter are just a method warming up.
const INTERPRETED_SAMPLES: u64 = 3;

/// A run in which C2 decided nothing cannot show anything.
pub(crate) fn lack_of_c2(logged: &Logged) -> Option<Problem> {
    let log = &logged.log;
    if has_c2_decisions(log) || logged.has_failed || log.files.iter().any(is_largely_unread) {
        return None;
    }
    let place = match &logged.program {
        Some(program) => program.clone(),
        None => {
            let file = log.files.iter().find(|file| file.decisions > 0)?;
            file.path.display().to_string()
        }
    };
    let cause = "C2 made no inlining decision: the run was too short, or had -XX:TieredStopAtLevel, or used Graal";
    Some(Problem::new(place, cause))
}

fn has_c2_decisions(log: &Log) -> bool {
    log.reasons
        .keys()
        .any(|reason| reason.compiler == Some(Compiler::C2))
}

pub(crate) fn about_findings(log: &Log, findings: &Findings) -> Vec<String> {
    let mut warnings = Vec::new();
    for finding in &findings.hot {
        let method = &finding.method;
        if method.is_other_build {
            let note = method.note.as_deref().unwrap_or_default();
            warnings.push(format!("{}: {note}", names([&method.name])));
        }
    }
    for file in log.files.iter().filter(|file| file.torn_findings > 0) {
        let path = file.path.display();
        let count = file.torn_findings;
        warnings.push(format!(
            "{path}: other output tore the method from {count} of its findings"
        ));
    }
    if !findings.unproven.is_empty() {
        let unproven = names(&findings.unproven);
        warnings.push(format!(
            "too big to compile, but only samples could show whether they ran: {unproven}"
        ));
    }
    if !findings.unjudged.is_empty() && has_c2_decisions(log) {
        warnings.push(format!(
            "sampled and over the limit, but not listed, since C2 made no decision on inlining them; \
             their callers are not hot, or were still in its queue, so try a longer run: {}",
            names(&findings.unjudged)
        ));
    }
    warnings
}

pub(crate) fn about_samples(log: &Log, findings: &Findings) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut suspects = Vec::new();
    for row in &findings.sampled {
        // The class that the JVM makes for a lambda is in no jar, and is tiny.
        let is_unknown = row.method.size.is_none() && !row.method.class.contains("$$Lambda");
        let is_always_interpreted =
            row.samples.interpreted == row.samples.count.max(INTERPRETED_SAMPLES);
        if is_unknown && is_always_interpreted && !suspects.contains(&&row.method) {
            suspects.push(&row.method);
        }
    }
    if !suspects.is_empty() {
        let suspects = names(suspects);
        warnings
            .push(format!("always interpreted, and maybe too big to compile; give the jars to find out: {suspects}"));
    }
    let has_java_samples = log
        .samples
        .keys()
        .any(|&(_, id)| !log.methods[id].class.starts_with('('));
    if !has_java_samples && log.native_samples.iter().any(|sample| !sample.is_native) {
        warnings.push(
            "no sample lies in known code: add the LogCompilation file, code list or perf map of the same run"
                .to_owned(),
        );
    }
    if log.wall_clock_left_out > 0 {
        let count = log.wall_clock_left_out;
        warnings
            .push(format!("{count} wall-clock samples are left out, since they cannot be added to those of CPU time"));
    }
    warnings
}

/// What one JVM's refusals show of its limits.
#[derive(Clone, Default)]
struct Refused {
    /// The size of the smallest method that it refused as hot and too big.
    smallest_hot: Option<u32>,
    /// Whether it refused a method over the limit in the words for a cold call.
    has_big_cold: bool,
}

fn refused_by_jvm(log: &Log, limits: &Limits) -> Vec<Refused> {
    let mut by_jvm = vec![Refused::default(); log.jvms.len()];
    for refusal in log.refusals.keys() {
        let Some(size) = log.methods[refusal.callee].size else {
            continue;
        };
        let refused = &mut by_jvm[refusal.jvm as usize];
        let reason = &*refusal.reason.text;
        if reason == HOT_TOO_BIG && refused.smallest_hot.is_none_or(|known| size < known) {
            refused.smallest_hot = Some(size);
        }
        if reason == TOO_BIG && size > limits.of_jvm(refusal.jvm) {
            refused.has_big_cold = true;
        }
    }
    by_jvm
}

/// A text log does not name the JVM's limits, but its decisions may contradict the usual ones.
pub(crate) fn about_limits(log: &Log, limits: &Limits, findings: &Findings) -> Vec<String> {
    let refused_by_jvm = refused_by_jvm(log, limits);
    let mut warnings = Vec::new();
    for (number, jvm) in log.jvms.iter().enumerate() {
        let has_stated_limits = jvm.settings.release.is_some();
        if has_stated_limits {
            continue;
        }
        let label = &jvm.label;
        let limit = limits.of_jvm(number as u32);
        let refused = &refused_by_jvm[number];
        let contradiction = match (jvm.largest_inlined, refused.smallest_hot) {
            (Some(size), _) if size > limit => Some(format!("inlined a method of {size} bytes")),
            (_, Some(size)) if size <= limit => {
                Some(format!("refused a hot method of {size} bytes"))
            }
            _ => None,
        };
        if let Some(contradiction) = contradiction {
            warnings.push(format!(
                "{label}: the JVM {contradiction}, so its -XX:FreqInlineSize was not {limit}; give it with --freq-inline"
            ));
        }
        let may_lack_words = jvm.settings.max_inline_size.is_none();
        if may_lack_words && refused.has_big_cold && findings.hot.is_empty() {
            warnings.push(format!(
                "{label}: methods over {limit} bytes were refused as 'too big'. That means a cold call, unless the JVM \
                 had -XX:MaxInlineSize={limit} or more; --all lists them"
            ));
        }
    }
    warnings
}

fn names<'a>(methods: impl IntoIterator<Item = &'a MethodName>) -> String {
    const SHOWN: usize = 5;
    let names = methods.into_iter().map(|method| method.qualified_name());
    abridged(names, SHOWN)
}
