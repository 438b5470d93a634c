//! One `<task>`: a compilation, with the calls that it met.
//!
//! The compiler writes as it parses: `<parse>` when it enters a method, `<bc>` at an instruction,
//! `<call>` at a call, and then its decision, which names neither caller nor callee. So the reader
//! follows along, with a stack of methods and the latest call.

use quick_xml::events::BytesStart;

use super::spelling;
use super::symbols::Symbols;
use crate::jit::branch::{Branch, BranchCount};
use crate::jit::compilation::{Compiler, Outcome};
use crate::jit::decision::{CallProfile, Decision};
use crate::jit::file::Origin;
use crate::jit::methods::{MethodId, Methods};
use crate::jit::read::numbers::seconds_as_milliseconds;
use crate::jit::read::xml::{attribute, attributes, number, unescape};
use crate::jit::reading::{Call, Reading};
use crate::jit::records::CompilationRecord;

/// `Tier4InvocationThreshold`: C2 is asked for when a method's profile covers this many calls.
const USUAL_PROFILED_CALLS: u64 = 5000;

#[derive(Default)]
pub(super) struct Task {
    compilation: Option<CompilationRecord>,
    started: Option<u32>,
    symbols: Symbols,
    /// The methods being parsed, outermost first.
    frames: Vec<Frame>,
    /// The place of a call that is inlined after parsing has ended.
    late_frame: Option<Frame>,
    latest_call: Option<LatestCall>,
    /// The calls that went to the receivers of that site which are still to come.
    receivers: [Option<u64>; 2],
}

#[derive(Clone, Copy, Default)]
struct Frame {
    method: u32,
    /// How far the parser has got.
    offset: Option<u16>,
    /// The highest count of any call so far.
    most_calls: u64,
}

#[derive(Clone, Copy)]
struct LatestCall {
    method: u32,
    /// The calls that went to this method.
    calls: Option<u64>,
    /// The calls at the site, to any method.
    site_calls: Option<u64>,
}

impl Call for Task {
    fn size(&self) -> Option<u32> {
        self.symbols.size(self.latest_call?.method)
    }

    fn callee(&self, methods: &mut Methods) -> Option<MethodId> {
        self.symbols.method(methods, self.latest_call?.method)
    }

    fn caller(&self, methods: &mut Methods) -> Option<MethodId> {
        self.symbols.method(methods, self.frame()?.method)
    }

    fn offset(&self) -> Option<u16> {
        self.frame()?.offset
    }

    fn profile(&self) -> Option<CallProfile> {
        let call = self.latest_call?;
        let frame = self.frame().unwrap_or_default();
        let caller_calls = self.symbols.invocations(frame.method).unwrap_or(0);
        Some(CallProfile {
            calls: call.calls?,
            site_calls: call.site_calls?,
            caller_calls,
            fewest_profiled: caller_calls.min(frame.most_calls.max(USUAL_PROFILED_CALLS)),
        })
    }
}

impl Task {
    fn frame(&self) -> Option<Frame> {
        self.frames.last().copied().or(self.late_frame)
    }

    pub(super) fn start(
        &mut self,
        reading: &mut Reading,
        tag: &BytesStart<'_>,
        thread: Option<Compiler>,
    ) {
        self.end(reading);
        let [id, spelled, bytes, count, tier, osr_offset, stamp] = attributes(
            tag,
            [
                "compile_id",
                "method",
                "bytes",
                "count",
                "level",
                "osr_bci",
                "stamp",
            ],
        );
        let method = spelled
            .and_then(|spelled| spelling::method(&mut reading.methods, spelled, number(bytes)));
        let (Some(id), Some(method)) = (number(id), method) else {
            return;
        };
        // The highest tier is not stated.
        let tier = number(tier).unwrap_or(4);
        self.started = stamp.and_then(seconds_as_milliseconds);
        self.compilation = Some(CompilationRecord {
            compiler: thread.or(Some(Compiler::of_tier(tier))),
            tier: Some(tier),
            is_osr: osr_offset.is_some(),
            osr_offset: number(osr_offset),
            invocations: number(count),
            ..CompilationRecord::new(id, method)
        });
        reading.saw_start(id, method, self.started.map(i64::from));
        if reading.file.origin == Origin::Record && reading.methods[method].is_of_jdk() {
            reading.suspect = Some(method);
        }
    }

    pub(super) fn end(&mut self, reading: &mut Reading) {
        if let Some(compilation) = self.compilation.take() {
            reading.compile(compilation);
        }
        reading.suspect = None;
        self.symbols.clear();
        self.frames.clear();
        self.late_frame = None;
        self.latest_call = None;
    }

