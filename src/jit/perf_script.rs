//! `perf script`, with or without call chains.
//!
//! ```text
//! java 16446/16448 [001] 1798899455.809892:  1003009 cpu-clock:  7f0ef0ecb9e7 [unknown] (/tmp/perf-16446.map)
//! ```

use super::text::hexadecimal;
use super::{Log, NativeSample, perf_map};

#[derive(Default)]
pub(super) struct Reader {
    /// A sample whose top frame is on the next line.
    pending: Option<NativeSample>,
}

impl Reader {
    pub fn read_line(&mut self, log: &mut Log, line: &str) -> Option<()> {
        let pending = self.pending.take();
        match header(line) {
            Some((sample, "")) => {
                // A sample with an empty call chain is followed by a blank line.
                self.pending = Some(sample);
                None
            }
            Some((sample, rest)) => frame(log, sample, rest),
            None if line.trim().is_empty() && log.file.samples > 0 => {
                pending.map(|sample| log.add_native_sample(sample))
            }
            None => frame(log, pending?, line),
        }
    }
}

/// The sample, and what follows the period and the event.
fn header(line: &str) -> Option<(NativeSample, &str)> {
    let (before, time, rest) = memchr::memchr_iter(b':', line.as_bytes()).find_map(|colon| {
        let (before, time) = line[..colon].rsplit_once(' ')?;
        let (seconds, fraction) = time.split_once('.')?;
        let nanoseconds =
            fraction.parse::<u64>().ok()?.checked_mul(10u64.pow(9u32.checked_sub(fraction.len().try_into().ok()?)?))?;
        Some((
            before,
            seconds.parse::<u64>().ok()?.checked_mul(1_000_000_000)?.checked_add(nanoseconds)?,
            &line[colon + 1..],
        ))
    })?;
    // A single number may be a thread's.
    let ids = before.split_whitespace().rfind(|word| !word.starts_with('['))?;
    let process = ids.split_once('/').and_then(|(process, _)| process.parse().ok());

    let word = |text| -> (&str, &str) {
        str::trim(text).split_once(' ').map_or((str::trim(text), ""), |(word, rest)| (word, rest.trim()))
    };
    let (first, after_first) = word(rest);
    let second = word(after_first).0;
    // An address can look like a period, but a symbol comes after it.
    let period = first
        .parse()
        .ok()
        .filter(|_| second.is_empty() || second.ends_with(':') || (hexadecimal(second).is_some() && second.len() > 5));
    let rest = if period.is_some() { after_first } else { rest.trim() };
    let rest = if word(rest).0.ends_with(':') { word(rest).1 } else { rest };
    Some((
        NativeSample {
            file: 0,
            process,
            time,
            weight: period.unwrap_or(1),
            address: 0,
            is_native: false,
            method: None,
        },
        rest,
    ))
}

/// `address symbol (file)`
fn frame(log: &mut Log, sample: NativeSample, text: &str) -> Option<()> {
    let (address, rest) = text.trim().split_once(' ')?;
    let (symbol, file) = rest.trim_end_matches(" (deleted))").trim_end_matches(')').rsplit_once(" (")?;
    let mapped_process = file.rsplit('/').next().and_then(perf_map::process_in_name);
    let is_generated =
        mapped_process.is_some() || ["[unknown]", "//anon", "[JIT]"].iter().any(|name| file.starts_with(name));
    let symbol = symbol
        .rsplit_once("+0x")
        .map_or(symbol, |(name, offset)| if hexadecimal(offset).is_some() { name } else { symbol });
    let address = hexadecimal(address)?;
    let method = (is_generated && symbol != "[unknown]").then(|| perf_map::method(&mut log.methods, symbol));
    // Without the right to read kernel symbols, perf knows only that the address is in the upper half.
    let is_native = !is_generated || address >> 63 == 1;
    log.add_native_sample(NativeSample {
        process: sample.process.or(mapped_process),
        address,
        is_native,
        method,
        ..sample
    });
    Some(())
}
