//! The other programs that a run asks for help.

use std::path::Path;
use std::process::{Command, Stdio};

/// How much of a failed program's output is quoted.
const QUOTED_WORDS: usize = 60;

/// Runs a program to its end, and returns all that it printed.
pub(super) fn ask(command: &mut Command) -> Result<String, String> {
    let program = Path::new(command.get_program());
    let name = program
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("{name}: {error}"))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        return Ok(text);
    }
    let words: Vec<_> = text.split_whitespace().take(QUOTED_WORDS).collect();
    Err(format!(
        "{name} failed with {}: {}",
        output.status,
        words.join(" ")
    ))
}

/// Fails unless `answer`, such as `perf version 6.1.197`, names `oldest` or a later version.
pub(super) fn require_version(name: &str, answer: &str, oldest: [u32; 2]) -> Result<(), String> {
    let version = answer
        .split_once("version ")
        .and_then(|(_, rest)| rest.split_whitespace().next())
        .unwrap_or_default();
    let mut numbers = version
        .split(['.', '-'])
        .map(|number| number.parse().unwrap_or(0));
    if [numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)] < oldest {
        return Err(format!(
            "{name} {}.{} or later is needed, but it says: {}",
            oldest[0],
            oldest[1],
            answer.trim()
        ));
    }
    Ok(())
}
