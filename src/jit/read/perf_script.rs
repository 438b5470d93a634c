//! `perf script`, with or without call chains, and with any choice of fields that includes `ip`.
//!
//! ```text
//! java 16446/16448 [001] 1798899455.809892:  1003009 cpu-clock:  7f0ef0ecb9e7 [unknown] (/tmp/perf-16446.map)
//! ```
//!
//! The fields always come in this order, and only some show by their shape what they are. A time and an event end
//! in a colon, and the address is the last long number before the symbol. With call chains the frames have lines
//! of their own, so a line is understood only when the next one has been seen.

use std::collections::BTreeMap;

use super::numbers::hexadecimal;
use super::{perf_map, symbol};
use crate::jit::file::FileKind;
use crate::jit::methods::Methods;
use crate::jit::reading::Reading;
use crate::jit::samples::{NATIVE, NativeSample, pseudo_method};

/// A shorter number with nothing before it to say otherwise is a thread's id.
const SHORTEST_ADDRESS: usize = 6;
/// No id and no period is this long.
const UNMISTAKABLE_ADDRESS: usize = 12;

/// The events that measure CPU time, the best first.
const CPU_EVENTS: [&str; 4] = ["cpu-clock", "task-clock", "cycles", "instructions"];

/// Whether many of the first lines are samples or frames.
pub(super) fn recognises(head: &str) -> bool {
    let lines = || {
        head.lines()
            .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
    };
    let has_log_lines = head.contains(" bytes)");
    !has_log_lines && 4 * lines().filter(|line| is_telling(line)).count() > lines().count()
}

/// Whether a line can hardly be anything but a sample or a frame.
fn is_telling(line: &str) -> bool {
    let parsed = Line::parse(line);
    let is_in_chain = line.starts_with('\t');
    let frame = if is_in_chain {
        Frame::parse(line)
    } else {
        parsed.frame
    };
    let Some(frame) = frame else {
        return false;
    };
    let is_placed = parsed.time.is_some() || is_in_chain;
    frame.address_length >= UNMISTAKABLE_ADDRESS || (is_placed && frame.file.is_some())
}

#[derive(Default)]
pub(super) struct Reader {
    /// The latest line that was no frame of a chain.
    held: String,
    is_in_chain: bool,
    by_event: BTreeMap<String, Vec<NativeSample>>,
}

impl Reader {
    pub(super) fn read_line(&mut self, methods: &mut Methods, line: &str) {
        if line.starts_with('#') {
            return;
        }
        let is_blank = line.trim().is_empty();
        if self.is_in_chain && !is_blank && Line::parse(line).time.is_none() {
            return;
        }
        self.is_in_chain = false;
        let held = std::mem::take(&mut self.held);
        let header = Line::parse(&held);
        // Pasting may have turned the tab in front of a frame into spaces.
        let awaits_frame =
            header.frame.is_none() && (header.time.is_some() || header.event.is_some());
        let top = if line.starts_with('\t') || awaits_frame {
            Frame::parse(line)
        } else {
            None
        };
        if top.is_some() && Line::parse(line).time.is_none() {
            self.add(methods, &header, top);
            self.is_in_chain = true;
            return;
        }
        if header.frame.is_some() || (awaits_frame && is_blank) {
            self.add(methods, &header, header.frame);
        }
        self.held = held;
        line.clone_into(&mut self.held);
    }

    fn add(&mut self, methods: &mut Methods, line: &Line<'_>, frame: Option<Frame<'_>>) {
        let mut sample = NativeSample {
            process: line.process,
            time: line.time.unwrap_or(0),
            weight: line.period.unwrap_or(1),
            ..NativeSample::default()
        };
        if let Some(frame) = frame {
            frame.describe(methods, &mut sample);
        }
        let event = line.event.unwrap_or_default();
        match self.by_event.get_mut(event) {
            Some(samples) => samples.push(sample),
            None => {
                self.by_event.insert(event.to_owned(), vec![sample]);
            }
        }
    }

    /// Keeps the samples of the event that measures CPU time best. Those of different events cannot be added.
    pub(super) fn finish(mut self, reading: &mut Reading) {
        self.read_line(&mut reading.methods, "");
        reading.part.kind = FileKind::Profile;
        let rank = |event: &str| {
            CPU_EVENTS
                .iter()
                .position(|name| event.contains(name))
                .unwrap_or(CPU_EVENTS.len())
        };
        let best = self.by_event.keys().map(|event| rank(event)).min();
        for (event, samples) in self.by_event {
            // A processor with two kinds of core has an event of the same name for each.
            if Some(rank(&event)) == best {
                for sample in samples {
                    reading.add_native_sample(sample);
                }
            }
        }
    }
}

#[derive(Default)]
struct Line<'a> {
    process: Option<u32>,
    /// Nanoseconds.
    time: Option<u64>,
    period: Option<u64>,
    event: Option<&'a str>,
    frame: Option<Frame<'a>>,
}

