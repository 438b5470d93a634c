//! Everything that goes to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use jarscan::input::Progress;
use jarscan::ops::Messages;
use jarscan::report::Report;
use jarscan::report::text::{grouped, printable};

use super::common::{Common, is_dumb_terminal};

/// A scan that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(80);

// The codes of ANSI terminals.
const BOLD: &str = "1";
const BOLD_RED: &str = "1;31";
const BOLD_YELLOW: &str = "1;33";

#[derive(Clone, Copy)]
pub(super) struct Status {
    is_quiet: bool,
    /// Whether to show progress and the summary.
    is_chatty: bool,
    color: bool,
}

impl Status {
    pub(super) fn new(common: &Common) -> Self {
        Self {
            is_quiet: common.quiet,
            is_chatty: !common.quiet && (common.verbose || io::stderr().is_terminal()),
            color: common.colors(&io::stderr()),
        }
    }

    pub(super) fn error(&self, message: impl Display) {
        self.say("error", BOLD_RED, message);
    }

    /// The notes, problems and warnings of a command.
    pub(super) fn messages(&self, messages: &Messages) {
        // The summary says the same as the notes, where there is one.
        if !self.is_quiet && !self.is_chatty {
            for note in &messages.notes {
                self.say("note", BOLD, note);
            }
        }
        for problem in &messages.problems {
            self.error(problem);
        }
        for warning in &messages.warnings {
            self.say("warning", BOLD_YELLOW, warning);
        }
    }

    pub(super) fn news(&self, news: &str) {
        if self.is_chatty {
            print_line(format_args!("jarscan: {news}"));
        }
    }

    pub(super) fn detail(&self, detail: &str) {
        print_line(format_args!("  {}", printable(detail)));
    }

    fn say(&self, label: &str, color: &str, message: impl Display) {
        let label = if self.color {
            format!("\x1b[{color}m{label}\x1b[0m")
        } else {
            label.to_owned()
        };
        print_line(format_args!(
            "jarscan: {label}: {}",
            printable(&message.to_string())
        ));
    }

    pub(super) fn summary(&self, report: &Report, elapsed: Duration) {
        if self.is_chatty {
            print_line(format_args!(
                "{}; {:.2} s",
                report.summary(),
                elapsed.as_secs_f64()
            ));
        }
    }

    /// Shows a bar while `work` runs, if it takes long.
    pub(super) fn with_progress<T>(&self, progress: &Progress, work: impl FnOnce() -> T) -> T {
        if !self.is_chatty || is_dumb_terminal() {
            return work();
        }
        let (working, done) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || show_bar_until(&done, progress));
            // Dropping the sender ends the bar, after a panic too.
            let _working = working;
            work()
        })
    }
}

fn show_bar_until(done: &Receiver<()>, progress: &Progress) {
    let mut bar = None;
    let mut wait = PATIENCE;
    while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        wait = REDRAW;
        if progress.files.load(Relaxed) > 0 {
            draw(bar.get_or_insert_with(new_bar), progress);
        }
    }
    if let Some(bar) = bar {
        bar.finish_and_clear();
    }
}

fn new_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files, {msg} classes");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn draw(bar: &ProgressBar, progress: &Progress) {
    bar.set_length(progress.files.load(Relaxed));
    bar.set_position(progress.files_opened.load(Relaxed));
    bar.set_message(grouped(progress.classes.load(Relaxed)));
}

fn print_line(line: impl Display) {
    // With stderr closed there is nobody left to tell; the exit code still says it.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
