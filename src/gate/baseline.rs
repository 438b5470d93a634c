//! The baseline file: the methods that were already over their limit.
//!
//! It has one sorted line for each method, with no count, date or absolute path, so that branches merge well.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{percent_decode_str, percent_encode_byte};

use super::entry::Entry;
use super::error::Error;
use crate::class::Identity;
use crate::report::text::{could_be_formula, is_unprintable};

const HEADER: &str = "# jarscan baseline, version ";
const VERSION: &str = "2";
/// Version 1 lacks `shape` and `in`, which are optional in version 2.
const READABLE_VERSIONS: [&str; 2] = ["1", VERSION];
const CONFLICT_START: &str = "<<<<<<<";
const CONFLICT_MARKS: [&str; 4] = [CONFLICT_START, "|||||||", "=======", ">>>>>>>"];
/// Stands for the size of a method within its limit.
const WITHIN_LIMIT: &str = "fits";
/// Stands for an empty name. No real name is a semicolon.
const EMPTY: &str = ";";

/// Fails unless `text` is a baseline that this release can read, or replace without loss.
pub(crate) fn check_header(path: &Path, text: &str) -> Result<(), Error> {
    let mut has_header = false;
    for line in text.lines() {
        let Some(version) = line.trim().strip_prefix(HEADER) else {
            continue;
        };
        if !READABLE_VERSIONS.contains(&version) {
            let cause =
                format!("this jarscan reads versions 1 and 2 of the baseline, not {version}");
            return Err(Error::in_file(path, cause));
        }
        has_header = true;
    }
    if !has_header {
        let cause = format!("not a baseline: it lacks the line '{HEADER}{VERSION}'");
        return Err(Error::in_file(path, cause));
    }
    Ok(())
}

/// Blanks the marks of merge conflicts, which leaves the lines of both sides.
pub(crate) fn without_conflict_marks(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for line in text.lines() {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if !CONFLICT_MARKS.contains(&first_word) {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    kept
}

/// The entries, sorted and distinct.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Vec<Entry>, Error> {
    check_header(path, text)?;
    let mut entries = Vec::new();
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let Some(entry) = parse_entry(line) else {
            let cause = if line.starts_with(CONFLICT_START) {
                "a merge conflict is not resolved"
            } else {
                "expected 'class method descriptor size'"
            };
            return Err(Error::at_line(path, index + 1, cause));
        };
        entries.push(entry);
    }
    entries.sort_unstable();
    entries.dedup();
    Ok(entries)
}

fn parse_entry(line: &str) -> Option<Entry> {
    let mut words = line.split_whitespace();
    let identity = Identity {
        class: parse_name(words.next()?)?,
        name: parse_name(words.next()?)?,
        descriptor: parse_name(words.next()?)?,
    };
    let size = match words.next()? {
        WITHIN_LIMIT => None,
        digits => Some(digits.parse().ok()?),
    };
    let mut entry = Entry {
        identity,
        release: None,
        size,
        fingerprint: None,
        shape: None,
        place: None,
    };
    for word in words.take_while(|word| !word.starts_with('#')) {
        match word.split_once('=')? {
            ("release", release) => entry.release = Some(release.parse().ok()?),
            ("code", code) => entry.fingerprint = Some(u32::from_str_radix(code, 16).ok()?),
            ("shape", shape) => entry.shape = Some(u32::from_str_radix(shape, 16).ok()?),
            ("in", place) => entry.place = Some(unescape(place)?),
            _ => return None,
        }
    }
    Some(entry)
}

fn parse_name(word: &str) -> Option<String> {
    let name = unescape(word)?;
    Some(if name == EMPTY { String::new() } else { name })
}

/// `entries` must be sorted and distinct.
pub(crate) fn write(entries: &[Entry], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADER}{VERSION}")?;
    for entry in entries {
        write_entry(entry, out)?;
    }
    Ok(())
}

fn write_entry(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    let Identity {
        class,
        name,
        descriptor,
    } = &entry.identity;
    write!(
        out,
        "{} {} {}",
        escape(class),
        escape(name),
        escape(descriptor)
    )?;
    match entry.size {
        Some(size) => write!(out, " {size}")?,
        None => write!(out, " {WITHIN_LIMIT}")?,
    }
    if let Some(release) = entry.release {
        write!(out, " release={release}")?;
    }
    if let Some(fingerprint) = entry.fingerprint {
        write!(out, " code={fingerprint:08x}")?;
    }
    if let Some(shape) = entry.shape {
        write!(out, " shape={shape:08x}")?;
    }
    if let Some(place) = &entry.place {
        write!(out, " in={}", escape(place))?;
    }
    writeln!(out)
}

/// The name as one word that no reader takes for a comment or a formula.
fn escape(name: &str) -> String {
    if name.is_empty() {
        return EMPTY.to_owned();
    }
    let mut escaped = String::new();
    for (at, character) in name.char_indices() {
        let needs_escape = character.is_whitespace()
            || is_unprintable(character)
            || "%#\u{feff}".contains(character)
            || (at == 0 && could_be_formula(name));
        if needs_escape {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                escaped.push_str(percent_encode_byte(byte));
            }
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn unescape(word: &str) -> Option<String> {
    let text = percent_decode_str(word).decode_utf8().ok()?;
    Some(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_and_every_field_are_written_as_they_were_read() {
        let text = "# jarscan baseline, version 2\n\
            a.B ; ()V fits\n\
            a.B two%20words%23 (I)V 400 release=21 code=0000002a shape=ffffffff in=my%20app.jar\n";
        let entries = parse(Path::new("b"), text).unwrap();
        assert_eq!(entries[0].identity.name, "");
        assert_eq!(entries[1].identity.name, "two words#");
        let mut written = Vec::new();
        write(&entries, &mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), text);
    }

    #[test]
    fn a_conflict_is_an_error_until_its_marks_are_blanked() {
        let text = "# jarscan baseline, version 2\n<<<<<<< ours\nA f ()V 400\n=======\nA f ()V 500\n>>>>>>> theirs\n";
        let error = parse(Path::new("b"), text).unwrap_err();
        assert_eq!(error.to_string(), "b:2: a merge conflict is not resolved");
        let entries = parse(Path::new("b"), &without_conflict_marks(text)).unwrap();
        let sizes: Vec<_> = entries.iter().map(|entry| entry.size).collect();
        assert_eq!(sizes, [Some(400), Some(500)]);
    }
}
