//! What stands in front of a compiled method: a time, the compiler's name, an id, flags and a tier.

use crate::jit::compilation::Compiler;
use crate::jit::read::numbers::seconds_as_milliseconds;

/// The tier is followed by 7 spaces. Without tiers, the id is followed by 13.
const TIER_GAP: usize = 9;

#[derive(Debug, PartialEq)]
pub(super) struct Header {
    pub id: u32,
    pub tier: Option<u8>,
    pub compiler: Option<Compiler>,
    /// Milliseconds: a date, or the JVM's uptime.
    pub time: Option<i64>,
}

impl Header {
    pub(super) fn parse(before: &str) -> Option<Self> {
        let (decorators, fields) = before.rsplit_once(']').unwrap_or(("", before));
        let gap = fields.len() - fields.trim_ascii_end().len();
        // With -XX:+CIPrintCompilerName, a long id follows the colon with no space.
        let mut words = fields
            .rsplit([' ', ':'])
            .filter(|word| !word.is_empty() && !is_flags(word))
            .peekable();

        // Where the spaces were collapsed, only the count of numbers shows whether the last is a tier.
        let numbers_with_tier = if decorators.is_empty() { 3 } else { 2 };
        let has_tier_column = if gap > 1 {
            gap < TIER_GAP
        } else {
            words.clone().count() >= numbers_with_tier
        };
        let tier = words
            .next_if(|word| has_tier_column && matches!(word.as_bytes(), [b'0'..=b'4' | b'-']));
        let id = words.next()?.parse().ok()?;
        let compiler = words
            .next_if(|word| Compiler::named(word).is_some())
            .and_then(Compiler::named);
        let time = words
            .next()
            .and_then(|word| word.parse().ok())
            .or_else(|| decorated_time(decorators));
        Some(Self {
            id,
            tier: tier.and_then(|tier| tier.parse().ok()),
            compiler,
            time,
        })
    }
}

fn is_flags(word: &str) -> bool {
    word.bytes().all(|flag| b"%s!bn".contains(&flag))
}

/// From `-Xlog`'s `[2027-01-02T16:28:09.440+0000][0.087s][87ms]`. An uptime comes after a date, and is preferred.
fn decorated_time(decorators: &str) -> Option<i64> {
    decorators
        .rsplit(['[', ']'])
        .map(str::trim)
        .find_map(|decorator| {
            if !decorator.starts_with(|first: char| first.is_ascii_digit()) {
                None
            } else if let Some(milliseconds) = decorator.strip_suffix("ms") {
                milliseconds.parse().ok()
            } else if let Some(nanoseconds) = decorator.strip_suffix("ns") {
                Some(nanoseconds.parse::<i64>().ok()? / 1_000_000)
            } else if let Some(seconds) = decorator.strip_suffix('s') {
                seconds_as_milliseconds(seconds).map(i64::from)
            } else {
                Some(decorator.parse::<jiff::Timestamp>().ok()?.as_millisecond())
            }
        })
}

#[cfg(test)]
mod tests {
    use super::{Compiler, Header};

    #[test]
    fn headers_with_and_without_their_spaces() {
        for (text, id, tier, compiler, time) in [
            ("     98   64 %s!b  4       ", 64, Some(4), None, Some(98)),
            ("98 64 % 4 ", 64, Some(4), None, Some(98)),
            ("     98    3             ", 3, None, None, Some(98)),
            ("98 3 ", 3, None, None, Some(98)),
            (
                "    512 C1: 999       3       ",
                999,
                Some(3),
                Some(Compiler::C1),
                Some(512),
            ),
            (
                "    512 JVMCI:1000       4       ",
                1000,
                Some(4),
                Some(Compiler::Graal),
                Some(512),
            ),
            (
                "[0,087s][debug][jit,compilation] 1 b 3 ",
                1,
                Some(3),
                None,
                Some(87),
            ),
            (
                "[2001-09-09T01:46:40.001+0000]    1       3       ",
                1,
                Some(3),
                None,
                Some(1_000_000_000_001),
            ),
        ] {
            assert_eq!(
                Header::parse(text),
                Some(Header {
                    id,
                    tier,
                    compiler,
                    time
                }),
                "{text}"
            );
        }
        assert_eq!(Header::parse("see "), None);
    }
}
