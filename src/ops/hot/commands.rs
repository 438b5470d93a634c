//! A `-XX:CompileCommandFile` that forces methods inline.

use std::collections::HashSet;
use std::path::Path;

use super::findings::Finding;
use crate::hotspot::{CompileCommand, DESIRED_METHOD_LIMIT};
use crate::ops::Error;
use crate::replace::replace;

pub(super) fn write(path: &Path, listed: &[Finding], notes: &mut Vec<String>) -> Result<(), Error> {
    let mut text = "quiet\n".to_owned();
    let mut written = HashSet::new();
    for finding in listed {
        let method = &finding.method.name;
        let subject = format!("{}: {}.{}", path.display(), method.class, method.name);
        match command(finding) {
            Err(cause) => notes.push(format!("{subject} is left out: {cause}")),
            Ok(command) if written.contains(&command.line) => {}
            Ok(command) => {
                for caveat in command.caveats {
                    notes.push(format!("{subject} {caveat}"));
                }
                text.push_str(&command.line);
                text.push('\n');
                written.insert(command.line);
            }
        }
    }
    replace(path, |out| out.write_all(text.as_bytes())).map_err(|error| Error::at(path, error))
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
