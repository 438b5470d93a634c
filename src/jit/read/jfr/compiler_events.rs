//! `jdk.CompilerInlining` and `jdk.Compilation`.

use jfrs::reader::ChunkHeader;
use jfrs::reader::event::Accessor;

use super::fields::{flag, method, number, text};
use crate::jit::compilation::{Compiler, Outcome};
use crate::jit::decision::Decision;
use crate::jit::methods::{MethodId, Methods};
use crate::jit::reading::{Call, Reading};
use crate::jit::reasons;
use crate::jit::records::CompilationRecord;

struct InliningEvent<'a>(&'a Accessor<'a>);

impl Call for InliningEvent<'_> {
    fn size(&self) -> Option<u32> {
        None
    }

    fn callee(&self, methods: &mut Methods) -> Option<MethodId> {
        let [class, name, descriptor] =
            ["type", "name", "descriptor"].map(|part| text(self.0, &["callee", part]));
        Some(methods.id(class?, name?, descriptor, None))
    }

    fn caller(&self, methods: &mut Methods) -> Option<MethodId> {
        method(methods, self.0, "caller")
    }

    fn offset(&self) -> Option<u16> {
        number(self.0, "bci")
    }
}

pub(super) fn decision(reading: &mut Reading, event: &Accessor<'_>, clock: &ChunkHeader) {
    let reason = text(event, &["message"]).unwrap_or(reasons::UNSTATED);
    let compiler = thread_compiler(event).or_else(|| reasons::known(reason)?.compiler);
    let call = InliningEvent(event);
    reading.decide(
        Decision {
            compiler,
            text: reason,
            inlined: flag(event, "succeeded"),
        },
        &call,
    );
    // C1 reports a call before the calls inside it, so its first caller is the method being compiled.
    if let Some(id) = number(event, "compileId")
        && compiler == Some(Compiler::C1)
        && !reading.part.sightings.contains_key(&id)
        && let Some(root) = call.caller(&mut reading.methods)
    {
        reading.saw_start(id, root, date(event, clock));
    }
}

pub(super) fn compilation(reading: &mut Reading, event: &Accessor<'_>, clock: &ChunkHeader) {
    // Some JDKs misspell the name.
    let has_code = flag(event, "succeded").or_else(|| flag(event, "succeeded"));
    let method = method(&mut reading.methods, event, "method");
    let (Some(id), Some(method), Some(has_code)) = (number(event, "compileId"), method, has_code)
    else {
        return;
    };
    let tier = number(event, "compileLevel");
    let named = text(event, &["compiler"])
        .or_else(|| text(event, &["compiler", "compiler"]))
        .and_then(Compiler::named);
    reading.saw_start(id, method, date(event, clock));
    reading.compile(CompilationRecord {
        compiler: named
            .or_else(|| thread_compiler(event))
            .or(tier.map(Compiler::of_tier)),
        tier,
        is_osr: flag(event, "isOsr") == Some(true),
        outcome: Some(if has_code {
            Outcome::Compiled
        } else {
            Outcome::Failed
        }),
        microseconds: number(event, "duration")
            .map(|ticks| (seconds(ticks, clock) * 1e6).round() as u32),
        inlined_bytes: number(event, "inlinedBytes").filter(|_| has_code),
        machine_code: number(event, "codeSize").filter(|_| has_code),
        ..CompilationRecord::new(id, method)
    });
}

fn thread_compiler(event: &Accessor<'_>) -> Option<Compiler> {
    Compiler::named(text(event, &["eventThread", "javaName"])?)
}

fn seconds(ticks: i64, clock: &ChunkHeader) -> f64 {
    ticks as f64 / clock.ticks_per_second as f64
}

/// When an event began, in milliseconds since 1970.
fn date(event: &Accessor<'_>, clock: &ChunkHeader) -> Option<i64> {
    let ticks = number::<i64>(event, "startTime")?.checked_sub(clock.start_ticks)?;
    Some((clock.start_time_nanos as f64 / 1e6 + seconds(ticks, clock) * 1e3) as i64)
}
