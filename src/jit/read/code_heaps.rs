//! `jcmd Compiler.codecache`, `-XX:+PrintCodeCache` and `-Xlog:codecache`.
//!
//! ```text
//! CodeHeap 'profiled nmethods': size=120032Kb used=44Kb max_used=44Kb free=119987Kb
//!  bounds [0x00007fc23d400000, 0x00007fc23d670000, 0x00007fc244938000]
//! ```
//!
//! A log may show the heaps after every compilation. Only the last figures of each are kept.

use super::numbers::hexadecimal;
use crate::jit::reading::Reading;
use crate::jit::records::HeapRecord;

const UNSEGMENTED: &str = "code cache";

/// No more heaps than this come between two sights of the same one.
const HEAPS_OF_A_JVM: usize = 8;

pub(super) fn read_line(reading: &mut Reading, line: &str) -> Option<()> {
    let heaps = &mut reading.part.heaps;
    let Some((title, figures)) = line.split_once(": size=") else {
        return read_bounds(heaps, line);
    };
    let name = match title.split_once("CodeHeap '") {
        Some((_, name)) => name.strip_suffix('\'')?,
        // After heaps it is their total. Alone, it is a cache without segments.
        None if title.ends_with("CodeCache")
            && heaps.last().is_none_or(|heap| heap.name == UNSEGMENTED) =>
        {
            UNSEGMENTED
        }
        None => return None,
    };
    let mut figures = figures.split("Kb");
    let mut next_figure = || figures.next()?.rsplit('=').next()?.parse().ok();
    let size = next_figure()?;
    let used = next_figure()?;
    let max_used = next_figure()?;
    let free = next_figure()?;
    remove_recent(heaps, |earlier| {
        earlier.name == name && earlier.addresses.is_empty()
    });
    heaps.push(HeapRecord {
        name: name.to_owned(),
        size,
        used,
        max_used,
        free,
        addresses: 0..0,
    });
    Some(())
}

/// Heaps at other addresses are those of another JVM that wrote to the same file.
fn read_bounds(heaps: &mut Vec<HeapRecord>, line: &str) -> Option<()> {
    let (_, bounds) = line
        .trim_ascii_end()
        .strip_suffix(']')?
        .split_once("bounds [")?;
    // Between the two stands the end of what is committed.
    let (low, _) = bounds.split_once(',')?;
    let (_, high) = bounds.rsplit_once(',')?;
    let addresses = hexadecimal(low)?..hexadecimal(high)?;
    let latest = heaps.pop()?;
    remove_recent(heaps, |earlier| {
        earlier.name == latest.name && earlier.addresses == addresses
    });
    heaps.push(HeapRecord {
        addresses,
        ..latest
    });
    Some(())
}

fn remove_recent(heaps: &mut Vec<HeapRecord>, is_outdated: impl Fn(&HeapRecord) -> bool) {
    let first = heaps.len().saturating_sub(HEAPS_OF_A_JVM);
    if let Some(position) = heaps[first..].iter().position(is_outdated) {
        heaps.remove(first + position);
    }
}
