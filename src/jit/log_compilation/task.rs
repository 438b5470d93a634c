//! One `<task>`: a compilation, with its own numbering of classes and methods.

use std::ops::Range;

use quick_xml::events::BytesStart;

use crate::class::descriptor::from_source;
use crate::jit::methods::Methods;
use crate::jit::model::{Decision, Site};
use crate::jit::xml::{attributes, number, unescape};
use crate::jit::{Compilation, Compiler, Log, MethodId, Outcome};

#[derive(Default)]
pub(super) struct Task {
    compilation: Option<Compilation>,
    started: Option<u32>,
    symbols: Symbols,
    /// The methods being parsed, outermost first, each with the offset that it has reached.
    frames: Vec<Frame>,
    /// The place of a call that is inlined after parsing has ended.
    late_frame: Option<Frame>,
    /// The latest call: its method, and how often the profile saw it.
    call: Option<(u32, Option<u64>)>,
    /// The calls that went to the receivers of that site which are still to come.
    receivers: [Option<u64>; 2],
}

#[derive(Clone, Copy)]
struct Frame {
    method: u32,
    offset: Option<u16>,
}

/// Most are never looked at again, so they are kept as raw text and read on demand.
#[derive(Default)]
struct Symbols {
    text: String,
    /// For a type its name, and for a method all its attributes.
    by_id: foldhash::HashMap<u32, Range<usize>>,
}

impl Symbols {
    fn define(&mut self, id: Option<&str>, text: &str) {
        self.text.push_str(text);
        self.by_id.extend(number(id).map(|id| (id, self.text.len() - text.len()..self.text.len())));
    }

    fn get(&self, id: u32) -> Option<&str> {
        self.text.get(self.by_id.get(&id)?.clone())
    }

    fn type_descriptor(&self, id: &str) -> Option<String> {
        Some(from_source(&unescape(self.get(id.parse().ok()?)?)))
    }

    fn method(&self, methods: &mut Methods, id: u32) -> Option<MethodId> {
        let tag = BytesStart::from_content(self.get(id)?, 0);
        let [holder, name, result, arguments, bytes] =
            attributes(&tag, ["holder", "name", "return", "arguments", "bytes"]);
        let parameters: Option<String> =
            arguments.unwrap_or_default().split_whitespace().map(|id| self.type_descriptor(id)).collect();
        let descriptor = parameters
            .zip(result.and_then(|id| self.type_descriptor(id)))
            .map(|(parameters, result)| format!("({parameters}){result}"));
        Some(methods.id(&unescape(self.get(number(holder)?)?), &unescape(name?), descriptor.as_deref(), number(bytes)))
    }
}

impl Task {
    pub fn start(&mut self, log: &mut Log, tag: &BytesStart<'_>, thread: Option<Compiler>) {
        self.end(log);
        let [id, spelled, bytes, count, tier, osr_offset, stamp] =
            attributes(tag, ["compile_id", "method", "bytes", "count", "level", "osr_bci", "stamp"]);
        let method = spelled.and_then(|spelled| super::method(&mut log.methods, spelled, number(bytes)));
        // The highest tier is not stated.
        let tier = number(tier).unwrap_or(4);
        self.started = super::milliseconds(stamp);
        self.compilation = number(id).zip(method).map(|(id, method)| Compilation {
            compiler: thread.or(Some(Compiler::of_tier(tier))),
            tier: Some(tier),
            is_osr: osr_offset.is_some(),
            osr_offset: number(osr_offset),
            invocations: number(count),
            ..Compilation::new(id, method)
        });
    }

    pub fn end(&mut self, log: &mut Log) {
        self.compilation.take().into_iter().for_each(|compilation| log.compile(compilation));
        self.symbols.text.clear();
        self.symbols.by_id.clear();
        self.frames.clear();
        (self.late_frame, self.call) = (None, None);
    }

