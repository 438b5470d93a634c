//! Tables exported by Xcode's `xctrace`, and its table of contents.
//!
//! An element appears once with an `id`, and later as a `ref` to that. So each element is summed up
//! as the facts that it gives about a sample. When it closes, those are stored under its id and handed
//! to its parent, which keeps the first of each kind. A `<row>` that closes is a sample.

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
        let mut contents = Self::default();
        let mut is_in_date = false;
        for_each_event(source, |event| match event {
            Event::Start(tag) | Event::Empty(tag) => {
                contents.read_tag(&tag);
                is_in_date = tag.name().0 == "start-date";
            }
            Event::Text(text) if is_in_date && contents.started.is_none() => {
                if let Ok(date) = text.parse::<jiff::Timestamp>() {
                    contents.started = Some(date.as_millisecond());
                }
            }
            _ => {}
        })?;
        Ok(contents)
    }

    fn read_tag(&mut self, tag: &BytesStart<'_>) {
        let [schema, process, status] = attributes(tag, ["schema", "pid", "return-exit-status"]);
        let is_seen = |known: &&str| schema == Some(known) || self.schema == Some(known);
        self.schema = SCHEMAS.into_iter().find(is_seen);
        self.process = self.process.or(number(process));
        self.exit_status = self.exit_status.or(number(status));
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

impl Role {
    fn of(element: &str) -> Self {
        match element {
            "row" => Self::Row,
            "sample-time" => Self::Time,
            "weight" | "cycle-weight" => Self::Weight,
            "pid" => Self::Process,
            "text-addresses" => Self::Addresses,
            _ => Self::Other,
        }
    }
}

struct OpenElement {
    id: Option<u64>,
    role: Role,
    facts: Facts,
}

/// Far deeper than any table.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
struct Table {
    /// The elements that have closed, by id.
    known: foldhash::HashMap<u64, Facts>,
    /// Outermost first.
    open: Vec<OpenElement>,
    /// The name of the table, if it is not one of samples.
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
        let referred = number(reference).and_then(|id: u64| self.known.get(&id));
        let mut facts = referred.copied().unwrap_or_default();
        match tag.name().0 {
            "frame" => {
                facts.address = facts.address.or(address.and_then(hexadecimal));
                facts.is_native = facts.is_native.or(name.map(is_symbol));
            }
            // Before Xcode 14.3, the top frame's name is only here.
            "backtrace" => facts.is_native = facts.is_native.or(shown.map(is_symbol)),
            "binary" => {
                if let Some(frame) = self.open.last_mut() {
                    frame.facts.is_native = Some(true);
                }
            }
            "schema" => {
                self.other_schema = name
                    .filter(|name| !SCHEMAS.contains(name))
                    .map(str::to_owned);
            }
            _ => {}
        }
        self.open.push(OpenElement {
            id: number(id),
            role: Role::of(tag.name().0),
            facts,
        });
    }

    fn text(&mut self, text: &str) {
        let Some(element) = self.open.last_mut() else {
            return;
        };
        let first_word = text.split_whitespace().next();
        match element.role {
            Role::Time => element.facts.time = number(first_word),
            Role::Weight => element.facts.weight = number(first_word),
            Role::Process => element.facts.process = number(first_word),
            Role::Addresses => element.facts.address = number(first_word),
            Role::Row | Role::Other => {}
        }
    }

    fn end(&mut self, reading: &mut Reading) {
        let Some(OpenElement { id, role, facts }) = self.open.pop() else {
            return;
        };
        if let Some(id) = id {
            self.known.insert(id, facts);
        }
        if role == Role::Row
            && self.other_schema.is_none()
            && let Some(time) = facts.time
        {
            reading.add_native_sample(NativeSample {
                process: facts.process,
                time,
                weight: facts.weight.unwrap_or(1),
                address: facts.address.unwrap_or(0),
                is_native: facts.is_native == Some(true),
                ..NativeSample::default()
            });
        } else if let Some(parent) = self.open.last_mut() {
            parent.facts = parent.facts.or(facts);
        }
    }
}

/// Generated code has its address for a name.
fn is_symbol(name: &str) -> bool {
    !name.starts_with("0x")
}
