//! `jcmd Compiler.perfmap`, and the maps of perf-map-agent.
//!
//! ```text
//! 0x00007fc244ec71c0 0x0000000000000270 long demo.Workload.mix(long)
//! 7fc244ec71c0 270 Ldemo/Workload;::mix
//! ```

use std::ops::Range;

use super::numbers::hexadecimal;
use super::symbol;
use crate::jit::file::FileKind;
use crate::jit::reading::Reading;
use crate::jit::samples::CodeRange;

const SHORTEST_ADDRESS: usize = 8;

/// Whether most of the first lines are those of a map.
pub(super) fn recognises(head: &str) -> bool {
    let lines = || head.lines().filter(|line| !line.trim().is_empty());
    2 * lines().filter_map(parse).count() > lines().count()
}

pub(super) fn start(reading: &mut Reading) {
    reading.part.process = process_in_name(reading.file.name().trim_end_matches(".gz"));
    reading.part.kind = FileKind::PerfMap;
}

pub(super) fn read_line(reading: &mut Reading, line: &str) {
    if let Some((addresses, name)) = parse(line) {
        let method = symbol::generated_code(&mut reading.methods, name);
        reading.add_code(CodeRange {
            addresses,
            method,
            installed: None,
        });
    }
}

fn parse(line: &str) -> Option<(Range<u64>, &str)> {
    let (start, rest) = line.split_once(' ')?;
    let (size, name) = rest.split_once(' ')?;
    // A log's lines start with decimal numbers, and a profile may have a period before an address.
    let is_decimal = start.len() < 12 && start.bytes().all(|digit| digit.is_ascii_digit());
    if start.len() < SHORTEST_ADDRESS || is_decimal {
        return None;
    }
    let start = hexadecimal(start)?;
    Some((start..start.checked_add(hexadecimal(size)?)?, name.trim()))
}

/// From `perf-1234.map`.
pub(super) fn process_in_name(name: &str) -> Option<u32> {
    name.strip_prefix("perf-")?
        .strip_suffix(".map")?
        .parse()
        .ok()
}
