//! A `-XX:CompileCommandFile` that forces methods inline.

use std::collections::HashSet;

use super::findings::Finding;
use crate::hotspot::{CompileCommand, DESIRED_METHOD_LIMIT};

pub(crate) struct CommandFile {
    pub text: String,
    /// The methods that are left out, or whose command does more or less than it seems.
    pub warnings: Vec<String>,
}

impl CommandFile {
    pub(crate) fn new(findings: &[Finding]) -> Self {
        let mut text = "quiet\n".to_owned();
        let mut warnings = Vec::new();
        let mut written = HashSet::new();
        for finding in findings {
            let method = finding.method.name.qualified_name();
            match command(finding) {
                Err(cause) => warnings.push(format!("{method} is left out: {cause}")),
                Ok(command) if written.contains(&command.line) => {}
                Ok(command) => {
                    for caveat in command.caveats {
                        warnings.push(format!("{method} {caveat}"));
                    }
                    text.push_str(&command.line);
                    text.push('\n');
                    written.insert(command.line);
                }
            }
        }
        Self { text, warnings }
    }
}

fn command(finding: &Finding) -> Result<CompileCommand, String> {
    let method = &finding.method.name;
    let caller_size = finding.smallest_caller.unwrap_or(1);
    match method.size {
        Some(0) => Err("it has no bytecode".to_owned()),
        Some(size) if size.saturating_add(caller_size) >= DESIRED_METHOD_LIMIT => Err(format!(
            "with its caller it has {DESIRED_METHOD_LIMIT} bytes or more, and no command makes C2 inline that"
        )),
        _ => CompileCommand::inline(&method.class, &method.name, method.descriptor.as_deref())
            .map_err(|cause| cause.to_string()),
    }
}
