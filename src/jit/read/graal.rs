//! Graal's `PrintCompilation` lines, old and current.
//!
//! ```text
//! HotSpotCompilation-221  Ldemo/Workload;  mix  (I)I  |  1ms  650B  380B  407kB
//! HotSpotOSRCompilation-409  Ldemo/Workload;  mix  (I)I  (OSR@8) | 155688us 78B bytecodes 1032B codesize start=0x7f61
//! ```

use super::numbers::hexadecimal;
use crate::jit::compilation::{Compilation, Compiler, Outcome};
use crate::jit::reading::Reading;

pub(super) fn read_line(reading: &mut Reading, line: &str) -> Option<()> {
    let (left, figures) = line.rsplit_once('|')?;
    let (kind, left) = left.split_once("Compilation-")?;
    let (id, left) = left.split_once(' ')?;
    let (left, osr_offset) = left
        .rsplit_once("(OSR@")
        .map_or((left, None), |(left, offset)| {
            (left, offset.trim_end_matches([')', ' ']).parse().ok())
        });
    let (class, left) = left.trim().split_once(' ')?;
    let (name, descriptor) = left.trim().rsplit_once(' ')?;
    let class = class
        .strip_prefix('L')
        .and_then(|class| class.strip_suffix(';'))
        .unwrap_or(class);

    let words = || figures.split_whitespace();
    let with_unit = |unit| {
        words().filter_map(move |word: &str| word.strip_suffix::<&str>(unit)?.parse::<i64>().ok())
    };
    let microseconds = with_unit("us")
        .next()
        .or_else(|| with_unit("ms").next()?.checked_mul(1000))?;
    let mut sizes = with_unit("B");
    let (bytecodes, code) = (sizes.next()?, sizes.next()?);
    let (id, method) = (
        id.parse().ok()?,
        reading
            .methods
            .id(class, name.trim(), Some(descriptor), None),
    );
    reading.saw_start(id, method, None);
    reading.compile(Compilation {
        compiler: Some(Compiler::Graal),
        tier: (!kind.ends_with("Stub")).then_some(4),
        is_osr: osr_offset.is_some(),
        osr_offset,
        outcome: Some(if code < 0 {
            Outcome::Failed
        } else {
            Outcome::Compiled
        }),
        microseconds: microseconds.try_into().ok(),
        graal_bytecodes: bytecodes.try_into().ok(),
        machine_code: code.try_into().ok(),
        allocated_kilobytes: with_unit("kB")
            .next()
            .and_then(|kilobytes| kilobytes.try_into().ok()),
        address: words()
            .find_map(|word| hexadecimal(word.strip_prefix("start=")?)?.try_into().ok()),
        ..Compilation::new(id, method)
    });
    Some(())
}
