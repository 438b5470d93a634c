//! Makes sure that a log without what a command needs never passes for one without findings.

use crate::input::Problem;
use crate::jit::{FileKind, FileSummary, Log, Origin};

const LOG_FLAGS: &str = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=jit.xml";

/// Threads tear a few lines of any text log. If more than one in this many is unread, something else is wrong.
const DECISIONS_FOR_ONE_UNREAD: u64 = 10;

/// What a command cannot do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Decisions,
    /// Samples, or else decisions.
    Samples,
    Compilations,
    MachineCode,
    Branches,
}

/// What there is to say about the files.
#[derive(Default)]
pub(crate) struct Complaints {
    /// What makes the report incomplete.
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

impl Need {
    fn is_for_decisions(self) -> bool {
        matches!(self, Self::Decisions | Self::Samples)
    }

    fn is_met_by(self, file: &FileSummary) -> bool {
        match self {
            Self::Decisions | Self::Samples => file.decisions > 0,
            Self::Compilations => file.compilations > 0,
            Self::MachineCode => file.machine_code_sizes > 0 || file.heaps > 0,
            Self::Branches => file.branches > 0,
        }
    }
}

/// The worst that can be said of one file.
enum Complaint {
    Problem(String),
    Warning(String),
}

pub(super) fn check(need: Need, log: &Log, complaints: &mut Complaints) {
    if need == Need::Samples && !log.samples.is_empty() {
        return;
    }
    let is_met = log.files.iter().any(|file| need.is_met_by(file));
    for file in &log.files {
        if file.kind == FileKind::Unknown {
            continue;
        }
        let complaint = damage(need, file, log)
            .or_else(|| doubt_about_run(need, file))
            .or_else(|| unmet_need(need, is_met, file, log));
        let in_file = |cause| Problem::new(file.path.display(), cause);
        match complaint {
            Some(Complaint::Problem(cause)) => complaints.problems.push(in_file(cause)),
            Some(Complaint::Warning(cause)) => complaints.warnings.push(in_file(cause).to_string()),
            None => {}
        }
    }
}

/// Why a part of the file is lost.
fn damage(need: Need, file: &FileSummary, log: &Log) -> Option<Complaint> {
    let missing: Vec<_> = log
        .missing_thread_logs(file)
        .map(|path| path.display().to_string())
        .collect();
    let cause = if need.is_for_decisions() && !missing.is_empty() {
        format!(
            "the JVM was killed, or is still running, so its inlining decisions are in other files. Give these \
             with --jit too: {}. A JVM that exits, or gets SIGTERM, writes a complete log with {LOG_FLAGS}",
            missing.join(", ")
        )
    } else if file.is_cut_off && (file.thread_logs.is_empty() || !missing.is_empty()) {
        "the log is cut off, so some of it is missing".to_owned()
    } else if need.is_for_decisions() && is_largely_unread(file) {
        format!(
            "{} lines look like inlining decisions and cannot be read, the first at line {}; each needs its \
             method and its reason on one line, as in 'a.B::c (400 bytes)   hot method too big'",
            file.unread_lines,
            file.first_unread_line.unwrap_or_default()
        )
    } else {
        return None;
    };
    Some(Complaint::Problem(cause))
}

/// How the file was matched with the others, where the user might not expect it.
fn doubt_about_run(need: Need, file: &FileSummary) -> Option<Complaint> {
    let cause = if file.is_superseded && !need.is_for_decisions() {
        "left out, since another file is a later snapshot of the same JVM"
    } else if file.is_unidentified && need.is_met_by(file) {
        "nothing in it shows which run it is of, so it is added to the other files; \
         if one of them is of the same run, leave it out"
    } else if file.is_matched_by_guess && need.is_met_by(file) {
        "it agrees with another file, so they count as one run, but it has too little to be sure; \
         logs from -XX:+LogCompilation name their process"
    } else {
        return None;
    };
    Some(Complaint::Warning(cause.to_owned()))
}

/// `is_met` tells whether any file has what is needed.
fn unmet_need(need: Need, is_met: bool, file: &FileSummary, log: &Log) -> Option<Complaint> {
    // The user did not choose the options of a recorded JVM, and a brief one among others is no news.
    let is_excused = file.origin == Origin::Record && (is_met || need.is_for_decisions());
    if need.is_met_by(file) || is_excused {
        None
    } else if !is_met {
        Some(Complaint::Problem(lack(need, file.kind)))
    } else if !helps(file, log) {
        Some(Complaint::Warning(lack(need, file.kind)))
    } else {
        None
    }
}

/// Whether so many of a file's decisions are lost that its report would mislead.
pub(super) fn is_largely_unread(file: &FileSummary) -> bool {
    file.unread_lines * DECISIONS_FOR_ONE_UNREAD > file.decisions
}

/// Whether a file adds to the report, though it lacks what is needed most.
fn helps(file: &FileSummary, log: &Log) -> bool {
    let serves_samples = file.samples > 0
        || file.kind == FileKind::TraceContents
        || (file.code_ranges > 0 && !log.native_samples.is_empty());
    // A piece of a rotated log may happen to have none of it.
    let is_piece = file.kind.is_text_log()
        && log
            .files
            .iter()
            .any(|other| other.kind == file.kind && other.decisions > 0);
    file.is_cut_off || file.kind == FileKind::ThreadLog || serves_samples || is_piece
}

/// What a file of this kind lacks, and how to get it.
fn lack(need: Need, kind: FileKind) -> String {
    if kind == FileKind::FailedCommand {
        return format!(
            "this JVM does not have that jcmd command, which needs JDK 11; run it with -XX:+PrintCodeCache, or {LOG_FLAGS}"
        );
    }
    let what = match need {
        Need::Decisions | Need::Samples => "inlining decisions",
        Need::Compilations => "compilations",
        Need::MachineCode => "sizes of machine code",
        Need::Branches => "branch counts",
    };
    let remedy = match (need, kind) {
        (Need::Branches, FileKind::LogCompilation) => {
            "only C2 logs them, and it compiled nothing; run for longer"
        }
        (Need::Branches, _) => "this kind of file never does; run",
        (Need::MachineCode, _) => "save the output of jcmd PID Compiler.codelist, or run",
        (Need::Compilations, FileKind::Recording) => {
            "JFR's stock settings keep only slow ones. On JDK 17 and later, record with \
             -XX:StartFlightRecording:+jdk.Compilation#threshold=0ms,filename=jit.jfr; or run"
        }
        (Need::Compilations, _) => "run with -XX:+PrintCompilation, or",
        (_, FileKind::Recording) => {
            "JFR's stock settings leave them out. On JDK 17 and later, record with \
             -XX:StartFlightRecording:+jdk.CompilerInlining#enabled=true,filename=jit.jfr; or run"
        }
        (_, FileKind::PrintCompilation) => {
            "add -XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining, or run"
        }
        (_, FileKind::UnifiedLog) => "add jit+inlining=debug to -Xlog, or run",
        (_, FileKind::LogCompilation) => {
            "the run was too short, or used no C1 or C2; run for longer"
        }
        _ => "this kind of file never does; run",
    };
    format!("it holds no {what}: {remedy} with {LOG_FLAGS}")
}
