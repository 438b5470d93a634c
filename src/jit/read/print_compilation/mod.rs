//! `-XX:+PrintCompilation`, `-XX:+PrintInlining` and `-Xlog:jit+...`.
//!
//! ```text
//!   98   64 %s!bn 4       demo.Workload::osrLoop @ 4 (29 bytes)   made not entrant
//!            s               @ 30   demo.Workload$Counter::add (12 bytes)   inline (hot)
//! ```
//!
//! Program output fuses with records, records tear and share lines, and people paste only what they care about. So
//! each record is found by its `::` and read outwards from there, and the amount of space counts only where it must.

mod header;
mod record;

use crate::jit::compilation::{Compiler, Outcome};
use crate::jit::decision::Decision;
use crate::jit::file::FileKind;
use crate::jit::methods::{MethodId, Methods};
use crate::jit::reading::{Call, Reading};
use crate::jit::reasons::{self, HOT_TOO_BIG};
use crate::jit::records::CompilationRecord;
use header::Header;
use record::{Found, Record};

/// JDK 22 and later put this before every refusal.
const REFUSED: &str = "failed to inline: ";

/// Reasons that no program prints by chance.
const TELLING_REASONS: [&str; 4] = [
    HOT_TOO_BIG,
    reasons::TOO_LARGE_FOR_C1,
    reasons::INLINE_HOT,
    "no static binding",
];

/// The JVM indents every call further than this. With less, the indents were lost and show no tree.
const LEAST_INDENT: usize = 8;

#[derive(Default)]
pub(super) struct Reader {
    /// The calls that C2 inlined on the way to the current line, outermost first. Entries past
    /// `depth` are spare, and keep their buffers.
    tree: Vec<Inlined>,
    depth: usize,
    has_records: bool,
    marks_refusals: bool,
    latest_place: Place,
}

#[derive(Default)]
struct Inlined {
    column: usize,
    class: String,
    name: String,
    size: Option<u32>,
}

/// The `@ 30` in front of a callee.
#[derive(Clone, Copy, Default)]
struct Place {
    column: usize,
    offset: Option<u16>,
}

struct PrintedCall<'a> {
    record: &'a Record<'a>,
    caller: Option<&'a Inlined>,
    offset: Option<u16>,
}

impl Call for PrintedCall<'_> {
    fn size(&self) -> Option<u32> {
        self.record.size
    }

    fn callee(&self, methods: &mut Methods) -> Option<MethodId> {
        Some(methods.id(self.record.class, self.record.name, None, self.record.size))
    }

    fn caller(&self, methods: &mut Methods) -> Option<MethodId> {
        self.caller
            .map(|caller| methods.id(&caller.class, &caller.name, None, caller.size))
    }

    fn offset(&self) -> Option<u16> {
        self.offset
    }
}

impl Reader {
    /// The kind of log that the line is from, if it is from one.
    pub(super) fn read_line(
        &mut self,
        reading: &mut Reading,
        line: &str,
        number: u64,
    ) -> Option<FileKind> {
        // Editors and web pages put these in the place of spaces. How many a tab stood for is unknown.
        if memchr::memchr2(b'\t', 0xA0, line.as_bytes()).is_some() {
            if line.contains('\t') {
                return self.read_line(
                    reading,
                    &line.split_whitespace().collect::<Vec<_>>().join(" "),
                    number,
                );
            }
            if line.contains('\u{a0}') {
                return self.read_line(reading, &line.replace('\u{a0}', " "), number);
            }
        }
        let mut rest = line;
        let mut has_record = false;
        let mut is_torn = false;
        while let Some(found) = Record::find(rest) {
            match found {
                Found::Record(record) => {
                    is_torn = !self.read_record(reading, &record);
                    has_record |= !is_torn;
                    rest = record.after;
                }
                Found::Other { after } => {
                    rest = after;
                    is_torn = true;
                }
            }
        }
        let has_lost_decision =
            (is_torn || !has_record) && self.read_leftover(reading, rest, number);
        self.has_records |= has_record;
        if !has_record && !has_lost_decision {
            return None;
        }
        Some(if line.starts_with('[') {
            FileKind::UnifiedLog
        } else {
            FileKind::PrintCompilation
        })
    }

    /// Returns whether the record was a call or a compilation.
    fn read_record(&mut self, reading: &mut Reading, record: &Record<'_>) -> bool {
        if let Some(place) = self.place(record) {
            let decision = self.reason(record);
            self.decide(reading, record, decision, place);
            return true;
        }
        let pasted = reasons::known(record.after.trim_ascii_start().trim_start_matches(REFUSED));
        // C1's reasons may land behind another thread's header. C2 prints under a lock.
        let may_be_compilation =
            pasted.is_none_or(|decision| decision.compiler == Some(Compiler::C1));
        if may_be_compilation && let Some(header) = Header::parse(record.before) {
            compile(reading, record, &header);
            return true;
        }
        let Some(decision) = pasted else {
            return false;
        };
        self.decide(reading, record, decision, Place::default());
        true
    }

