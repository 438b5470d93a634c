//! The flags that every command takes.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::ColorChoice;
use jarscan::format::Format;

/// The flags that every command takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Common {
    /// Write to FILE, in the format of its extension
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// The default is table on a terminal, else csv
    #[arg(long, global = true, ignore_case = true)]
    pub format: Option<Format>,

    /// Show only this table
    #[arg(long, global = true, value_name = "NAME")]
    pub table: Option<String>,

    /// Show only these columns of the first table
    #[arg(
        long,
        global = true,
        value_name = "LIST",
        value_delimiter = ',',
        hide_short_help = true
    )]
    pub columns: Vec<String>,

    /// Show only the first N rows of the first table
    #[arg(long, global = true, value_name = "N")]
    pub top: Option<usize>,

    /// Leave out the line of column names
    #[arg(long, global = true, hide_short_help = true)]
    pub no_header: bool,

    /// The character between CSV cells, or "tab"
    #[arg(long, global = true, value_name = "CHAR", value_parser = delimiter, hide_short_help = true)]
    pub delimiter: Option<u8>,

    /// Print only errors and warnings; -o still writes its file
    #[arg(short, long, global = true, hide_short_help = true)]
    pub quiet: bool,

    /// Write the summary to stderr, even if that is no terminal
    #[arg(long, global = true, hide_short_help = true)]
    pub verbose: bool,

    /// When to use colour; auto honours NO_COLOR
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value_t,
        hide_short_help = true
    )]
    pub color: ColorChoice,

    /// How many threads to use; 0 is one for each core
    #[arg(
        short = 'j',
        long,
        global = true,
        value_name = "N",
        default_value_t = 0,
        hide_default_value = true,
        hide_short_help = true,
        value_parser = clap::value_parser!(u16).range(..=1024)
    )]
    pub threads: u16,
}

impl Common {
    /// The file of `-o`, unless that names stdout.
    pub(super) fn output_file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| *path != "-" && *path != "/dev/stdout")
    }

    /// Whether to write colours to the stream.
    pub(super) fn colors(&self, stream: &impl IsTerminal) -> bool {
        let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || is_dumb_terminal();
        match self.color {
            ColorChoice::Auto => stream.is_terminal() && !is_declined,
            choice => choice == ColorChoice::Always,
        }
    }
}

pub(super) fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n.-".contains(&byte) => Ok(byte),
        _ => Err(
            "give one ASCII character that cannot be part of a number or a quote, such as ';', or \"tab\"",
        ),
    }
}
