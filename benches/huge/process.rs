//! Runs the other programs.

use std::process::Command;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The class path of a workload in its folder, with the jars of `jars`.
pub fn class_path(jars: &str) -> String {
    let separator = if cfg!(windows) { ';' } else { ':' };
    format!("classes{separator}{jars}/*")
}

/// The command's standard output. If it fails, the error has all that it printed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .map_err(|error| format!("cannot run {command:?}: {error}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed ({}):\n{stdout}{stderr}", output.status).into());
    }
    Ok(stdout.into_owned())
}
