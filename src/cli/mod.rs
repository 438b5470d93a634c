//! Flags, output, messages and exit codes. All printing happens here.

mod flags;
mod manual;
mod output;
mod signals;
mod status;

use std::process::ExitCode;
use std::time::Instant;

use jarscan::format::Format;
use jarscan::ops::{Context, Error, Request, Subcommand};
use jarscan::record::{Interrupt, janitor};

use flags::{AnyCommand, Flags};
use output::{Output, Target};
use status::Status;

const GATE_FAILED: u8 = 1;

/// Bad usage, or input that could not be read.
const INCOMPLETE: u8 = 2;

pub fn main() -> ExitCode {
    if std::env::args_os().skip(1).eq([janitor::ARGUMENT]) {
        return janitor::serve().map_or(INCOMPLETE.into(), |()| ExitCode::SUCCESS);
    }
    let flags = Flags::from_arguments();
    let status = Status::new(&flags.common);
    run(&flags, &status).unwrap_or_else(|error| {
        status.error(&error);
        error
            .details()
            .iter()
            .for_each(|detail| status.detail(detail));
        INCOMPLETE.into()
    })
}

fn run(flags: &Flags, status: &Status) -> Result<ExitCode, Error> {
    let is_recording = matches!(&flags.command, Some(AnyCommand::Report(command)) if matches!(**command, Subcommand::Record(_)));
    // This comes before the first temporary file.
    let interrupt = Interrupt::default();
    signals::watch(&interrupt, is_recording, *status).map_err(Error::new)?;
    if is_recording && let Ok(program) = std::env::current_exe() {
        janitor::appoint(program);
    }
    if let Some(AnyCommand::Manual(manual)) = &flags.command {
        let target = Target::new(&flags.common)?;
        return target
            .write(|out| manual.write(Flags::definition(), out))
            .map(|()| ExitCode::SUCCESS);
    }
    let started = Instant::now();
    let common = &flags.common;
    let output = Output::new(common, flags.jitwatch.mode.map(|_| Format::Lines))?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads(common.threads))
        .build_global()
        .map_err(Error::new)?;
    let request = Request {
        table: common.table.clone(),
        columns: if output.needs_all_columns() {
            Vec::new()
        } else {
            common.columns.clone()
        },
        top: common.top,
        outputs: output.file().into_iter().collect(),
        report_needs_stdout: output.needs_stdout(),
        interrupt,
        ..Request::default()
    };
    let mut context = Context {
        request,
        ..Context::default()
    };

    let report = status.with_progress(&context.request.progress.clone(), || {
        context.run(&*flags.chosen_command())
    });
    let report = report.and_then(|report| match &output.file() {
        // A mistyped path must not cost the last good report.
        Some(path)
            if path.is_file()
                && !context.messages.has_read
                && !context.messages.problems.is_empty() =>
        {
            Err(Error::at(
                path,
                "left as it was, since no input could be read",
            ))
        }
        _ => Ok(report),
    });
    // Messages come last, so that a long table does not push them off the screen.
    let written = report.and_then(|report| {
        output
            .write(&report, &mut context.messages.warnings)
            .map(|()| report)
    });
    context
        .messages
        .notes
        .iter()
        .for_each(|note| status.note(note));
    context
        .messages
        .problems
        .iter()
        .for_each(|problem| status.error(problem));
    context
        .messages
        .warnings
        .iter()
        .for_each(|warning| status.warning(warning));
    let report = written?;
    context
        .messages
        .failure
        .iter()
        .for_each(|failure| status.error(failure));
    status.summary(&report, started.elapsed());
    // Freeing millions of rows one by one would only delay the exit.
    std::mem::forget(report);
    Ok(match context {
        _ if !context.messages.problems.is_empty() => INCOMPLETE.into(),
        _ if context.messages.failure.is_some() => GATE_FAILED.into(),
        _ => ExitCode::SUCCESS,
    })
}

/// A thread can have two files open, so there are never more threads than the system's limit has room for.
fn threads(asked: u16) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let wanted = if asked == 0 { cores() } else { asked.into() };
    #[cfg(unix)]
    let open_files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let open_files: Option<u64> = None;
    const OTHER_FILES: u64 = 16;
    open_files.map_or(wanted, |limit| {
        (limit.saturating_sub(OTHER_FILES) / 2).clamp(1, wanted as u64) as usize
    })
}
