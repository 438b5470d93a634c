//! `jcmd Compiler.codecache` and `-XX:+PrintCodeCache`.
//!
//! ```text
//! CodeHeap 'profiled nmethods': size=120032Kb used=44Kb max_used=44Kb free=119987Kb
//!  bounds [0x00007fc23d400000, 0x00007fc23d670000, 0x00007fc244938000]
//! ```

use super::text::hexadecimal;
use super::{Heap, Log};

pub(super) fn read_line(log: &mut Log, line: &str) -> Option<()> {
    let file = log.files.len() as u32;
    if let Some(bounds) = line.trim().strip_prefix("bounds [") {
        let mut bounds = bounds.trim_end_matches(']').split(',').map(hexadecimal);
        log.heaps.last_mut().filter(|heap| heap.file == file)?.addresses = bounds.next()??..bounds.next_back()??;
        return Some(());
    }
    let (title, figures) = line.split_once(": size=")?;
    let name = match title.split_once("CodeHeap '") {
        Some((_, name)) => name.strip_suffix('\'')?,
        // After heaps it is their total. Alone, it is a cache without segments.
        None if title.ends_with("CodeCache") && log.heaps.last().is_none_or(|heap| heap.file != file) => "code cache",
        None => return None,
    };
    let mut numbers = figures.split("Kb").map(|figure| figure.rsplit('=').next()?.parse().ok());
    let (size, used, max_used, free) = (numbers.next()??, numbers.next()??, numbers.next()??, numbers.next()??);
    log.heaps.push(Heap { file, name: name.to_owned(), size, used, max_used, free, addresses: 0..0 });
    Some(())
}