impl<'a> Line<'a> {
    fn parse(text: &'a str) -> Self {
        let mut line = Self::default();
        // The latest two numbers of the current run, each as the text from there on.
        let mut earlier: Option<&str> = None;
        let mut latest: Option<&str> = None;
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (word, after) = first_word(rest);
            let is_past_ids = line.time.is_some() || line.event.is_some();
            if let Some(time) = nanoseconds(word) {
                line.time = Some(time);
                (earlier, latest) = (None, None);
            } else if word.ends_with(':')
                && line.event.is_none()
                && word.starts_with(char::is_alphabetic)
            {
                line.event = Some(word);
                line.period = latest.and_then(leading_period);
                (earlier, latest) = (None, None);
            } else if !is_past_ids && let Some(process) = process_of_ids(word) {
                line.process = Some(process);
            } else if is_address(word, is_past_ids) {
                (earlier, latest) = (latest, Some(rest));
                if word.len() >= UNMISTAKABLE_ADDRESS {
                    break;
                }
            } else if latest.is_some() && !is_processor(word) {
                break;
            }
            rest = after;
        }
        // After a time, one short decimal number and no symbol is the period of a sample with a call chain.
        if earlier.is_none()
            && line.event.is_none()
            && let Some(number) = latest
            && number.len() < UNMISTAKABLE_ADDRESS
            && let Ok(period) = number.parse()
        {
            if line.time.is_some() {
                line.period = Some(period);
            }
            return line;
        }
        if line.time.is_some() && line.period.is_none() {
            line.period = earlier.and_then(leading_period);
        }
        line.frame = latest.and_then(Frame::parse);
        line
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn leading_period(text: &str) -> Option<u64> {
    let (word, _) = first_word(text);
    word.parse().ok()
}

/// A short word that starts with a letter, such as `add`, is a symbol or a thread's name.
fn is_address(word: &str, is_past_ids: bool) -> bool {
    let is_long_enough =
        word.len() >= SHORTEST_ADDRESS || (is_past_ids && word.starts_with(char::is_numeric));
    is_long_enough && word.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// As in `[001]`.
fn is_processor(word: &str) -> bool {
    word.strip_prefix('[')
        .and_then(|word| word.strip_suffix(']'))
        .is_some_and(|number| number.parse::<i32>().is_ok())
}

/// From `16446/16448`. A single number may be a thread's.
fn process_of_ids(word: &str) -> Option<u32> {
    let (process, thread) = word.split_once('/')?;
    thread.parse::<u32>().ok().and(process.parse().ok())
}

/// From `1798899455.809892:`.
fn nanoseconds(word: &str) -> Option<u64> {
    let (seconds, fraction) = word.strip_suffix(':')?.split_once('.')?;
    let missing_digits = 9u32.checked_sub(fraction.len().try_into().ok()?)?;
    let fraction = fraction
        .parse::<u64>()
        .ok()?
        .checked_mul(10u64.pow(missing_digits))?;
    seconds
        .parse::<u64>()
        .ok()?
        .checked_mul(1_000_000_000)?
        .checked_add(fraction)
}

/// `address symbol (file)`, of which only the address has to be there.
#[derive(Clone, Copy)]
struct Frame<'a> {
    address: u64,
    address_length: usize,
    symbol: Option<&'a str>,
    file: Option<&'a str>,
}

impl<'a> Frame<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (address, rest) = first_word(text.trim());
        let (symbol, file) = split_file(rest);
        let symbol = match symbol.rsplit_once("+0x") {
            Some((name, offset)) if hexadecimal(offset).is_some() => name,
            _ => symbol,
        };
        Some(Self {
            address: hexadecimal(address)?,
            address_length: address.len(),
            symbol: Some(symbol).filter(|symbol| !["", "[unknown]"].contains(symbol)),
            file,
        })
    }

    fn describe(&self, methods: &mut Methods, sample: &mut NativeSample) {
        sample.address = self.address;
        // Without the right to read kernel symbols, perf knows only that the address is in the upper half.
        if self.address >> 63 == 1 {
            sample.is_native = true;
            return;
        }
        let Some(file) = self.file else {
            // The address may still lie in known code, which then counts.
            sample.method = self.symbol.map(|symbol| {
                symbol::certain_method(methods, symbol)
                    .unwrap_or_else(|| pseudo_method(methods, NATIVE))
            });
            return;
        };
        let name = file.rsplit('/').next().unwrap_or(file);
        let mapped = perf_map::process_in_name(name);
        let injected = process_of_injected(name);
        let is_anonymous = ["[unknown]", "//anon", "[JIT]"]
            .iter()
            .any(|start| file.starts_with(start));
        sample.process = sample.process.or(mapped).or(injected);
        sample.is_native = mapped.is_none() && injected.is_none() && !is_anonymous;
        if !sample.is_native {
            sample.method = self
                .symbol
                .map(|symbol| symbol::generated_code(methods, symbol));
            sample.is_named_exactly = injected.is_some() && sample.method.is_some();
        }
    }
}

/// The parameters of a symbol are in parentheses too, but have no space before them.
fn split_file(text: &str) -> (&str, Option<&str>) {
    let Some(inside) = text.strip_suffix(" (deleted))").or(text.strip_suffix(')')) else {
        return (text, None);
    };
    match inside.rsplit_once('(') {
        Some((symbol, file))
            if (symbol.is_empty() || symbol.ends_with(' ')) && !file.contains(')') =>
        {
            (symbol.trim_end(), Some(file))
        }
        _ => (text, None),
    }
}

/// From `jitted-1234-56.so`, which `perf inject --jit` makes for each compilation.
fn process_of_injected(name: &str) -> Option<u32> {
    let (process, _) = name.strip_prefix("jitted-")?.split_once('-')?;
    process.parse().ok()
}
