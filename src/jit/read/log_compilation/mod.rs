//! `-XX:+LogCompilation`, `-XX:+LogVMOutput`, and the `hs_c*.log` files of a JVM that was killed before it could
//! append them.
//!
//! `<tty>` says what code was installed and discarded, and has all that the JVM printed. The `<task>` elements, one
//! for each compilation, hold the inlining decisions.

mod spelling;
mod symbols;
mod task;

use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use super::numbers::{hexadecimal, seconds_as_milliseconds};
use super::text;
use super::xml::{attribute, attributes, for_each_event, number, unescape};
use crate::jit::branch::Branch;
use crate::jit::compilation::{Compiler, Outcome};
use crate::jit::error::Error;
use crate::jit::file::{FileKind, Origin};
use crate::jit::part::Part;
use crate::jit::reading::Reading;
use crate::jit::records::CompilationRecord;
use crate::jit::settings;
use task::Task;

/// A log that was emptied while it was written has lost its first element, so any common one will do.
const TELLING_TAGS: [&str; 5] = [
    "<hotspot_log ",
    "<hotspot_log>",
    "<start_compile_thread ",
    "<task compile_id=",
    "<nmethod compile_id=",
];

pub(super) fn recognises(head: &str) -> bool {
    let has_telling_tag = head
        .lines()
        .map(str::trim_start)
        .any(|line| TELLING_TAGS.iter().any(|tag| line.starts_with(tag)));
    let is_xml = head.trim_start().starts_with("<?xml");
    has_telling_tag || (is_xml && head.contains("<hotspot_log"))
}

pub(super) fn read(reading: &mut Reading, source: &mut dyn BufRead) -> Result<(), Error> {
    reading.part.kind = FileKind::ThreadLog;
    let mut reader = Reader::default();
    let outcome = for_each_event(source, |event| match event {
        // A compilation that was still running when the JVM exited. It ends wherever it had got to.
        Event::CData(fragment) => {
            let _ = for_each_event(&mut fragment.as_bytes(), |event| {
                reader.event(reading, &event)
            });
        }
        other => reader.event(reading, &other),
    });
    reader.finish(reading);
    outcome
}

/// What the text of the current element is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Content {
    #[default]
    Ignored,
    Version,
    Flags,
    Printed,
}

#[derive(Default)]
struct Reader {
    task: Task,
    /// The compiler whose thread wrote the current tasks.
    thread: Option<Compiler>,
    /// The thread that wrote the current part of `<tty>`.
    writer: u64,
    /// Whether the next `<jvms>` is where running code took a branch that was compiled away.
    is_in_surprise: bool,
    content: Content,
    /// The text since the last line break.
    line: String,
    printed: text::Reader,
    /// What the JVM printed is a log of its own, which may say the same as the elements.
    printed_part: Part,
}

impl Reader {
    fn event(&mut self, reading: &mut Reading, event: &Event<'_>) {
        match event {
            Event::Start(tag) | Event::Empty(tag) => self.start(reading, tag),
            Event::End(tag) => match tag.name().0 {
                "parse" => self.task.leave_method(),
                "task" => self.task.end(reading),
                "hotspot_log" => reading.file.is_cut_off = false,
                "info" | "flags" | "args" | "tty" => {
                    self.end_line(reading);
                    self.content = Content::Ignored;
                }
                _ => {}
            },
            Event::Text(text) if self.content != Content::Ignored => self.text(reading, text),
            Event::GeneralRef(name) if self.content != Content::Ignored => {
                self.line
                    .push_str(quick_xml::escape::resolve_xml_entity(name).unwrap_or_default());
            }
            _ => {}
        }
    }

    fn text(&mut self, reading: &mut Reading, text: &str) {
        for piece in text.split_inclusive('\n') {
            self.line.push_str(piece.trim_end_matches(['\r', '\n']));
            if piece.ends_with('\n') || self.line.len() > super::stream::LONGEST_LINE {
                self.end_line(reading);
            }
        }
    }

    fn end_line(&mut self, reading: &mut Reading) {
        if self.line.is_empty() {
            return;
        }
        match self.content {
            Content::Ignored => {}
            Content::Version => reading.part.settings.read_version(&self.line),
            Content::Flags => {
                reading.part.settings.read_flags(&self.line);
                *reading.part.could_print.get_or_insert(false) |= settings::could_print(&self.line);
            }
            Content::Printed => {
                std::mem::swap(&mut reading.part, &mut self.printed_part);
                self.printed.read_line(reading, &self.line);
                std::mem::swap(&mut reading.part, &mut self.printed_part);
            }
        }
        self.line.clear();
    }

