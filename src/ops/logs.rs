//! The `--jit` option: reads the JVM's files, and says what to do about those that are of no use.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::{Context, Error};
use crate::input::Problem;
use crate::jit::{FileKind, FileSummary, Log, Wanted};

const LOG_FLAGS: &str = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=jit.xml";

/// The JVM's own files.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Logs {
    /// A JIT log, JFR recording, code list or profile, or a folder of them; can be repeated
    #[arg(long, value_name = "FILE", required = true)]
    pub jit: Vec<PathBuf>,
}

/// What a command cannot do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Decisions,
    Compilations,
    MachineCode,
}

impl Logs {
    pub(super) fn read(&self, context: &mut Context, wanted: Wanted) -> Result<Log, Error> {
        let mut log = Log::new(wanted);
        if context.is_rehearsal {
            return Ok(log);
        }
        context.examined.extend_from_slice(&self.jit);
        let is_shown =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let mut seen = std::collections::HashSet::new();
        for root in &self.jit {
            let mut is_empty = true;
            for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
                let path = match entry {
                    Ok(entry) if entry.file_type().is_file() || (entry.depth() == 0 && !entry.file_type().is_dir()) => {
                        entry.into_path()
                    }
                    Ok(_) => continue,
                    Err(error) => error.path().unwrap_or(root).to_owned(),
                };
                is_empty = false;
                context.guard(&path)?;
                if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                    context
                        .problems
                        .extend(log.read_file(&path).err().map(|error| Problem::new(path.display(), error)));
                }
            }
            context.problems.extend(is_empty.then(|| Problem::new(root.display(), "the folder has no files")));
        }
        log.finish();
        context.has_read |= log.files.iter().any(|file| file.kind != FileKind::Unknown);
        Ok(log)
    }
}

/// Makes sure that a log without what is needed never passes for one without findings.
pub(super) fn require(need: Need, log: &Log, context: &mut Context) {
    let useless = judge(need, log, context);
    context.warnings.extend(useless.iter().map(Problem::to_string));
}

/// Records what makes the report incomplete, and returns what is merely worth a warning.
pub(super) fn judge(need: Need, log: &Log, context: &mut Context) -> Vec<Problem> {
    let mut useless = Vec::new();
    let has = |(number, file): (u32, &FileSummary)| match need {
        Need::Decisions => file.decisions > 0,
        Need::Compilations => file.compilations > 0,
        Need::MachineCode => file.machine_code_sizes > 0 || log.heaps.iter().any(|heap| heap.file == number),
    };
    let is_met = (0..).zip(&log.files).any(has);
    for (number, file) in (0..).zip(&log.files).filter(|(_, file)| file.kind != FileKind::Unknown) {
        let missing: Vec<_> = log.missing_thread_logs(file).map(|path| path.display().to_string()).collect();
        let complaint = |cause: String| Problem::new(file.path.display(), cause);
        if need == Need::Decisions && !missing.is_empty() {
            let missing = missing.join(", ");
            context.problems.push(complaint(format!(
                "the JVM was killed, or is still running, so its inlining decisions are in other files. Give these with --jit too: {missing}. \
                 A JVM that exits, or gets SIGTERM, writes a complete log with {LOG_FLAGS}"
            )));
        } else if file.is_cut_off && (file.thread_logs.is_empty() || !missing.is_empty()) {
            context.problems.push(complaint("the log is cut off, so some of it is missing".to_owned()));
        } else if file.is_superseded {
            useless.push(complaint("left out, since a later file is a snapshot of the same JVM".to_owned()));
        } else if need != Need::Decisions
            && has((number, file))
            && file.process.is_none()
            && (0..).zip(&log.files).any(|other| other.0 != number && has(other) && other.1.compilations > 0)
            && file.compilations > 0
        {
            useless.push(complaint(
                "it names no process, so it is added to the other files even if they are of the same run".to_owned(),
            ));
        } else if !has((number, file)) && !is_met {
            context.problems.push(complaint(lack(need, file)));
        } else if !has((number, file)) && !helps(file, log) {
            useless.push(complaint(lack(need, file)));
        }
    }
    useless
}

/// Whether a file adds to the report, though it lacks what is needed most.
fn helps(file: &FileSummary, log: &Log) -> bool {
    let serves_samples = file.samples > 0
        || file.kind == FileKind::TraceContents
        || (file.code_ranges > 0 && !log.native_samples.is_empty());
    file.is_cut_off || file.kind == FileKind::ThreadLog || serves_samples
}

fn lack(need: Need, file: &FileSummary) -> String {
    let (what, remedy) = match (need, file.kind) {
        (_, FileKind::FailedCommand) => {
            return format!(
                "this JVM does not have that jcmd command, which needs JDK 11; run it with -XX:+PrintCodeCache, or {LOG_FLAGS}"
            );
        }
        (Need::Decisions, FileKind::Recording) => (
            "inlining decisions",
            "JFR's stock settings leave them out. On JDK 17 and later, record with \
             -XX:StartFlightRecording:+jdk.CompilerInlining#enabled=true,filename=jit.jfr; or run",
        ),
        (Need::Decisions, FileKind::PrintCompilation) => {
            ("inlining decisions", "add -XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining, or run")
        }
        (Need::Decisions, FileKind::LogCompilation) => {
            ("inlining decisions", "the run was too short, or used no C1 or C2; run for longer")
        }
        (Need::Decisions, _) => ("inlining decisions", "this kind of file never does; run"),
        (Need::Compilations, FileKind::Recording) => (
            "compilations",
            "JFR's stock settings keep only slow ones. On JDK 17 and later, record with \
             -XX:StartFlightRecording:+jdk.Compilation#threshold=0ms,filename=jit.jfr; or run",
        ),
        (Need::Compilations, _) => ("compilations", "run with -XX:+PrintCompilation, or"),
        (Need::MachineCode, _) => ("sizes of machine code", "save the output of jcmd PID Compiler.codelist, or run"),
    };
    format!("it holds no {what}: {remedy} with {LOG_FLAGS}")
}
