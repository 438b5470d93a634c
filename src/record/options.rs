//! The options that every JVM of a run inherits, and the switch that cancels them.
//!
//! An environment cannot be changed from outside, so whatever outlives the run keeps these options. They are therefore
//! only flags that every HotSpot from JDK 8 on accepts, with any modules and any class-data archive. From JDK 9 on, the
//! launcher also reads an argument file of ours. That is the switch: it is empty during the run, and then takes each
//! flag back. JDK 8 has no such file that an environment could name.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use super::folders::Folders;

/// Every JVM reads it, however it is started.
pub(super) const JVM_VARIABLE: &str = "JAVA_TOOL_OPTIONS";

/// The `java` launcher reads it from JDK 9 on.
const LAUNCHER_VARIABLE: &str = "JDK_JAVA_OPTIONS";

/// Every variable that gives a JVM options.
pub(super) const VARIABLES: [&str; 3] = [JVM_VARIABLE, LAUNCHER_VARIABLE, "_JAVA_OPTIONS"];

const UNLOCK: &str = "-XX:+UnlockDiagnosticVMOptions";

/// Without the second, a sample counts for the method that has the nearest safepoint. Without the third, attaching
/// takes a SIGQUIT, which can kill a JVM or print a thread dump.
const FLAGS: [&str; 3] = [
    "LogCompilation",
    "DebugNonSafepoints",
    "StartAttachListener",
];

fn switch(folders: &Folders) -> PathBuf {
    folders.root.join("options")
}

/// What the switch will hold. It is written beforehand, so that a full disk cannot keep the switch on.
fn cancellation(folders: &Folders) -> PathBuf {
    folders.root.join("options-after")
}

pub(super) fn switch_on(command: &mut Command, folders: &Folders) -> io::Result<()> {
    folders.swap_in(&switch(folders), "")?;
    folders.swap_in(
        &cancellation(folders),
        &(cancelling_options().join("\n") + "\n"),
    )?;
    let mut options = vec![
        UNLOCK.to_owned(),
        format!("-XX:LogFile={}", folders.inbox.join("jit-%p.xml").display()),
    ];
    options.extend(FLAGS.map(|flag| format!("-XX:+{flag}")));
    prepend(command, JVM_VARIABLE, &options);
    prepend(
        command,
        LAUNCHER_VARIABLE,
        &[format!("@{}", switch(folders).display())],
    );
    Ok(())
}

/// Returns whether it was on.
pub(super) fn switch_off(folders: &Folders) -> bool {
    fs::rename(cancellation(folders), switch(folders)).is_ok()
}

fn cancelling_options() -> Vec<String> {
    let mut options = vec![UNLOCK.to_owned(), "-XX:LogFile=".to_owned()];
    options.extend(FLAGS.map(|flag| format!("-XX:-{flag}")));
    // The switch is read after the user's variable, so it must repeat what that says about the same flags.
    for own in words(&std::env::var(JVM_VARIABLE).unwrap_or_default()) {
        let sets_our_flag = own
            .get("-XX:+".len()..)
            .is_some_and(|flag| FLAGS.contains(&flag));
        if sets_our_flag || own.starts_with("-XX:LogFile=") {
            let escaped = own.replace('\\', "\\\\").replace('"', "\\\"");
            options.push(format!("\"{escaped}\""));
        }
    }
    options
}

/// For a tool of ours that is a JVM. The user's options could start an agent, or wait for a debugger.
pub(super) fn remove_all(command: &mut Command) {
    for variable in VARIABLES {
        command.env_remove(variable);
    }
}

/// Whether a JVM with these options would write a log under HotSpot's default name, were it not for ours.
pub(super) fn asks_for_default_log(arguments: &str) -> bool {
    // Ours always come together, and a fork may have them twice.
    let ours = arguments.matches("-XX:LogFile=").count();
    arguments.matches("-XX:+LogCompilation").count() > ours
        || arguments.contains("-XX:+LogVMOutput")
}

/// Splits a variable as the JVM does: at white space that is outside quotes.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut open_quote = None;
    for character in text.chars() {
        match open_quote {
            Some(quote) if character == quote => open_quote = None,
            None if character == '"' || character == '\'' => open_quote = Some(character),
            None if character.is_ascii_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words
}

/// The last mention of a flag counts, so the user's own options win.
fn prepend(command: &mut Command, variable: &str, options: &[String]) {
    let quoted = |option: &String| {
        if option.contains([' ', '\t', '\'']) {
            format!("\"{option}\"")
        } else {
            option.clone()
        }
    };
    let mut all = OsString::from(options.iter().map(quoted).collect::<Vec<_>>().join(" "));
    if let Some(own) = std::env::var_os(variable) {
        all.push(" ");
        all.push(own);
    }
    command.env(variable, all);
}