    fn start(&mut self, reading: &mut Reading, tag: &BytesStart<'_>) {
        match tag.name().0 {
            "task" => self.task.start(reading, tag, self.thread),
            "task_queued" if reading.file.origin == Origin::Record => {
                queued(reading, tag, self.writer)
            }
            "writer" => self.writer = number(attribute(tag, "thread")).unwrap_or(0),
            "nmethod" => {
                if let Some(compilation) = installed_code(reading, tag) {
                    reading.compile(compilation);
                }
            }
            "uncommon_trap" if reading.wanted.branches && attribute(tag, "thread").is_some() => {
                self.is_in_surprise =
                    attribute(tag, "reason").is_some_and(|reason| reason.starts_with("unstable_"));
            }
            "jvms" if std::mem::take(&mut self.is_in_surprise) => surprise(reading, tag),
            "make_not_entrant" => {
                if let Some(id) = number(attribute(tag, "compile_id")) {
                    reading.discard(id);
                }
            }
            "hotspot_log" => {
                let [process, started] = attributes(tag, ["process", "time_ms"]);
                reading.file.is_cut_off = true;
                reading.part.kind = FileKind::LogCompilation;
                reading.part.process = number(process);
                reading.part.started = number(started);
            }
            "info" => self.content = Content::Version,
            "flags" | "args" => self.content = Content::Flags,
            "tty" => self.content = Content::Printed,
            "start_compile_thread" => {
                let [name, process] = attributes(tag, ["name", "process"]);
                self.thread = name.and_then(Compiler::named);
                reading.part.process = reading.part.process.or(number(process));
            }
            "thread_logfile" => {
                if let Some(name) = attribute(tag, "filename") {
                    reading
                        .file
                        .thread_logs
                        .push(unescape(name).into_owned().into());
                }
            }
            // The JVM is appending the thread logs, and deletes each as it goes.
            "compilation_log" => reading.file.thread_logs.clear(),
            name => self.task.element(reading, name, tag),
        }
    }

    fn finish(mut self, reading: &mut Reading) {
        self.task.end(reading);
        self.end_line(reading);
        let printed = Part {
            process: reading.part.process,
            started: reading.part.started,
            ..self.printed_part
        };
        // -XX:+LogVMOutput alone is a text log in a wrapper.
        if reading.part.sightings.is_empty() {
            reading.file.kind = printed.kind;
        }
        reading.part.settings.fill_from(&printed.settings);
        reading.end_part();
        reading.part = printed;
    }
}

fn surprise(reading: &mut Reading, tag: &BytesStart<'_>) {
    let [spelled, bytes, offset] = attributes(tag, ["method", "bytes", "bci"]);
    let method =
        spelled.and_then(|spelled| spelling::method(&mut reading.methods, spelled, number(bytes)));
    if let (Some(method), Some(offset)) = (method, number(offset)) {
        let count = reading.part.branches.entry(Branch { method, offset });
        count.or_default().has_surprised = true;
    }
}

fn queued(reading: &mut Reading, tag: &BytesStart<'_>, thread: u64) {
    let [spelled, bytes, stamp] = attributes(tag, ["method", "bytes", "stamp"]);
    let method =
        spelled.and_then(|spelled| spelling::method(&mut reading.methods, spelled, number(bytes)));
    let (Some(method), Some(time)) = (method, stamp.and_then(seconds_as_milliseconds)) else {
        return;
    };
    reading
        .part
        .queued_by_thread
        .entry(thread)
        .or_default()
        .insert(method);
    if reading.methods[method].is_of_jdk() {
        reading.part.first_queued.entry(method).or_insert(time);
    } else {
        reading.part.program_started.get_or_insert(time);
    }
}

fn installed_code(reading: &mut Reading, tag: &BytesStart<'_>) -> Option<CompilationRecord> {
    let [
        id,
        kind,
        compiler,
        tier,
        entry,
        spelled,
        bytes,
        count,
        stamp,
    ] = attributes(
        tag,
        [
            "compile_id",
            "compile_kind",
            "compiler",
            "level",
            "entry",
            "method",
            "bytes",
            "count",
            "stamp",
        ],
    );
    let method = spelling::method(&mut reading.methods, spelled?, number(bytes))?;
    let entry = entry.and_then(hexadecimal);
    let is_wrapper = kind == Some("c2n") || tier == Some("0");
    Some(CompilationRecord {
        compiler: if is_wrapper {
            Some(Compiler::Native)
        } else {
            compiler.and_then(Compiler::named)
        },
        tier: number(tier),
        is_osr: kind == Some("osr"),
        outcome: Some(Outcome::Live),
        machine_code: entry.and_then(|entry| code_size(tag, entry)),
        invocations: number(count),
        address: entry.and_then(|entry| entry.try_into().ok()),
        installed: stamp.and_then(seconds_as_milliseconds),
        ..CompilationRecord::new(number(id)?, method)
    })
}

/// The code ends where the first of the tables behind it starts. JDK 25 keeps most of them elsewhere.
fn code_size(tag: &BytesStart<'_>, entry: u64) -> Option<u32> {
    let [address, ends @ ..] = attributes(
        tag,
        [
            "address",
            "size",
            "oops_offset",
            "metadata_offset",
            "scopes_data_offset",
            "scopes_pcs_offset",
        ],
    );
    let start = entry.checked_sub(hexadecimal(address?)?)?;
    let end = ends
        .into_iter()
        .filter_map(number::<u64>)
        .filter(|&offset| offset > start)
        .min()?;
    (end - start).try_into().ok()
}
