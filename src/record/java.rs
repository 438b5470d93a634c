//! What can be found out about a command that is itself a JVM, before it runs.

use std::path::Path;
use std::process::Command;

use super::{Error, ask, options};

pub(super) struct Java<'a>(&'a Path);

/// `None` for any other program. Fails for a JVM that is not HotSpot.
pub(super) fn examine(program: &Path) -> Result<Option<Java<'_>>, Error> {
    if program.file_stem().is_none_or(|name| name != "java") {
        return Ok(None);
    }
    let java = Java(program);
    let version = java.query(&["-version"]).unwrap_or_default();
    match version.lines().find(|line| {
        line.contains(" VM")
            && ["J9", "Zero VM", "Zing", "Substrate"]
                .iter()
                .any(|other| line.contains(other))
    }) {
        Some(line) => Err(Error(format!(
            "{} is not a HotSpot JVM with its compilers: {line}",
            program.display()
        ))),
        None => Ok(Some(java)),
    }
}

impl Java<'_> {
    /// All that it prints for these arguments.
    pub fn query(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(self.0);
        // The user's options could start an agent, or wait for a debugger.
        for variable in options::VARIABLES {
            command.env_remove(variable);
        }
        ask(command.args(arguments))
    }
}
