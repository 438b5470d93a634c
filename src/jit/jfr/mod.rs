//! JFR recordings: inlining, compilation and execution-sample events.

mod screen;

use std::io::{Cursor, Read};

use jfrs::reader::JfrReader;
use jfrs::reader::event::Accessor;
use jfrs::reader::value_descriptor::{Primitive, ValueDescriptor};

use super::methods::Methods;
use super::model::{Decision, Site};
use super::{Compilation, Compiler, Error, FileKind, Log, MethodId, Outcome, reasons};

pub(super) const MAGIC: &[u8] = b"FLR\0";

/// The JVM starts a new chunk every 12 MB or so.
const CHUNK_BYTES: u64 = 1 << 30;

/// A recording is a series of chunks, each complete in itself.
pub(super) fn read(log: &mut Log, mut source: impl Read) -> Result<(), Error> {
    log.file.kind = FileKind::Recording;
    let (mut chunk, mut position) = (Vec::new(), 0);
    loop {
        chunk.clear();
        if source.by_ref().take(16).read_to_end(&mut chunk)? == 0 {
            return Ok(());
        }
        let fault = |cause: &str| Error::At(position, cause.to_owned());
        let size = chunk.get(8..).and_then(|size| size.try_into().ok()).map_or(0, u64::from_be_bytes);
        if size > CHUNK_BYTES {
            return Err(fault("a chunk of the recording is larger than the limit of 1 GiB"));
        }
        source.by_ref().take(size.saturating_sub(16)).read_to_end(&mut chunk)?;
        if chunk.len() as u64 != size {
            return Err(fault("the recording is cut off"));
        }
        screen::screen(&mut chunk)
            .and_then(|()| read_chunk(log, &chunk))
            .ok_or_else(|| fault("this chunk of the recording is damaged"))?;
        position += size;
    }
}

fn read_chunk(log: &mut Log, bytes: &[u8]) -> Option<()> {
    let (mut reader, chunk) = JfrReader::new(Cursor::new(bytes)).chunks().next()?.ok()?;
    for event in reader.events(&chunk) {
        let event = event.ok()?;
        // An event whose method the JVM had unloaded has nothing to say.
        match event.class.name() {
            "jdk.ExecutionSample" => sample(log, &event.value()),
            "jdk.CompilerInlining" => decision(log, &event.value()),
            "jdk.Compilation" => compilation(log, &event.value(), chunk.header.ticks_per_second),
            _ => None,
        };
    }
    Some(())
}

fn field<'a>(value: &Accessor<'a>, path: &[&str]) -> Option<Accessor<'a>> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(value.get_field(first)?, |value, name| value.get_field(name))?.resolve()
}

fn text<'a>(value: &Accessor<'a>, path: &[&str]) -> Option<&'a str> {
    field(value, path)?.value.try_into().ok()
}

fn flag(value: &Accessor<'_>, name: &str) -> Option<bool> {
    value.get_field(name)?.value.try_into().ok()
}

/// Widths differ between JDKs.
fn number<T: TryFrom<i64>>(value: &Accessor<'_>, name: &str) -> Option<T> {
    let ValueDescriptor::Primitive(primitive) = value.get_field(name)?.value else { return None };
    let wide = match *primitive {
        Primitive::Long(number) => number,
        Primitive::Integer(number) => number.into(),
        Primitive::Short(number) => number.into(),
        Primitive::Character(number) => u32::from(number).into(),
        _ => return None,
    };
    wide.try_into().ok()
}

fn method(methods: &mut Methods, owner: &Accessor<'_>, name: &str) -> Option<MethodId> {
    let method = owner.get_field(name)?;
    let (class, name) = (text(&method, &["type", "name", "string"])?, text(&method, &["name", "string"])?);
    Some(methods.id(class, name, text(&method, &["descriptor", "string"]), None))
}

fn sample(log: &mut Log, event: &Accessor<'_>) -> Option<()> {
    let top = field(event, &["stackTrace", "frames"])?.as_iter()?.next()?;
    let is_interpreted = text(&top, &["type", "description"]) == Some("Interpreted");
    method(&mut log.methods, &top, "method").map(|method| log.sample(method, is_interpreted))
}

fn thread_compiler(event: &Accessor<'_>) -> Option<Compiler> {
    Compiler::named(text(event, &["eventThread", "javaName"])?)
}

fn decision(log: &mut Log, event: &Accessor<'_>) -> Option<()> {
    let reason = text(event, &["message"]).unwrap_or(reasons::UNSTATED);
    let compiler = thread_compiler(event).or_else(|| reasons::known(reason)?.compiler);
    log.decide(Decision { compiler, text: reason, inlined: flag(event, "succeeded") }, |methods| {
        let [class, name, descriptor] = ["type", "name", "descriptor"].map(|part| text(event, &["callee", part]));
        let callee = methods.id(class?, name?, descriptor, None);
        Some(Site { callee, caller: method(methods, event, "caller"), offset: number(event, "bci"), calls: None })
    });
    Some(())
}

fn compilation(log: &mut Log, event: &Accessor<'_>, ticks_per_second: i64) -> Option<()> {
    let (id, method) = (number(event, "compileId")?, method(&mut log.methods, event, "method")?);
    let (tier, has_code) =
        (number(event, "compileLevel"), flag(event, "succeded").or_else(|| flag(event, "succeeded"))?);
    let compiler =
        text(event, &["compiler"]).or_else(|| text(event, &["compiler", "compiler"])).and_then(Compiler::named);
    log.compile(Compilation {
        compiler: compiler.or_else(|| thread_compiler(event)).or(tier.map(Compiler::of_tier)),
        tier,
        is_osr: flag(event, "isOsr") == Some(true),
        outcome: Some(if has_code { Outcome::Compiled } else { Outcome::Failed }),
        microseconds: number::<i64>(event, "duration")
            .map(|ticks| (ticks as f64 * 1e6 / ticks_per_second as f64).round() as u32),
        inlined_bytes: number(event, "inlinedBytes").filter(|_| has_code),
        machine_code: number(event, "codeSize").filter(|_| has_code),
        ..Compilation::new(id, method)
    });
    Some(())
}
