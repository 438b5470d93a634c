//! The baseline file: the methods that were already over their limit.
//!
//! It has one sorted line for each method, with no count, date or absolute path, so that branches merge well.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{percent_decode_str, percent_encode_byte};

use crate::ops::Error;
use crate::pairing::{Identity, unnumbered};
use crate::report::text::{could_be_formula, is_unprintable};

const HEADER: &str = "# jarscan baseline, version ";
const VERSION: &str = "2";
/// Version 1 lacks `shape` and `in`, which are optional in version 2.
const READABLE_VERSIONS: [&str; 2] = ["1", VERSION];
const CONFLICT_MARKS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
const WITHIN_LIMIT: &str = "fits";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub release: Option<u16>,
    /// `None` for a method within its limit, which is here only as the namesake of an offender.
    pub size: Option<u32>,
    pub fingerprint: Option<u32>,
    /// Recognises an offender after its class was renamed.
    pub shape: Option<u32>,
    /// The jar or class folder, as a path from the baseline.
    pub place: Option<String>,
}

impl Entry {
    /// What the copies of one method share.
    pub fn names(&self) -> (&str, &str, &str, Option<u16>) {
        (&self.class, &self.name, &self.descriptor, self.release)
    }

    /// The class's name as in a class file, without the compiler's numbers.
    pub fn family(&self) -> Vec<u8> {
        unnumbered(self.class.replace('.', "/").as_bytes()).into_owned()
    }

    pub fn identity(&self) -> Identity<'_> {
        let (
            &Self {
                release,
                fingerprint,
                ..
            },
            size,
        ) = (self, self.size.unwrap_or(0));
        Identity {
            class: &self.class,
            name: self.name.as_bytes(),
            descriptor: self.descriptor.as_bytes(),
            release,
            size,
            fingerprint,
            shape: self.shape,
            jar: "",
        }
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let mut name = || {
            percent_decode_str(words.next()?)
                .decode_utf8()
                .ok()
                .map(|name| {
                    if name == EMPTY {
                        String::new()
                    } else {
                        name.into_owned()
                    }
                })
        };
        let (class, name, descriptor) = (name()?, name()?, name()?);
        let size = Some(words.next()?)
            .filter(|size| *size != WITHIN_LIMIT)
            .map(str::parse)
            .transpose()
            .ok()?;
        let mut entry = Self {
            class,
            name,
            descriptor,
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
                ("in", place) => {
                    entry.place = Some(percent_decode_str(place).decode_utf8().ok()?.into_owned())
                }
                _ => return None,
            }
        }
        Some(entry)
    }
}

/// Stands for an empty name. No real name is a semicolon.
const EMPTY: &str = ";";

/// Fails unless `text` is a baseline that this release can read, or replace without loss.
pub(super) fn check_header(path: &Path, text: &str) -> Result<(), Error> {
    let versions: Vec<_> = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix(HEADER))
        .collect();
    if versions.is_empty() {
        return Err(Error::at(
            path,
            format_args!("not a baseline: it lacks the line '{HEADER}{VERSION}'"),
        ));
    }
    match versions
        .iter()
        .find(|version| !READABLE_VERSIONS.contains(version))
    {
        Some(version) => Err(Error::at(
            path,
            format_args!("this jarscan reads versions 1 and 2 of the baseline, not {version}"),
        )),
        None => Ok(()),
    }
}

/// Blanks the marks of merge conflicts, which leaves the lines of both sides.
pub(super) fn without_conflict_marks(text: &str) -> String {
    let is_mark = |line: &str| {
        line.split_whitespace()
            .next()
            .is_some_and(|word| CONFLICT_MARKS.contains(&word))
    };
    text.lines()
        .map(|line| if is_mark(line) { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Vec<Entry>, Error> {
    check_header(path, text)?;
    let lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let entries = lines.map(|(number, line)| {
        Entry::parse(line).ok_or_else(|| {
            let cause = if line.starts_with("<<<<<<<") {
                "a merge conflict is not resolved"
            } else {
                "expected 'class method descriptor size'"
            };
            Error::new(format_args!("{}:{number}: {cause}", path.display()))
        })
    });
    let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
    entries.sort_unstable();
    entries.dedup();
    Ok(entries)
}

/// `entries` must be sorted and distinct.
pub(super) fn write(entries: &[Entry], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADER}{VERSION}")?;
    entries.iter().try_for_each(|entry| {
        write!(
            out,
            "{} {}",
            [&entry.class, &entry.name, &entry.descriptor]
                .map(|name| escape(name))
                .join(" "),
            entry
                .size
                .map_or(WITHIN_LIMIT.to_owned(), |size| size.to_string())
        )?;
        entry
            .release
            .map_or(Ok(()), |release| write!(out, " release={release}"))?;
        entry
            .fingerprint
            .map_or(Ok(()), |code| write!(out, " code={code:08x}"))?;
        if let Some(shape) = entry.shape {
            write!(out, " shape={shape:08x}")?;
        }
        if let Some(place) = &entry.place {
            write!(out, " in={}", escape(place))?;
        }
        writeln!(out)
    })
}

fn escape(name: &str) -> String {
    let mut escaped = if name.is_empty() {
        EMPTY.to_owned()
    } else {
        String::new()
    };
    for (at, character) in name.char_indices() {
        if character.is_whitespace()
            || is_unprintable(character)
            || "%#\u{feff}".contains(character)
            || (at == 0 && could_be_formula(name))
        {
            escaped.extend(
                character
                    .encode_utf8(&mut [0; 4])
                    .bytes()
                    .map(percent_encode_byte),
            );
        } else {
            escaped.push(character);
        }
    }
    escaped
}
