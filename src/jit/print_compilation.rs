//! `-XX:+PrintCompilation`, `-XX:+PrintInlining` and `-Xlog:jit+...`.
//!
//! ```text
//!   98   64 %s!bn 4       demo.Workload::osrLoop @ 4 (29 bytes)   made not entrant
//!            s               @ 30   demo.Workload$Counter::add (12 bytes)   inline (hot)
//! ```
//!
//! Program output fuses with records, and records tear and share lines. So each is found by its
//! `::` and read outwards from there, and timestamps are ignored.

use super::model::{Decision, Site};
use super::{Compilation, Compiler, Log, Outcome, reasons};

#[derive(Default)]
pub(super) struct Reader {
    /// The calls that C2 inlined on the way to the current line, outermost first. Entries past
    /// `depth` are spare, and keep their buffers.
    tree: Vec<Inlined>,
    depth: usize,
    has_records: bool,
    /// The column and the offset of the latest call.
    last_site: Option<(usize, i32)>,
}

#[derive(Default)]
struct Inlined {
    column: usize,
    class: String,
    name: String,
    size: Option<u32>,
}

/// A method with the text around it.
struct Record<'a> {
    before: &'a str,
    class: &'a str,
    name: &'a str,
    size: Option<u32>,
    is_native: bool,
    after: &'a str,
}

fn find_separator(text: &str) -> Option<usize> {
    memchr::memchr_iter(b':', text.as_bytes()).find(|&at| text.as_bytes().get(at + 1) == Some(&b':'))
}

impl<'a> Record<'a> {
    /// The first record in `text`, or the text after a `::` that starts none.
    fn next(text: &'a str) -> Option<Result<Self, &'a str>> {
        let separator = find_separator(text)?;
        let (start, rest) = (&text[..separator], &text[separator + 2..]);
        let (before, class) = start.split_at(memchr::memrchr(b' ', start.as_bytes()).map_or(0, |space| space + 1));
        let own = &rest[..find_separator(rest).unwrap_or(rest.len())];
        // A name may hold spaces and parentheses, so look for what a size looks like.
        let found = memchr::memchr_iter(b'(', own.as_bytes()).find_map(|open| {
            let (name, inside) = (own[..open].strip_suffix(' ')?, &rest[open + 1..]);
            let (digits, unit) = inside.split_at(inside.bytes().take_while(u8::is_ascii_digit).count());
            let (after, is_native) = match digits {
                "" => unit
                    .strip_prefix("native)")
                    .map(|after| (after, true))
                    .or(unit.strip_prefix("not loaded)").map(|after| (after, false)))?,
                _ => (unit.strip_prefix(" bytes)")?, false),
            };
            Some(Self { before, class, name, size: digits.parse().ok(), is_native, after })
        });
        Some(found.ok_or(rest))
    }
}

impl Reader {
    /// Whether the line had a record.
    pub fn read_line(&mut self, log: &mut Log, line: &str) -> bool {
        let (mut rest, mut has_record, mut is_torn) = (line, false, false);
        while let Some(next) = Record::next(rest) {
            (rest, is_torn) = match next {
                Ok(record) => {
                    let is_read = self.decision(log, &record).or_else(|| self.compilation(log, &record)).is_some();
                    has_record |= is_read;
                    (record.after, !is_read)
                }
                Err(after) => (after, true),
            };
        }
        if self.has_records && (is_torn || !has_record) {
            count_torn_reason(log, rest);
        }
        self.has_records |= has_record;
        has_record
    }

    fn decision(&mut self, log: &mut Log, record: &Record<'_>) -> Option<()> {
        let decision = reason(record.after, record.size.is_some());
        // JDK 25 puts the second receiver of a call on the first one's line.
        let is_second = record.before.trim_ascii_end().ends_with("callee changed to")
            && !record.after.trim_ascii_start().starts_with('\\');
        let (column, offset) = if is_second { self.last_site? } else { site(record.before)? };
        self.last_site = Some((column, offset));
        self.depth = self.tree[..self.depth].partition_point(|outer| outer.column < column);
        let caller = self.tree[..self.depth].last().filter(|outer| outer.column + 2 == column);

        let Record { class, name, size, .. } = *record;
        log.decide(decision, |methods| {
            // C1's lines come one at a time, mixed with those of other threads. C2 prints its whole tree at once.
            let caller = caller.filter(|_| decision.compiler == Some(Compiler::C2));
            let caller = caller.map(|caller| methods.id(&caller.class, &caller.name, None, caller.size));
            Some(Site {
                callee: methods.id(class, name, None, size),
                caller,
                offset: offset.try_into().ok(),
                calls: None,
            })
        });
        log.saw_callee(size, |methods| {
            Some((methods.id(class, name, None, size), reasons::proves_call(decision.text)))
        });

        if decision.inlined == Some(true) && decision.compiler != Some(Compiler::C1) {
            self.tree.resize_with(self.tree.len().max(self.depth + 1), Inlined::default);
            let entry = &mut self.tree[self.depth];
            (entry.column, entry.size) = (column, size);
            class.clone_into(&mut entry.class);
            name.clone_into(&mut entry.name);
            self.depth += 1;
        }
        Some(())
    }

