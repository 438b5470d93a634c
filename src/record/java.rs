//! What can be found out about a command that is itself a JVM, before it runs.

use std::path::Path;
use std::process::Command;

use super::error::Error;
use super::options;
use super::tools::ask;

/// Words that the other JVMs have in their version.
const OTHER_JVMS: [&str; 4] = ["J9", "Zero VM", "Zing", "Substrate"];

pub(super) struct Java<'a>(&'a Path);

/// `None` for any other program. Fails for a JVM that is not HotSpot.
pub(super) fn examine(program: &Path) -> Result<Option<Java<'_>>, Error> {
    if program.file_stem().is_none_or(|name| name != "java") {
        return Ok(None);
    }
    let java = Java(program);
    let version = java.query(&["-version"]).unwrap_or_default();
    let names_other_jvm =
        |line: &&str| line.contains(" VM") && OTHER_JVMS.iter().any(|other| line.contains(other));
    match version.lines().find(names_other_jvm) {
        Some(line) => Err(Error(format!(
            "{} is not a HotSpot JVM with its compilers: {line}",
            program.display()
        ))),
        None => Ok(Some(java)),
    }
}

impl Java<'_> {
    /// All that it prints for these arguments.
    pub(super) fn query(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(self.0);
        options::remove_all(&mut command);
        ask(command.args(arguments))
    }
}