    fn place(&self, record: &Record<'_>) -> Option<Place> {
        let before = record.before.trim_ascii_end();
        // JDK 25 puts the second receiver of a call on the first one's line.
        if before.ends_with("callee changed to")
            && !record.after.trim_ascii_start().starts_with('\\')
        {
            return Some(self.latest_place);
        }
        let sign = memchr::memrchr(b'@', before.as_bytes())?;
        let offset: i32 = before[sign + 1..].trim_ascii_start().parse().ok()?;
        // -Xlog's decorators and grep's line numbers vary in width, so the depth counts from their end.
        let start = memchr::memrchr2(b']', b':', &before.as_bytes()[..sign]).unwrap_or(0);
        Some(Place {
            column: sign - start,
            offset: offset.try_into().ok(),
        })
    }

    /// The reason behind a callee's size.
    fn reason<'a>(&mut self, record: &Record<'a>) -> Decision<'a> {
        let text = record.after.trim_ascii_start();
        let (text, is_marked) = text
            .strip_prefix(REFUSED)
            .map_or((text, false), |text| (text, true));
        self.marks_refusals |= is_marked;
        if let Some(known) = reasons::known(text) {
            return Decision {
                inlined: if is_marked {
                    Some(false)
                } else {
                    known.inlined
                },
                ..known
            };
        }
        // What follows with less space is the program's output, or the flags of the next record.
        let has_gap = record.after.starts_with("  ")
            || (record.after.starts_with(' ') && !record.before.contains("  "));
        if has_gap
            && text.starts_with(|first: char| first.is_ascii_alphabetic())
            && !text.starts_with("s ")
        {
            let text = text.split("  ").next().unwrap_or(text).trim_ascii_end();
            // Only in a log that marks its refusals does a line without the mark show success.
            let inlined = if self.marks_refusals {
                Some(!is_marked)
            } else {
                None
            };
            return Decision {
                compiler: None,
                text,
                inlined,
            };
        }
        Decision {
            compiler: Some(Compiler::C1),
            text: reasons::UNSTATED,
            inlined: Some(record.size.is_some()),
        }
    }

    fn decide(
        &mut self,
        reading: &mut Reading,
        record: &Record<'_>,
        decision: Decision<'_>,
        place: Place,
    ) {
        self.latest_place = place;
        self.depth = self.tree[..self.depth].partition_point(|outer| outer.column < place.column);
        // C1's lines come one at a time, mixed with those of other threads. C2 prints its whole tree at once.
        let caller = self.tree[..self.depth].last().filter(|outer| {
            outer.column + 2 == place.column && decision.compiler == Some(Compiler::C2)
        });
        let call = PrintedCall {
            record,
            caller,
            offset: place.offset,
        };
        reading.decide(decision, &call);
        reading.saw_callee(record.size, |methods| {
            Some((call.callee(methods)?, reasons::proves_call(decision.text)))
        });

        if decision.inlined == Some(true)
            && decision.compiler != Some(Compiler::C1)
            && place.column >= LEAST_INDENT
        {
            self.tree
                .resize_with(self.tree.len().max(self.depth + 1), Inlined::default);
            let entry = &mut self.tree[self.depth];
            entry.column = place.column;
            entry.size = record.size;
            record.class.clone_into(&mut entry.class);
            record.name.clone_into(&mut entry.name);
            self.depth += 1;
        }
    }

    /// Counts a decision whose method was torn off or cannot be read. Returns whether there is one.
    fn read_leftover(&self, reading: &mut Reading, text: &str, number: u64) -> bool {
        let last = text
            .rsplit_once("   ")
            .map_or("", |(_, last)| last.trim_start_matches(REFUSED));
        if self.has_records
            && let Some(decision) = reasons::known(last)
            && decision.text == last
            && decision.text != reasons::UNSTATED
        {
            reading.count_decision(decision);
            reading.file.torn_findings += u64::from(decision.text == HOT_TOO_BIG);
        }
        let is_unread = TELLING_REASONS.iter().any(|reason| text.contains(reason));
        if is_unread {
            reading.file.unread_lines += 1;
            reading.file.first_unread_line.get_or_insert(number);
        }
        is_unread
    }
}

fn compile(reading: &mut Reading, record: &Record<'_>, header: &Header) {
    let osr = record
        .name
        .rsplit_once(" @ ")
        .and_then(|(name, offset)| Some((name, offset.parse::<i32>().ok()?)));
    let name = osr.map_or(record.name, |(name, _)| name);
    // The JVM's method handle helpers have their shape behind their name.
    let name = if record.is_native {
        name.split('(').next().unwrap_or(name)
    } else {
        name
    };
    let method = reading.methods.id(record.class, name, None, record.size);

    let note = record.after.trim_ascii_start();
    let outcome = if note.starts_with("made ") {
        reading.saw_end(header.id, header.time);
        Outcome::NotEntrant
    } else if note.starts_with("COMPILE SKIPPED") {
        Outcome::Failed
    } else {
        reading.saw_start(header.id, method, header.time);
        Outcome::Live
    };
    let compiler = if record.is_native {
        Compiler::Native
    } else {
        header
            .compiler
            .or(header.tier.map(Compiler::of_tier))
            .unwrap_or(Compiler::C2)
    };
    reading.compile(CompilationRecord {
        compiler: Some(compiler),
        tier: header.tier,
        is_osr: osr.is_some(),
        osr_offset: osr.and_then(|(_, offset)| offset.try_into().ok()),
        outcome: Some(outcome),
        ..CompilationRecord::new(header.id, method)
    });
}
