//! Flags, output, messages and exit codes. All printing happens here.

mod common;
mod flags;
mod manual;
mod mistakes;
mod output;
mod signals;
mod status;
mod target;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use jarscan::ops::{Context, Error, Messages, Request};
use jarscan::record::{Interrupt, janitor};
use jarscan::report::Report;

use common::Common;
use flags::{AnyCommand, Flags};
use output::Output;
use status::Status;
use target::Target;

const GATE_FAILED: u8 = 1;

/// Bad usage, or input that could not be read.
const INCOMPLETE: u8 = 2;

pub(super) fn main() -> ExitCode {
    if std::env::args_os().skip(1).eq([janitor::ARGUMENT]) {
        return match janitor::serve() {
            Ok(()) => ExitCode::SUCCESS,
            Err(_) => INCOMPLETE.into(),
        };
    }
    let flags = Flags::from_arguments();
    let status = Status::new(&flags.common);
    match run(&flags, &status) {
        Ok(code) => code,
        Err(error) => {
            status.error(&error);
            for detail in error.details() {
                status.detail(detail);
            }
            INCOMPLETE.into()
        }
    }
}

fn run(flags: &Flags, status: &Status) -> Result<ExitCode, Error> {
    // This comes before the first temporary file.
    let interrupt = Interrupt::default();
    signals::watch(&interrupt, flags.is_recording(), *status).map_err(Error::new)?;
    if flags.is_recording()
        && let Ok(program) = std::env::current_exe()
    {
        janitor::appoint(program);
    }
    if let Some(AnyCommand::Manual(manual)) = &flags.command {
        Target::new(&flags.common)?.write(|out| manual.write(Flags::definition(), out))?;
        return Ok(ExitCode::SUCCESS);
    }
    run_command(flags, status, interrupt)
}

fn run_command(flags: &Flags, status: &Status, interrupt: Interrupt) -> Result<ExitCode, Error> {
    let started = Instant::now();
    let output = Output::new(&flags.common, flags.jitwatch.mode.is_some())?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads(flags.common.threads))
        .build_global()
        .map_err(Error::new)?;
    let mut context = Context {
        request: request(&flags.common, &output, interrupt),
        messages: Messages::default(),
    };

    let written = write_report(flags, status, &output, &mut context);
    // Messages come last, so that a long table does not push them off the screen.
    let messages = &context.messages;
    status.messages(messages);
    let report = written?;
    if let Some(failure) = &messages.failure {
        status.error(failure);
    }
    status.summary(&report, started.elapsed());
    // Freeing millions of rows one by one would only delay the exit.
    std::mem::forget(report);
    Ok(exit_code(messages))
}

fn request(common: &Common, output: &Output, interrupt: Interrupt) -> Request {
    let columns = if output.needs_all_columns() {
        Vec::new()
    } else {
        common.columns.clone()
    };
    Request {
        table: common.table.clone(),
        columns,
        top: common.top,
        outputs: output.file().into_iter().collect(),
        report_needs_stdout: output.needs_stdout(),
        ignores_digest: !output.shows_digest(),
        interrupt,
        ..Request::default()
    }
}

/// Runs the command, and returns the report that it has written.
fn write_report(
    flags: &Flags,
    status: &Status,
    output: &Output,
    context: &mut Context,
) -> Result<Report, Error> {
    let command = flags.chosen_command();
    let progress = Arc::clone(&context.request.progress);
    let report = status.with_progress(&progress, || context.run(&*command))?;

    // A mistyped path must not cost the last good report.
    let messages = &mut context.messages;
    let nothing_was_readable = !messages.has_read && !messages.problems.is_empty();
    if nothing_was_readable
        && let Some(path) = output.file()
        && path.is_file()
    {
        return Err(Error::at(
            &path,
            "left as it was, since no input could be read",
        ));
    }
    output.write(&report, &mut messages.warnings)?;
    Ok(report)
}

fn exit_code(messages: &Messages) -> ExitCode {
    if !messages.problems.is_empty() {
        INCOMPLETE.into()
    } else if messages.failure.is_some() {
        GATE_FAILED.into()
    } else {
        ExitCode::SUCCESS
    }
}

/// A thread can have two files open, so there are never more threads than the system's limit has room for.
fn threads(asked: u16) -> usize {
    const OTHER_FILES: u64 = 16;
    let wanted = match asked {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        _ => asked.into(),
    };
    let Some(limit) = most_open_files() else {
        return wanted;
    };
    let room = limit.saturating_sub(OTHER_FILES) / 2;
    room.clamp(1, wanted as u64) as usize
}

#[cfg(unix)]
fn most_open_files() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current
}

#[cfg(not(unix))]
fn most_open_files() -> Option<u64> {
    None
}
