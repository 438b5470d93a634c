//! What could make a short list look better than the run was.

use super::findings::Findings;
use super::limits::Limits;
use crate::input::Problem;
use crate::jit::{Compiler, HOT_TOO_BIG, Log, MethodName, TOO_BIG};
use crate::ops::log_checks::is_largely_unread;
use crate::ops::logs::Logged;
use crate::report::text::abridged;

/// Fewer samples in the interpreter are just a method warming up.
const INTERPRETED_SAMPLES: u64 = 3;

/// A run in which C2 decided nothing cannot show anything.
pub(super) fn lack_of_c2(logged: &Logged) -> Option<Problem> {
    let log = &logged.log;
    if has_c2_decisions(log) || logged.has_failed || log.files.iter().any(is_largely_unread) {
        return None;
    }
    let place = match &logged.program {
        Some(program) => program.clone(),
        None => log
            .files
            .iter()
            .find(|file| file.decisions > 0)?
            .path
            .display()
            .to_string(),
    };
    let cause = "C2 made no inlining decision: the run was too short, or had -XX:TieredStopAtLevel, or used Graal";
    Some(Problem::new(place, cause))
}

fn has_c2_decisions(log: &Log) -> bool {
    log.reasons
        .keys()
        .any(|reason| reason.compiler == Some(Compiler::C2))
}

pub(super) fn about_findings(log: &Log, findings: &Findings) -> Vec<String> {
    let mut warnings = Vec::new();
    for method in findings
        .hot
        .iter()
        .map(|finding| &finding.method)
        .filter(|method| method.is_other_build)
    {
        warnings.push(format!(
            "{}: {}",
            names([&method.name]),
            method.note.as_deref().unwrap_or_default()
        ));
    }
    for file in log.files.iter().filter(|file| file.torn_findings > 0) {
        let (path, count) = (file.path.display(), file.torn_findings);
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

pub(super) fn about_samples(log: &Log, findings: &Findings) -> Vec<String> {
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

/// A text log does not name the JVM's limits, but its decisions may contradict the usual ones.
pub(super) fn about_limits(log: &Log, limits: &Limits, findings: &Findings) -> Vec<String> {
    let mut smallest_hot = vec![None; log.jvms.len()];
    let mut has_big_cold = vec![false; log.jvms.len()];
    for refusal in log.refusals.keys() {
        let (jvm, size) = (refusal.jvm as usize, log.methods[refusal.callee].size);
        if *refusal.reason.text == *HOT_TOO_BIG {
            smallest_hot[jvm] = size.into_iter().chain(smallest_hot[jvm]).min();
        }
        has_big_cold[jvm] |=
            *refusal.reason.text == *TOO_BIG && size > Some(limits.of_jvm(refusal.jvm));
    }
    let mut warnings = Vec::new();
    for (number, jvm) in log.jvms.iter().enumerate() {
        let (label, limit) = (&jvm.label, limits.of_jvm(number as u32));
        let is_unstated = jvm.settings.release.is_none();
        let contradiction = match (jvm.largest_inlined, smallest_hot[number]) {
            (Some(size), _) if size > limit => Some(format!("inlined a method of {size} bytes")),
            (_, Some(size)) if size <= limit => {
                Some(format!("refused a hot method of {size} bytes"))
            }
            _ => None,
        };
        if let Some(contradiction) = contradiction.filter(|_| is_unstated) {
            warnings.push(format!(
                "{label}: the JVM {contradiction}, so its -XX:FreqInlineSize was not {limit}; give it with --freq-inline"
            ));
        }
        let may_lack_words = is_unstated && jvm.settings.max_inline_size.is_none();
        if may_lack_words && has_big_cold[number] && findings.hot.is_empty() {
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
    abridged(
        methods
            .into_iter()
            .map(|method| format!("{}.{}", method.class, method.name)),
        SHOWN,
    )
}
