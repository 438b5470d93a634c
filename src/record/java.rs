//! The JVM's options, and what can be found out about it before it runs.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Error, Folders, ask};

/// Every JVM reads it, however it is started.
pub(super) const OPTIONS_VARIABLE: &str = "JAVA_TOOL_OPTIONS";

/// The JVM puts `pid` and its process id for `%p`.
pub(super) const LOG_PREFIX: &str = "jit-pid";

pub(super) fn logging_options(folders: &Folders) -> Vec<String> {
    let log = format!("-XX:LogFile={}", folders.results.join("jit-%p.xml").display());
    // Without the last, a sample counts for the method that has the nearest safepoint.
    ["-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", &log, "-XX:+DebugNonSafepoints"].map(str::to_owned).into()
}

/// The `java` launcher reads it from JDK 9 on, so it can hold what JDK 8 would refuse.
pub(super) const LAUNCHER_VARIABLE: &str = "JDK_JAVA_OPTIONS";

pub(super) fn add_options(command: &mut Command, variable: &str, options: &[String]) {
    let mut all = std::env::var_os(variable).unwrap_or_default();
    for option in options {
        let quote = if option.contains([' ', '\t', '\'']) { "\"" } else { "" };
        all.push(format!("{}{quote}{option}{quote}", if all.is_empty() { "" } else { " " }));
    }
    command.env(variable, all);
}

/// The JVM that a command will most likely run.
pub(super) struct Java(Option<PathBuf>);

/// Fails if `program` is itself a JVM, but not HotSpot.
pub(super) fn examine(program: &Path) -> Result<Java, Error> {
    if program.file_stem().is_none_or(|name| name != "java") {
        let in_home =
            std::env::var_os("JAVA_HOME").and_then(|home| which::which(Path::new(&home).join("bin/java")).ok());
        return Ok(Java(in_home.or_else(|| which::which("java").ok())));
    }
    let version = query(program, &["-version"]).unwrap_or_default();
    match version.lines().find(|line| {
        line.contains(" VM") && ["J9", "Zero VM", "Zing", "Substrate"].iter().any(|other| line.contains(other))
    }) {
        Some(line) => Err(Error(format!("{} is not a HotSpot JVM with its compilers: {line}", program.display()))),
        None => Ok(Java(Some(program.to_owned()))),
    }
}

impl Java {
    /// A JVM without the flight recorder refuses to start if it is asked for one.
    pub fn has_flight_recorder(&self) -> bool {
        self.0.as_deref().is_none_or(|java| match query(java, &["--list-modules"]) {
            Ok(modules) => modules.lines().any(|module| module.split('@').next() == Some("jdk.jfr")),
            Err(_) => query(java, &["-XX:+FlightRecorder", "-version"]).is_ok(),
        })
    }
}

/// The user's options could start an agent, or wait for a debugger.
fn query(java: &Path, arguments: &[&str]) -> Result<String, String> {
    ask(Command::new(java)
        .args(arguments)
        .env_remove(OPTIONS_VARIABLE)
        .env_remove(LAUNCHER_VARIABLE)
        .env_remove("_JAVA_OPTIONS"))
}
