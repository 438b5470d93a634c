//! Mistakes that the parser would let through, or explain badly. Each function gives the message for one.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use jarscan::typos::likely_meant;

/// Without `--`, the flags of the recorded program would be taken for ours.
pub(super) fn record_without_dashes(words: &[OsString]) -> Option<&'static str> {
    let (command, rest) = words.split_first()?;
    let is_dashes_or_help = |word: &OsString| word == "--" || word == "-h" || word == "--help";
    if command != "record" || rest.iter().any(is_dashes_or_help) {
        return None;
    }
    Some("put -- before the program: jarscan record -- java -jar app.jar")
}

/// A flag of the main scan in front of a command would be parsed, and then ignored.
pub(super) fn stray_flag(definition: &Command, matches: &ArgMatches) -> Option<String> {
    let command = definition.find_subcommand(matches.subcommand_name()?)?;
    let stray = definition
        .get_arguments()
        .filter(|flag| !flag.is_global_set())
        .find(|flag| {
            matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
        })?;
    if command
        .get_arguments()
        .any(|flag| flag.get_id() == stray.get_id())
    {
        Some(format!("'{stray}' must come after '{command}'"))
    } else {
        Some(format!("'{stray}' does not apply to '{command}'"))
    }
}

/// A mistyped or misplaced command would be taken for a path, and the main scan would run.
pub(super) fn stray_command(definition: &Command, paths: &[PathBuf]) -> Option<String> {
    for path in paths {
        if path.extension().is_none()
            && !path.exists()
            && let Some(word) = path.to_str()
            && let Some(hint) = command_hint(definition, word)
        {
            return Some(format!("there is no file '{word}'; {hint}"));
        }
    }
    None
}

fn command_hint(definition: &Command, word: &str) -> Option<String> {
    let commands = definition.get_subcommands().map(Command::get_name);
    let candidates = commands.chain(["help"]).map(str::to_owned);
    let hint = match likely_meant(word, candidates)?.as_str() {
        "help" => "for help, run 'jarscan --help' or 'jarscan COMMAND --help'".to_owned(),
        command => format!("did you mean 'jarscan {command} ...'?"),
    };
    Some(hint)
}
