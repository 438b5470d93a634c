//! Starting JFR with an argument, and what a JVM's arguments say of its recordings.

use std::ffi::OsString;

use super::settings::{self, RECORDING_NAME};
use crate::record::folders::Folders;
use crate::record::java::Java;
use crate::record::jvms::Jvm;
use crate::record::options;

/// Signs of options that clash with starting JFR, that set it up in their own way, or that can hide such options.
const CLASHES: [&str; 11] = [
    "-XX:AOT",
    "-Xshare",
    "Archive",
    "SharedSpaces",
    "FlightRecord",
    "--limit-modules",
    "-XX:VMOptionsFile",
    "-XX:Flags",
    "-minimal",
    "-XX:DumpLoadedClassList",
    "-XX:+RecordDynamicDumpInfo",
];

pub(super) fn may_clash(arguments: &[OsString]) -> bool {
    let variables = options::VARIABLES.into_iter().filter_map(std::env::var_os);
    variables.chain(arguments.iter().cloned()).any(|text| {
        let text = text.to_string_lossy();
        let names_file = text
            .split_whitespace()
            .any(|word| word.trim_start_matches(['"', '\'']).starts_with('@'));
        names_file || CLASHES.iter().any(|clash| text.contains(clash))
    })
}

/// Empty for a JVM without the flight recorder.
pub(super) fn starting_arguments(java: &Java<'_>, folders: &Folders) -> Vec<String> {
    let start = format!(
        "-XX:StartFlightRecording={}",
        settings::parameters(&settings::usual(folders), &folders.private_inbox, "").join(",")
    );
    let is_jfr = |module: &str| module.split('@').next() == Some("jdk.jfr");
    match java.query(&["--list-modules"]) {
        // JFR's greeting on stdout would upset whatever reads that.
        Ok(modules) if modules.lines().any(is_jfr) => vec![start, "-Xlog:jfr*=error".to_owned()],
        // JDK 8 has no modules.
        Err(_) if java.query(&["-XX:+FlightRecorder", "-version"]).is_ok() => vec![start],
        _ => Vec::new(),
    }
}

/// So it is for the command itself, and for a fork that got its parent's arguments, as under JMH.
pub(super) fn has_our_argument(jvm: &Jvm, folders: &Folders) -> bool {
    // The log escapes what is not ASCII, but the folder's own name is.
    let run = folders
        .root
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let after = jvm
        .arguments()
        .split_once(&format!("-XX:StartFlightRecording=name={RECORDING_NAME},"));
    after.is_some_and(|(_, rest)| rest.contains(&*run))
}

pub(super) fn uses_jfr_itself(jvm: &Jvm, folders: &Folders) -> bool {
    jvm.arguments().matches("FlightRecord").count() > usize::from(has_our_argument(jvm, folders))
}
