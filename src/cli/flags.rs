//! The whole command line, and how it is read.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use jarscan::ops::{Command, Subcommand, freq_inline, jitwatch};
use jarscan::report::text::printable;

use super::common::Common;
use super::manual::{self, Manual};
use super::mistakes;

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
#[command(
    name = "jarscan",
    version,
    after_long_help = manual::with_exit_status(EXAMPLES),
    arg_required_else_help = true,
    args_override_self = true,
    disable_help_subcommand = true,
    override_usage = "jarscan [OPTIONS] PATH...\n       jarscan COMMAND [OPTIONS] ..."
)]
pub(super) struct Flags {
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
pub(super) enum AnyCommand {
    #[command(flatten)]
    Report(Box<Subcommand>),
    #[command(flatten)]
    Manual(Manual),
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
    pub(super) fn definition() -> clap::Command {
        let definition =
            Self::command().mut_arg("mode", |mode| mode.conflicts_with_all(NOT_WITH_MODE));
        manual::hide_idle_flags(definition)
    }

    /// Exits on bad usage.
    pub(super) fn from_arguments() -> Self {
        manual::complete(Self::definition);
        let words: Vec<OsString> = std::env::args_os().skip(1).collect();
        let mut definition = Self::definition();
        if words.is_empty() || words.iter().any(|word| word == "-h") {
            definition = manual::brief(definition);
        }
        if let Some(mistake) = mistakes::record_without_dashes(&words) {
            definition
                .error(ErrorKind::MissingRequiredArgument, mistake)
                .exit();
        }
        let matches = definition
            .try_get_matches_from_mut(expanded_arguments())
            .unwrap_or_else(|error| error.exit());
        let flags = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let mistake = mistakes::stray_flag(&definition, &matches)
            .or_else(|| mistakes::stray_command(&definition, &flags.scan.inputs.paths));
        if let Some(mistake) = mistake {
            definition
                .error(ErrorKind::ArgumentConflict, printable(&mistake))
                .exit();
        }
        flags
    }

    pub(super) fn is_recording(&self) -> bool {
        match &self.command {
            Some(AnyCommand::Report(command)) => matches!(**command, Subcommand::Record(_)),
            _ => false,
        }
    }

    pub(super) fn chosen_command(&self) -> Box<dyn Command> {
        if let Some(AnyCommand::Report(command)) = &self.command {
            return command.clone();
        }
        match self.jitwatch.command(&self.scan.inputs) {
            Some(mode) => Box::new(mode),
            None => Box::new(self.scan.clone()),
        }
    }
}

/// The arguments with `*.jar` expanded on Windows, whose shells leave that to the program.
fn expanded_arguments() -> Vec<OsString> {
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
