//! Graal's `PrintCompilation` lines, old and current.
//!
//! ```text
//! HotSpotCompilation-221  Ldemo/Workload;  mix  (I)I  |  1ms  650B  380B  407kB
//! HotSpotOSRCompilation-409  Ldemo/Workload;  mix  (I)I  (OSR@8) | 155688us 78B bytecodes 1032B codesize start=0x7f61
//! ```

use std::num::NonZeroU64;

use super::numbers::hexadecimal;
use crate::jit::compilation::{Compiler, Outcome};
use crate::jit::reading::Reading;
use crate::jit::records::CompilationRecord;

pub(super) fn read_line(reading: &mut Reading, line: &str) -> Option<()> {
    let (title, figures) = line.rsplit_once('|')?;
    let title = Title::parse(title)?;
    let figures = Figures::parse(figures)?;
    let method = reading
        .methods
        .id(title.class, title.name, Some(title.descriptor), None);
    let outcome = if figures.machine_code < 0 {
        Outcome::Failed
    } else {
        Outcome::Compiled
    };
    reading.saw_start(title.id, method, None);
    reading.compile(CompilationRecord {
        compiler: Some(Compiler::Graal),
        tier: if title.is_stub { None } else { Some(4) },
        is_osr: title.osr_offset.is_some(),
        osr_offset: title.osr_offset,
        outcome: Some(outcome),
        microseconds: figures.microseconds.try_into().ok(),
        graal_bytecodes: figures.bytecodes.try_into().ok(),
        machine_code: figures.machine_code.try_into().ok(),
        allocated_kilobytes: figures.allocated_kilobytes,
        address: figures.address,
        ..CompilationRecord::new(title.id, method)
    });
    Some(())
}

/// What stands before the bar.
struct Title<'a> {
    id: u32,
    is_stub: bool,
    class: &'a str,
    name: &'a str,
    descriptor: &'a str,
    osr_offset: Option<u16>,
}

impl<'a> Title<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (kind, rest) = text.split_once("Compilation-")?;
        let (id, rest) = rest.split_once(' ')?;
        let (method, osr_offset) = match rest.rsplit_once("(OSR@") {
            Some((method, offset)) => (method, offset.trim_end_matches([')', ' ']).parse().ok()),
            None => (rest, None),
        };
        let (class, rest) = method.trim().split_once(' ')?;
        let (name, descriptor) = rest.trim().rsplit_once(' ')?;
        let bare_class = class
            .strip_prefix('L')
            .and_then(|class| class.strip_suffix(';'));
        Some(Self {
            id: id.parse().ok()?,
            is_stub: kind.ends_with("Stub"),
            class: bare_class.unwrap_or(class),
            name: name.trim(),
            descriptor,
            osr_offset,
        })
    }
}

/// What stands behind the bar. Versions differ in their words, so figures are known by their units.
struct Figures {
    microseconds: i64,
    bytecodes: i64,
    /// Negative if the compilation failed.
    machine_code: i64,
    allocated_kilobytes: Option<u32>,
    address: Option<NonZeroU64>,
}

impl Figures {
    fn parse(text: &str) -> Option<Self> {
        let microseconds = match with_unit(text, "us").next() {
            Some(microseconds) => microseconds,
            None => with_unit(text, "ms").next()?.checked_mul(1000)?,
        };
        let mut sizes = with_unit(text, "B");
        let allocated = with_unit(text, "kB").next();
        let mut starts = text
            .split_whitespace()
            .filter_map(|word| word.strip_prefix("start="));
        Some(Self {
            microseconds,
            bytecodes: sizes.next()?,
            machine_code: sizes.next()?,
            allocated_kilobytes: allocated.and_then(|kilobytes| kilobytes.try_into().ok()),
            address: starts.find_map(|start| NonZeroU64::new(hexadecimal(start)?)),
        })
    }
}

fn with_unit(text: &str, unit: &str) -> impl Iterator<Item = i64> {
    text.split_whitespace()
        .filter_map(move |word| word.strip_suffix(unit)?.parse().ok())
}
