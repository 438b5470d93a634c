//! What could make a short list look better than the run was.

use super::findings::Findings;
use crate::input::Problem;
use crate::jit::{Compiler, Log, MethodName};
use crate::ops::Context;
use crate::report::text::abridged;

/// Fewer samples in the interpreter are just a method warming up.
const INTERPRETED_SAMPLES: u64 = 3;

pub(super) fn raise(context: &mut Context, log: &Log, findings: &Findings) {
    let warnings = &mut context.warnings;
    for method in findings.hot.iter().map(|finding| &finding.method).filter(|method| method.is_other_build) {
        warnings.push(format!("{}: {}", names([&method.name]), method.note.as_deref().unwrap_or_default()));
    }
    for file in log.files.iter().filter(|file| file.torn_findings > 0) {
        warnings.push(format!(
            "{}: other output tore the method from {} of its findings",
            file.path.display(),
            file.torn_findings
        ));
    }
    if !findings.unproven.is_empty() {
        warnings.push(format!(
            "too big to compile, but only samples could show whether they ran: {}",
            names(&findings.unproven)
        ));
    }
    let interpreted = findings.sampled.iter().filter(|(method, samples)| {
        // The class that the JVM makes for a lambda is in no jar, and is tiny.
        let is_unknown = method.size.is_none() && !method.class.contains("$$Lambda");
        is_unknown && samples.interpreted == samples.count.max(INTERPRETED_SAMPLES)
    });
    let suspects: Vec<_> = interpreted.map(|(method, _)| method).collect();
    if !suspects.is_empty() {
        warnings.push(format!(
            "always interpreted, and maybe too big to compile; give the jars to find out: {}",
            names(suspects)
        ));
    }
    if log.native_samples.iter().any(|sample| !sample.is_native)
        && log.samples.keys().all(|&id| log.methods[id].descriptor.is_none())
    {
        warnings.push(
            "no sample lies in known code: add the LogCompilation file, code list or perf map of the same run"
                .to_owned(),
        );
    }
    let has_c2 = log.reasons.keys().any(|reason| reason.compiler == Some(Compiler::C2));
    if let Some(file) = log.files.iter().find(|file| file.decisions > 0).filter(|_| !has_c2) {
        let cause = "C2 made no inlining decision: the run was too short, or had -XX:TieredStopAtLevel, or used Graal";
        context.problems.push(Problem::new(file.path.display(), cause));
    }
}

fn names<'a>(methods: impl IntoIterator<Item = &'a MethodName>) -> String {
    const SHOWN: usize = 5;
    abridged(methods.into_iter().map(|method| format!("{}.{}", method.class, method.name)), SHOWN)
}
