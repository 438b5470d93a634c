//! Everything that goes to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use jarscan::input::Progress;
use jarscan::report::Report;
use jarscan::report::text::{grouped, printable};

use super::flags::{Common, is_dumb_terminal};

/// A scan that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(80);

#[derive(Clone, Copy)]
pub struct Status {
    is_quiet: bool,
    is_chatty: bool,
    color: bool,
}

impl Status {
    pub fn new(common: &Common) -> Self {
        Self {
            is_quiet: common.quiet,
            is_chatty: !common.quiet && (common.verbose || io::stderr().is_terminal()),
            color: common.colors(&io::stderr()),
        }
    }

    pub fn error(&self, message: impl Display) {
        self.say("error", "1;31", message);
    }

    pub fn warning(&self, message: impl Display) {
        self.say("warning", "1;33", message);
    }

    /// The summary says the same, where there is one.
    pub fn note(&self, message: &str) {
        if !self.is_quiet && !self.is_chatty {
            self.say("note", "1", message);
        }
    }

    pub fn news(&self, news: &str) {
        if self.is_chatty {
            print_line(format_args!("jarscan: {news}"));
        }
    }

    pub fn detail(&self, detail: &str) {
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

    pub fn summary(&self, report: &Report, elapsed: Duration) {
        if self.is_chatty {
            print_line(format_args!(
                "{}; {:.2} s",
                report.summary(),
                elapsed.as_secs_f64()
            ));
        }
    }

    /// Shows a bar while `work` runs, if it takes long.
    pub fn with_progress<T>(&self, progress: &Progress, work: impl FnOnce() -> T) -> T {
        if !self.is_chatty || is_dumb_terminal() {
            return work();
        }
        let (working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (mut bar, mut wait) = (None, PATIENCE);
                while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    wait = REDRAW;
                    if progress.files.load(Relaxed) > 0 {
                        draw(bar.get_or_insert_with(new_bar), progress);
                    }
                }
                bar.inspect(ProgressBar::finish_and_clear);
            });
            let _working = working;
            work()
        })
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