    pub(super) fn leave_method(&mut self) {
        self.frames.pop();
    }

    pub(super) fn element(&mut self, reading: &mut Reading, name: &str, tag: &BytesStart<'_>) {
        match name {
            "bc" => {
                self.receivers = [None; 2];
                if let Some(frame) = self.frames.last_mut() {
                    frame.offset = number(attribute(tag, "bci"));
                }
            }
            "klass" | "type" => {
                let [id, name] = attributes(tag, ["id", "name"]);
                if let Some(id) = number(id) {
                    self.symbols.define(id, name.unwrap_or_default(), None);
                }
            }
            "method" => self.define_method(reading, tag),
            "parse" => {
                if let Some(method) = number(attribute(tag, "method")) {
                    self.frames.push(Frame {
                        method,
                        ..Frame::default()
                    });
                }
            }
            "call" => self.call(tag),
            "branch" if reading.wanted.branches => self.branch(reading, tag),
            "failure" if attribute(tag, "reason") == Some("stale task") => {
                if let Some(compilation) = &mut self.compilation {
                    compilation.outcome = Some(Outcome::Stale);
                }
            }
            "late_inline" => self.late_frame = None,
            "jvms" if self.late_frame.is_none() => {
                let [method, offset] = attributes(tag, ["method", "bci"]);
                self.late_frame = number(method).map(|method| Frame {
                    method,
                    offset: number(offset),
                    most_calls: 0,
                });
            }
            "inline_success" | "inline_fail" => {
                let text = unescape(attribute(tag, "reason").unwrap_or_default());
                let compiler = self
                    .compilation
                    .and_then(|compilation| compilation.compiler);
                reading.decide(
                    Decision {
                        compiler,
                        text: &text,
                        inlined: Some(name == "inline_success"),
                    },
                    self,
                );
            }
            "task_done" => self.done(tag),
            _ => {}
        }
    }

    fn call(&mut self, tag: &BytesStart<'_>) {
        let [method, count, first, second] = attributes(
            tag,
            ["method", "count", "receiver_count", "receiver2_count"],
        );
        let site_calls = number(count);
        // A virtual call is followed by one for each receiver, which repeats the count of the whole site.
        let share = if first.is_some() {
            self.receivers = [number(first), number(second)];
            None
        } else {
            let [next, later] = self.receivers;
            self.receivers = [later, None];
            next
        };
        self.latest_call = number(method).map(|method| LatestCall {
            method,
            calls: share.or(site_calls),
            site_calls,
        });
        if let Some(frame) = self.frames.last_mut() {
            frame.most_calls = frame.most_calls.max(site_calls.unwrap_or(0));
        }
    }

    fn branch(&self, reading: &mut Reading, tag: &BytesStart<'_>) {
        let [taken, not_taken] = attributes(tag, ["taken", "not_taken"]);
        if let (Some(taken), Some(not_taken)) = (number(taken), number(not_taken))
            && let Some(frame) = self.frames.last()
            && let Some(offset) = frame.offset
            && let Some(method) = self.symbols.method(&mut reading.methods, frame.method)
        {
            reading.file.branches += 1;
            let known = reading.part.branches.entry(Branch { method, offset });
            known.or_default().keep_fuller(BranchCount {
                taken,
                not_taken,
                has_surprised: false,
            });
        }
    }

    fn define_method(&mut self, reading: &mut Reading, tag: &BytesStart<'_>) {
        let [id, bytes] = attributes(tag, ["id", "bytes"]);
        let Some(id) = number(id) else { return };
        self.symbols.define(id, tag.attributes_raw(), number(bytes));
        reading.saw_callee(number(bytes), |methods| {
            // HotSpot writes a count of 1 for a method that was never called.
            let has_run = self.symbols.invocations(id) > Some(1);
            Some((self.symbols.method(methods, id)?, has_run))
        });
    }

    fn done(&mut self, tag: &BytesStart<'_>) {
        let Some(compilation) = &mut self.compilation else {
            return;
        };
        let [success, size, inlined, stamp] =
            attributes(tag, ["success", "nmsize", "inlined_bytes", "stamp"]);
        if let (Some(start), Some(end)) = (self.started, stamp.and_then(seconds_as_milliseconds)) {
            compilation.microseconds = end
                .checked_sub(start)
                .and_then(|milliseconds| milliseconds.checked_mul(1000));
        }
        if success == Some("1") {
            compilation.outcome = Some(Outcome::Compiled);
            compilation.machine_code = number(size);
            // The attribute is left out when nothing was inlined.
            compilation.inlined_bytes = number(inlined).or(Some(0));
        } else {
            compilation.outcome = compilation.outcome.or(Some(Outcome::Failed));
        }
    }
}