    pub fn leave_method(&mut self) {
        self.frames.pop();
    }

    pub fn element(&mut self, log: &mut Log, name: &str, tag: &BytesStart<'_>) {
        match name {
            "bc" => {
                self.receivers = [None; 2];
                if let Some(frame) = self.frames.last_mut() {
                    frame.offset = number(attributes(tag, ["bci"])[0]);
                }
            }
            "klass" | "type" => {
                let [id, name] = attributes(tag, ["id", "name"]);
                self.symbols.define(id, name.unwrap_or_default());
            }
            "method" => self.define_method(log, tag),
            "parse" => {
                self.frames.extend(number(attributes(tag, ["method"])[0]).map(|method| Frame { method, offset: None }))
            }
            "call" => {
                let [method, count, first, second] =
                    attributes(tag, ["method", "count", "receiver_count", "receiver2_count"]);
                // A virtual call is followed by one for each receiver, which repeats the count of the whole site.
                let share = std::mem::replace(&mut self.receivers, [number(first), number(second)]);
                if first.is_none() {
                    self.receivers = [share[1], None];
                }
                self.call =
                    number(method).map(|method| (method, share[0].filter(|_| first.is_none()).or(number(count))));
            }
            "failure" if attributes(tag, ["reason"])[0] == Some("stale task") => {
                self.compilation.iter_mut().for_each(|compilation| compilation.outcome = Some(Outcome::Stale));
            }
            "late_inline" => self.late_frame = None,
            "jvms" if self.late_frame.is_none() => {
                let [method, offset] = attributes(tag, ["method", "bci"]);
                self.late_frame = number(method).map(|method| Frame { method, offset: number(offset) });
            }
            "inline_success" | "inline_fail" => self.decide(log, tag, name == "inline_success"),
            "task_done" => self.done(tag),
            _ => {}
        }
    }

    fn define_method(&mut self, log: &mut Log, tag: &BytesStart<'_>) {
        let [id, bytes] = attributes(tag, ["id", "bytes"]);
        self.symbols.define(id, tag.attributes_raw());
        // HotSpot writes a count of 1 for a method that was never called.
        let is_called = || number::<u64>(attributes(tag, ["iicount"])[0]) > Some(1);
        log.saw_callee(number(bytes), |methods| Some((self.symbols.method(methods, number(id)?)?, is_called())));
    }

    fn decide(&mut self, log: &mut Log, tag: &BytesStart<'_>, inlined: bool) {
        let text = unescape(attributes(tag, ["reason"])[0].unwrap_or_default());
        let compiler = self.compilation.and_then(|compilation| compilation.compiler);
        log.decide(Decision { compiler, text: &text, inlined: Some(inlined) }, |methods| {
            let ((callee, calls), frame) = (self.call?, self.frames.last().copied().or(self.late_frame));
            let caller = frame.and_then(|frame| self.symbols.method(methods, frame.method));
            Some(Site {
                callee: self.symbols.method(methods, callee)?,
                caller,
                offset: frame.and_then(|frame| frame.offset),
                calls,
            })
        });
    }

    fn done(&mut self, tag: &BytesStart<'_>) {
        let Some(compilation) = &mut self.compilation else { return };
        let [success, size, inlined, stamp] = attributes(tag, ["success", "nmsize", "inlined_bytes", "stamp"]);
        let milliseconds = super::milliseconds(stamp).zip(self.started).and_then(|(end, start)| end.checked_sub(start));
        compilation.microseconds = milliseconds.and_then(|milliseconds| milliseconds.checked_mul(1000));
        if success == Some("1") {
            // The attribute is left out when nothing was inlined.
            (compilation.outcome, compilation.machine_code) = (Some(Outcome::Compiled), number(size));
            compilation.inlined_bytes = number(inlined).or(Some(0));
        } else {
            compilation.outcome = compilation.outcome.or(Some(Outcome::Failed));
        }
    }
}
