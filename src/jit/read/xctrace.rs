//! Tables exported by Xcode's `xctrace`, and its table of contents.
//!
//! An element appears once with an `id`, and later as a `ref` to that.

use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use super::numbers::hexadecimal;
use super::xml::{attributes, for_each_event, number};
use crate::jit::error::Error;
use crate::jit::file::FileKind;
use crate::jit::reading::Reading;
use crate::jit::samples::NativeSample;

/// The tables that hold samples, the better one first.
const SCHEMAS: [&str; 2] = ["cpu-profile", "time-profile"];

pub(super) fn recognises_table(head: &str) -> bool {
    head.trim_start().starts_with('<') && head.contains("<trace-query-result")
}

pub(super) fn recognises_contents(head: &str) -> bool {
    head.trim_start().starts_with('<') && head.contains("<trace-toc>")
}

/// What `xctrace export --toc` says of a trace.
#[derive(Debug, Default)]
pub struct TraceContents {
    /// The best table of samples that it has.
    pub schema: Option<&'static str>,
    /// The exit status of the program that was launched.
    pub exit_status: Option<i32>,
    process: Option<u32>,
    started: Option<i64>,
}

impl TraceContents {
    /// Reads the first run.
    pub fn read(source: &mut dyn BufRead) -> Result<Self, Error> {
        let (mut contents, mut is_date) = (Self::default(), false);
        for_each_event(source, |event| match event {
            Event::Start(tag) | Event::Empty(tag) => {
                let [schema, process, status] =
                    attributes(&tag, ["schema", "pid", "return-exit-status"]);
                contents.schema = SCHEMAS
                    .into_iter()
                    .find(|known| [schema, contents.schema].contains(&Some(known)));
                contents.process = contents.process.or(number(process));
                contents.exit_status = contents.exit_status.or(number(status));
                is_date = tag.name().0 == "start-date";
            }
            Event::Text(text) if is_date && contents.started.is_none() => {
                contents.started = text
                    .parse::<jiff::Timestamp>()
                    .ok()
                    .map(|date| date.as_millisecond());
            }
            _ => {}
        })?;
        Ok(contents)
    }
}

pub(super) fn read_contents(reading: &mut Reading, source: &mut dyn BufRead) -> Result<(), Error> {
    let TraceContents {
        process, started, ..
    } = TraceContents::read(source)?;
    reading.part.kind = FileKind::TraceContents;
    reading.part.process = process;
    reading.part.started = started;
    Ok(())
}

/// What an element says about a sample. An element has what its first children have.
#[derive(Clone, Copy, Default)]
struct Facts {
    time: Option<u64>,
    weight: Option<u64>,
    process: Option<u32>,
    address: Option<u64>,
    /// Whether the top frame has a symbol or a binary.
    is_native: Option<bool>,
}

impl Facts {
    fn or(self, other: Self) -> Self {
        Self {
            time: self.time.or(other.time),
            weight: self.weight.or(other.weight),
            process: self.process.or(other.process),
            address: self.address.or(other.address),
            is_native: self.is_native.or(other.is_native),
        }
    }
}

/// What the text of an element is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Row,
    Time,
    Weight,
    Process,
    Addresses,
    Other,
}

struct Open {
    id: Option<u64>,
    role: Role,
    facts: Facts,
}

/// Far deeper than any table.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
struct Table {
    known: foldhash::HashMap<u64, Facts>,
    open: Vec<Open>,
    other_schema: Option<String>,
    is_whole: bool,
}

pub(super) fn read_table(reading: &mut Reading, source: &mut dyn BufRead) -> Result<(), Error> {
    reading.part.kind = FileKind::Profile;
    let mut table = Table::default();
    for_each_event(source, |event| match event {
        Event::Start(tag) if table.open.len() < MAX_DEPTH => table.start(&tag),
        Event::Empty(tag) => {
            table.start(&tag);
            table.end(reading);
        }
        Event::End(tag) => {
            table.is_whole = tag.name().0 == "trace-query-result";
            table.end(reading);
        }
        Event::Text(text) => table.text(&text),
        _ => {}
    })?;
    match table.other_schema {
        Some(schema) => Err(Error::Content(format!(
            "this is the xctrace table '{schema}'; export {}",
            SCHEMAS.join(" or ")
        ))),
        None if !table.is_whole => Err(Error::Content("the table is cut off".to_owned())),
        None => Ok(()),
    }
}

impl Table {
    fn start(&mut self, tag: &BytesStart<'_>) {
        let [id, reference, name, address, shown] =
            attributes(tag, ["id", "ref", "name", "addr", "fmt"]);
        let mut facts = number(reference)
            .and_then(|id: u64| self.known.get(&id).copied())
            .unwrap_or_default();
        // Generated code has its address for a name.
        let has_symbol = |name: Option<&str>| name.map(|name| !name.starts_with("0x"));
        let role = match tag.name().0 {
            "row" => Role::Row,
            "sample-time" => Role::Time,
            "weight" | "cycle-weight" => Role::Weight,
            "pid" => Role::Process,
            "text-addresses" => Role::Addresses,
            other => {
                match (other, self.open.last_mut()) {
                    ("frame", _) => {
                        facts = facts.or(Facts {
                            address: address.and_then(hexadecimal),
                            is_native: has_symbol(name),
                            ..facts
                        })
                    }
                    // Before Xcode 14.3, the top frame's name is only here.
                    ("backtrace", _) => facts.is_native = facts.is_native.or(has_symbol(shown)),
                    ("binary", Some(frame)) => frame.facts.is_native = Some(true),
                    ("schema", _) => {
                        self.other_schema = name
                            .filter(|name| !SCHEMAS.contains(name))
                            .map(str::to_owned)
                    }
                    _ => {}
                }
                Role::Other
            }
        };
        self.open.push(Open {
            id: number(id),
            role,
            facts,
        });
    }

    fn text(&mut self, text: &str) {
        let (Some(Open { role, facts, .. }), first) =
            (self.open.last_mut(), text.split_whitespace().next())
        else {
            return;
        };
        match role {
            Role::Time => facts.time = number(first),
            Role::Weight => facts.weight = number(first),
            Role::Process => facts.process = number(first),
            Role::Addresses => facts.address = number(first),
            Role::Row | Role::Other => {}
        }
    }

    fn end(&mut self, reading: &mut Reading) {
        let Some(Open { id, role, facts }) = self.open.pop() else {
            return;
        };
        self.known.extend(id.map(|id| (id, facts)));
        if let (Role::Row, Some(time), None) = (role, facts.time, &self.other_schema) {
            let (weight, address, is_native) = (
                facts.weight.unwrap_or(1),
                facts.address.unwrap_or(0),
                facts.is_native == Some(true),
            );
            reading.add_native_sample(NativeSample {
                process: facts.process,
                time,
                weight,
                address,
                is_native,
                ..NativeSample::default()
            });
        } else if let Some(parent) = self.open.last_mut() {
            parent.facts = parent.facts.or(facts);
        }
    }
}
