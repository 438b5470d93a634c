//! `-XX:+LogCompilation`, and the `hs_c*.log` files of a JVM that was killed before it could append them.
//!
//! `<tty>` says what code was installed and discarded. The `<task>` elements, one for each
//! compilation, hold the inlining decisions.

mod task;

use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use super::methods::Methods;
use super::text::hexadecimal;
use super::xml::{attributes, for_each_event, number, unescape};
use super::{Compilation, Compiler, Error, FileKind, Log, MethodId, Outcome};
use task::Task;

pub(super) fn recognises(head: &str) -> bool {
    let head = head.trim_start();
    head.starts_with('<') && head.contains("<hotspot_log")
        || ["<start_compile_thread", "<task "].iter().any(|start| head.starts_with(start))
}

pub(super) fn read(log: &mut Log, source: &mut dyn BufRead) -> Result<(), Error> {
    log.file.kind = FileKind::ThreadLog;
    let mut reader = Reader { log, task: Task::default(), thread: None };
    for_each_event(source, |event| match event {
        // A compilation that was still running when the JVM exited. It ends wherever it had got to.
        Event::CData(fragment) => drop(for_each_event(&mut fragment.as_bytes(), |event| reader.event(&event))),
        other => reader.event(&other),
    })?;
    reader.task.end(reader.log);
    Ok(())
}

struct Reader<'a> {
    log: &'a mut Log,
    task: Task,
    /// The compiler whose thread wrote the current tasks.
    thread: Option<Compiler>,
}

impl Reader<'_> {
    fn event(&mut self, event: &Event<'_>) {
        match event {
            Event::Start(tag) | Event::Empty(tag) => self.start(tag),
            Event::End(tag) => match tag.name().0 {
                "parse" => self.task.leave_method(),
                "task" => self.task.end(self.log),
                "hotspot_log" => self.log.file.is_cut_off = false,
                _ => {}
            },
            _ => {}
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>) {
        let log = &mut *self.log;
        match tag.name().0 {
            "task" => self.task.start(log, tag, self.thread),
            "nmethod" => drop(installed_code(log, tag)),
            "make_not_entrant" => number(attributes(tag, ["compile_id"])[0]).into_iter().for_each(|id| log.discard(id)),
            "hotspot_log" => {
                let [process, started] = attributes(tag, ["process", "time_ms"]);
                (log.file.kind, log.file.is_cut_off) = (FileKind::LogCompilation, true);
                (log.file.process, log.file.started) = (number(process), number(started));
            }
            "start_compile_thread" => {
                let [name, process] = attributes(tag, ["name", "process"]);
                self.thread = name.and_then(Compiler::named);
                log.file.process = log.file.process.or(number(process));
            }
            "thread_logfile" => log
                .file
                .thread_logs
                .extend(attributes(tag, ["filename"])[0].map(|name| unescape(name).into_owned().into())),
            // The JVM is appending the thread logs, and deletes each as it goes.
            "compilation_log" => log.file.thread_logs.clear(),
            name => self.task.element(log, name, tag),
        }
    }
}

/// `demo.Workload mix (J)J`, where the name may hold spaces.
fn method(methods: &mut Methods, spelled: &str, size: Option<u32>) -> Option<MethodId> {
    let spelled = unescape(spelled);
    let (class, rest) = spelled.split_once(' ')?;
    let (name, descriptor) = rest.split_at(rest.rfind(" (")?);
    Some(methods.id(class, name, Some(&descriptor[1..]), size))
}

fn milliseconds(stamp: Option<&str>) -> Option<u32> {
    // Some locales have a decimal comma.
    Some((stamp?.replace(',', ".").parse::<f64>().ok()? * 1e3).round() as u32)
}

fn installed_code(log: &mut Log, tag: &BytesStart<'_>) -> Option<()> {
    let names = [
        "compile_id",
        "compile_kind",
        "compiler",
        "level",
        "entry",
        "address",
        "size",
        "method",
        "bytes",
        "count",
        "stamp",
    ];
    let [id, kind, compiler, tier, entry, address, size, spelled, bytes, count, stamp] = attributes(tag, names);
    let (id, method) = (number(id)?, method(&mut log.methods, spelled?, number(bytes))?);
    // The code ends where the first of the tables behind it starts. JDK 25 keeps most of them elsewhere.
    let code = entry.and_then(hexadecimal).zip(address.and_then(hexadecimal)).and_then(|(entry, address)| {
        let start = entry.checked_sub(address)?;
        let tables = attributes(tag, ["oops_offset", "metadata_offset", "scopes_data_offset", "scopes_pcs_offset"]);
        let end = tables.into_iter().chain([size]).filter_map(number::<u64>).filter(|&offset| offset > start).min()?;
        (end - start).try_into().ok()
    });
    log.compile(Compilation {
        compiler: if kind == Some("c2n") || tier == Some("0") {
            Some(Compiler::Native)
        } else {
            compiler.and_then(Compiler::named)
        },
        tier: number(tier),
        is_osr: kind == Some("osr"),
        outcome: Some(Outcome::Live),
        machine_code: code,
        invocations: number(count),
        address: entry.and_then(hexadecimal).and_then(|entry| entry.try_into().ok()),
        installed: milliseconds(stamp),
        ..Compilation::new(id, method)
    });
    Some(())
}
