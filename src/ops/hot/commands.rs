//! A `-XX:CompileCommandFile` that forces methods inline.

use std::path::Path;

use super::findings::Finding;
use crate::hotspot::DESIRED_METHOD_LIMIT;
use crate::ops::Error;
use crate::replace::replace;

/// HotSpot reads names and lines into buffers of these sizes.
const LONGEST_NAME: usize = 255;
const LONGEST_LINE: usize = 1000;

/// What JDK 11 added to the characters of a name.
const NEWER_LETTERS: &str = "-+#:\"'&=@";

pub(super) fn write(path: &Path, listed: &[Finding], notes: &mut Vec<String>) -> Result<(), Error> {
    let mut lines = vec!["quiet".to_owned()];
    for finding in listed {
        let method = &finding.method.name;
        let note = |text: &str| format!("{}: {}.{} {text}", path.display(), method.class, method.name);
        match command(finding) {
            Err(cause) => notes.push(note(&format!("is left out: {cause}"))),
            Ok(line) if lines.contains(&line) => {}
            Ok(line) => {
                notes.extend(
                    method
                        .descriptor
                        .is_none()
                        .then(|| note("is forced in every overload; give the jars to narrow that")),
                );
                notes.extend(
                    line.contains(|letter| NEWER_LETTERS.contains(letter))
                        .then(|| note("is forced only on JDK 11 and later; JDK 8 cannot parse its name")),
                );
                lines.push(line);
            }
        }
    }
    replace(path, |out| writeln!(out, "{}", lines.join("\n"))).map_err(|error| Error::at(path, error))
}

fn command(finding: &Finding) -> Result<String, &'static str> {
    let method = &finding.method.name;
    match method.size {
        Some(0) => return Err("it has no bytecode"),
        Some(size) if size.saturating_add(finding.smallest_caller.unwrap_or(1)) >= DESIRED_METHOD_LIMIT => {
            return Err("with its caller it has 8000 bytes or more, and no command makes C2 inline that");
        }
        _ if method.class.contains('/') => return Err("its class has another name in each run"),
        _ => {}
    }
    let (class, descriptor) = (method.class.replace('.', "/"), method.descriptor.as_deref().unwrap_or_default());
    let line = format!("inline {class}.{} {descriptor}", method.name).trim_end().to_owned();
    let is_spelled = |name: &str, also: &str| {
        let is_known = |letter: char| {
            (letter.is_alphanumeric() && letter.len_utf16() == 1)
                || "_$".contains(letter)
                || NEWER_LETTERS.contains(letter)
                || also.contains(letter)
        };
        name.chars().all(is_known) && !name.contains("::")
    };
    let is_name = |name: &str, also| (1..=LONGEST_NAME).contains(&name.len()) && is_spelled(name, also);
    let is_parsed = is_name(&class, "/")
        && (is_name(&method.name, "") || method.name == "<init>")
        && is_spelled(descriptor, "()[;/");
    if is_parsed && line.len() <= LONGEST_LINE { Ok(line) } else { Err("HotSpot cannot parse its name") }
}