    fn compilation(&mut self, log: &mut Log, record: &Record<'_>) -> Option<()> {
        /// The tier is followed by 7 spaces. Without tiers, the id is followed by 13.
        const TIER_GAP: usize = 9;
        let head = record.before.trim_ascii_end();
        let mut words = head.rsplit([' ', ']']).filter(|word| !word.is_empty()).peekable();
        let tier = words.next_if(|word| {
            matches!(word.as_bytes(), [b'0'..=b'4' | b'-']) && record.before.len() - head.len() < TIER_GAP
        });
        let id = words.find(|word| !word.bytes().all(|flag| b"%s!bn".contains(&flag)))?.parse().ok()?;

        let osr = record.name.rsplit_once(" @ ").and_then(|(name, offset)| Some((name, offset.parse::<i32>().ok()?)));
        let name = osr.map_or(record.name, |(name, _)| name);
        // The JVM's method handle helpers have their shape behind their name.
        let name = if record.is_native { name.split('(').next().unwrap_or(name) } else { name };
        let (tier, note) = (tier.and_then(|tier| tier.parse().ok()), record.after.trim_ascii_start());
        let outcome = match note {
            _ if note.starts_with("made ") => Outcome::NotEntrant,
            _ if note.starts_with("COMPILE SKIPPED") => Outcome::Failed,
            _ => Outcome::Live,
        };
        let method = log.methods.id(record.class, name, None, record.size);
        log.compile(Compilation {
            compiler: Some(if record.is_native {
                Compiler::Native
            } else {
                tier.map_or(Compiler::C2, Compiler::of_tier)
            }),
            tier,
            is_osr: osr.is_some(),
            osr_offset: osr.and_then(|(_, offset)| offset.try_into().ok()),
            outcome: Some(outcome),
            ..Compilation::new(id, method)
        });
        Some(())
    }
}

/// The column of the `@` in front of a callee, and the offset of the call.
fn site(before: &str) -> Option<(usize, i32)> {
    let (indent, offset) = before.trim_ascii_end().rsplit_once(' ')?;
    let (indent, offset) = (indent.strip_suffix('@')?, offset.parse().ok()?);
    // -Xlog's decorators vary in width, so the depth counts from their end.
    Some((indent.len() - memchr::memrchr(b']', indent.as_bytes()).unwrap_or(0), offset))
}

/// The reason behind a callee's size.
fn reason(after: &str, is_loaded: bool) -> Decision<'_> {
    let text = after.strip_prefix("  ").unwrap_or_default().trim_ascii_start();
    let (text, inlined) = text.strip_prefix("failed to inline: ").map_or((text, None), |text| (text, Some(false)));
    match reasons::known(text) {
        Some(known) => Decision { inlined: inlined.or(known.inlined), ..known },
        None if text.starts_with(|first: char| first.is_ascii_alphabetic()) && !text.starts_with("s ") => {
            Decision { compiler: None, text: text.split("  ").next().unwrap_or(text), inlined }
        }
        None => Decision { compiler: Some(Compiler::C1), text: reasons::UNSTATED, inlined: Some(is_loaded) },
    }
}

/// A refusal that was torn from its method still counts among the reasons.
fn count_torn_reason(log: &mut Log, text: &str) {
    let Some((_, last)) = text.rsplit_once("   ") else { return };
    let last = last.trim_start_matches("failed to inline: ");
    if let Some(decision) = reasons::known(last).filter(|known| known.text == last && known.text != reasons::UNSTATED) {
        log.decide(decision, |_| None);
    }
}
