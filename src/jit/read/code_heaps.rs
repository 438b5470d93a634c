//! `jcmd Compiler.codecache`, `-XX:+PrintCodeCache` and `-Xlog:codecache`.
//!
//! ```text
//! CodeHeap 'profiled nmethods': size=120032Kb used=44Kb max_used=44Kb free=119987Kb
//!  bounds [0x00007fc23d400000, 0x00007fc23d670000, 0x00007fc244938000]
//! ```
//!
//! A log may show the heaps after every compilation. Only the last figures of each are kept.

use super::numbers::hexadecimal;
use crate::jit::file::Heap;
use crate::jit::reading::Reading;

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
    let mut numbers = figures
        .split("Kb")
        .map(|figure| figure.rsplit('=').next()?.parse().ok());
    let (size, used, max_used, free) = (
        numbers.next()??,
        numbers.next()??,
        numbers.next()??,
        numbers.next()??,
    );
    remove_recent(heaps, |earlier| {
        earlier.name == name && earlier.addresses.is_empty()
    });
    heaps.push(Heap {
        jvm: 0,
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
fn read_bounds(heaps: &mut Vec<Heap>, line: &str) -> Option<()> {
    let bounds = line
        .trim_ascii_end()
        .strip_suffix(']')?
        .split_once("bounds [")?
        .1;
    let mut bounds = bounds.split(',').map(hexadecimal);
    let addresses = bounds.next()??..bounds.next_back()??;
    let latest = heaps.pop()?;
    remove_recent(heaps, |earlier| {
        earlier.name == latest.name && earlier.addresses == addresses
    });
    heaps.push(Heap {
        addresses,
        ..latest
    });
    Some(())
}

fn remove_recent(heaps: &mut Vec<Heap>, is_outdated: impl Fn(&Heap) -> bool) {
    let first = heaps.len().saturating_sub(HEAPS_OF_A_JVM);
    if let Some(position) = heaps[first..].iter().position(is_outdated) {
        heaps.remove(first + position);
    }
}
