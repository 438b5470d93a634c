use std::io::IsTerminal;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ColorChoice, CommandFactory, FromArgMatches};
use jarscan::format::Format;
use jarscan::ops::{Command, Subcommand, freq_inline, jitwatch, likely_meant};
use jarscan::report::text::printable;

use super::manual::{self, Manual};

const EXAMPLES: &str = "\
Examples:
  jarscan --freq-inline 325 app.jar > big.csv
  jarscan ~/.m2/repository ~/.gradle -o big.csv
  jarscan --packages com.acme --top 20 target/classes
  jarscan --table jars lib/
  jarscan record -o hot.html -- java -jar app.jar
  jarscan explain PoolChunk.allocate lib/
  jarscan diff old.jar new.jar
  jarscan check --baseline jarscan.baseline target/classes";

/// Find the methods that are too big for HotSpot to inline or compile
#[derive(clap::Parser)]
#[command(name = "jarscan", version, after_long_help = manual::with_exit_status(EXAMPLES), arg_required_else_help = true, args_override_self = true, disable_help_subcommand = true,
 override_usage = "jarscan [OPTIONS] PATH...\n       jarscan COMMAND [OPTIONS] ...")]
pub struct Flags {
    #[command(flatten)]
    pub scan: freq_inline::Options,

    #[command(flatten)]
    pub common: Common,

    #[command(flatten)]
    pub jitwatch: jitwatch::Flags,

    #[command(subcommand)]
    pub command: Option<AnyCommand>,
}

#[derive(clap::Subcommand)]
pub enum AnyCommand {
    #[command(flatten)]
    Report(Box<Subcommand>),
    #[command(flatten)]
    Manual(Manual),
}

/// The arguments with `*.jar` expanded on Windows, whose shells leave that to the program.
fn expanded_arguments() -> Vec<std::ffi::OsString> {
    let given: Vec<_> = std::env::args_os().collect();
    let is_recording = given.iter().any(|word| word == "record");
    match given.iter().position(|word| word == "--") {
        // The recorded program gets its arguments as typed: `java -cp lib/*` has its own meaning for the star.
        Some(dashes) if is_recording => wild::args_os()
            .take_while(|word| word != "--")
            .chain(given[dashes..].iter().cloned())
            .collect(),
        _ => wild::args_os().collect(),
    }
}

/// Flags that mean nothing in JarScan's layout.
const NOT_WITH_MODE: [&str; 8] = [
    "why",
    "freq_inline",
    "max_size",
    "include_clinit",
    "format",
    "table",
    "columns",
    "delimiter",
];

impl Flags {
    pub fn definition() -> clap::Command {
        Self::command().mut_arg("mode", |mode| mode.conflicts_with_all(NOT_WITH_MODE))
    }

    /// Exits on bad usage.
    pub fn from_arguments() -> Self {
        manual::complete(Self::definition);
        let is_brief =
            std::env::args_os().len() < 2 || std::env::args_os().any(|word| word == "-h");
        let mut definition = if is_brief {
            manual::brief(Self::definition())
        } else {
            Self::definition()
        };
        let mut words = std::env::args_os().skip(1);
        if words.next().is_some_and(|first| first == "record")
            && words.all(|word| !["--", "-h", "--help"].iter().any(|known| word == *known))
        {
            definition
                .error(
                    ErrorKind::MissingRequiredArgument,
                    "put -- before the program: jarscan record -- java -jar app.jar",
                )
                .exit();
        }
        let matches = definition
            .try_get_matches_from_mut(expanded_arguments())
            .unwrap_or_else(|error| error.exit());
        let flags = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some(mistake) =
            stray_flag(&definition, &matches).or_else(|| flags.stray_command(&definition))
        {
            definition
                .error(ErrorKind::ArgumentConflict, printable(&mistake))
                .exit();
        }
        flags
    }

    /// A mistyped or misplaced command would be taken for a path, and the main scan would run.
    fn stray_command(&self, definition: &clap::Command) -> Option<String> {
        self.scan
            .inputs
            .paths
            .iter()
            .filter(|path| path.extension().is_none() && !path.exists())
            .find_map(|path| {
                let commands = definition
                    .get_subcommands()
                    .map(|command| command.get_name().to_owned())
                    .chain(["help".to_owned()]);
                let hint = match likely_meant(path.to_str()?, commands)?.as_str() {
                    "help" => {
                        "for help, run 'jarscan --help' or 'jarscan COMMAND --help'".to_owned()
                    }
                    command => format!("did you mean 'jarscan {command} ...'?"),
                };
                Some(format!("there is no file '{}'; {hint}", path.display()))
            })
    }

    pub fn chosen_command(&self) -> Box<dyn Command> {
        match (&self.command, self.jitwatch.command(&self.scan.inputs)) {
            (Some(AnyCommand::Report(command)), _) => command.clone(),
            (_, Some(jarscan)) => Box::new(jarscan),
            (_, None) => Box::new(self.scan.clone()),
        }
    }
}

/// A flag of the main scan in front of a command would be parsed, and then ignored.
fn stray_flag(definition: &clap::Command, matches: &clap::ArgMatches) -> Option<String> {
    let command = definition.find_subcommand(matches.subcommand_name()?)?;
    let is_given = |flag: &&clap::Arg| {
        matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let stray = definition
        .get_arguments()
        .filter(|flag| !flag.is_global_set())
        .find(is_given)?;
    let is_known = command
        .get_arguments()
        .any(|flag| flag.get_id() == stray.get_id());
    Some(format!(
        "'{stray}' {} '{command}'",
        if is_known {
            "must come after"
        } else {
            "does not apply to"
        }
    ))
}

/// The flags that every command takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Common {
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
    #[arg(short = 'j', long, global = true, value_name = "N", default_value_t = 0, hide_default_value = true, hide_short_help = true,
          value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: u16,
}

impl Common {
    pub fn colors(&self, stream: &impl IsTerminal) -> bool {
        let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || is_dumb_terminal();
        match self.color {
            ColorChoice::Auto => stream.is_terminal() && !is_declined,
            choice => choice == ColorChoice::Always,
        }
    }
}

pub fn is_dumb_terminal() -> bool {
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
