//! Source lines, corrected for the code that Kotlin and Scala inline.
//!
//! Kotlin numbers inlined code past the end of the file, and lists those numbers in an SMAP
//! (JSR 45). Its `Kotlin` stratum shows which lines are inlined, and its `KotlinDebug` stratum maps
//! them back to the line of the call.

use std::ops::Range;

use crate::class::{ClassFile, Code, Instruction, Lines, Member};

/// The number that an SMAP gives to the class's own source file.
const OWN_FILE: u32 = 1;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SourceLine {
    /// The line in the class's own source file.
    pub number: Option<u16>,
    pub is_inlined: bool,
}

impl SourceLine {
    fn own(number: Option<u16>) -> Self {
        Self {
            number,
            is_inlined: false,
        }
    }
}

/// The line of each instruction.
pub(super) fn source_lines(
    method: &Member<'_>,
    code: &Code<'_>,
    instructions: &[Instruction],
) -> Vec<SourceLine> {
    let class = method.class();
    let numbers = Lines::of(code).of_each(instructions);
    match class.attributes().named("SourceDebugExtension") {
        Some(smap) => corrected(numbers, &String::from_utf8_lossy(smap.bytes())),
        None if is_scala_method(method) => without_foreign_lines(class, code, numbers.collect()),
        None => numbers.map(SourceLine::own).collect(),
    }
}

/// Constructors do not count, since they have lines all over their class.
fn is_scala_method(method: &Member<'_>) -> bool {
    let is_scala = method
        .class()
        .source_file()
        .is_some_and(|file| file.0.ends_with(b".scala"));
    is_scala && !method.name().0.starts_with(b"<")
}

/// Code that scalac inlines from the same file keeps its lines, and nothing marks it. So the lines from the start of
/// the next method on, and those well before the first, are taken for such code.
fn without_foreign_lines(
    class: &ClassFile<'_>,
    code: &Code<'_>,
    numbers: Vec<Option<u16>>,
) -> Vec<SourceLine> {
    /// An expression may start a few lines above its first instruction.
    const LEEWAY: u16 = 12;
    let first = code.first_line().unwrap_or(0);
    let is_written = |method: &Member<'_>| {
        !method.name().0.contains(&b'$') && !method.name().0.starts_with(b"<")
    };
    let starts = class
        .methods()
        .filter(is_written)
        .filter_map(|method| method.code()?.first_line());
    let own = first.saturating_sub(LEEWAY)
        ..starts
            .filter(|&start| start > first)
            .min()
            .unwrap_or(u16::MAX);
    let is_foreign = |number: &Option<u16>| number.is_some_and(|line| !own.contains(&line));
    // Then its very first instruction is inlined.
    if numbers.iter().filter(|number| !is_foreign(number)).count() < numbers.len() / 8 {
        return numbers.into_iter().map(SourceLine::own).collect();
    }
    let mut last_own = None;
    let line = |number: Option<u16>| {
        if !is_foreign(&number) {
            last_own = number;
        }
        SourceLine {
            number: last_own,
            is_inlined: is_foreign(&number),
        }
    };
    numbers.into_iter().map(line).collect()
}

fn corrected(numbers: impl Iterator<Item = Option<u16>>, smap: &str) -> Vec<SourceLine> {
    let origins = Stratum::parse(smap, "Kotlin");
    let calls = Stratum::parse(smap, "KotlinDebug");
    let mut lines = Vec::with_capacity(numbers.size_hint().0);
    let mut last_own = None;
    for number in numbers {
        if let Some(line) = number
            && origins.find(line).is_some_and(Mapping::is_from_elsewhere)
        {
            let call = calls.find(line).and_then(|call| call.input.try_into().ok());
            lines.push(SourceLine {
                number: call.or(last_own),
                is_inlined: true,
            });
        } else {
            last_own = number;
            lines.push(SourceLine::own(number));
        }
    }
    lines
}

/// The line section of a stratum, sorted by output line.
struct Stratum(Vec<Mapping>);

impl Stratum {
    fn parse(smap: &str, name: &str) -> Self {
        let section = smap
            .lines()
            .skip_while(|line| line.strip_prefix("*S ") != Some(name))
            .skip_while(|line| *line != "*L")
            .skip(1);
        let mut mappings: Vec<_> = section.map_while(Mapping::parse).collect();
        mappings.sort_by_key(|mapping| mapping.outputs.start);
        Self(mappings)
    }

    fn find(&self, line: u16) -> Option<&Mapping> {
        let line = u32::from(line);
        let after = self
            .0
            .partition_point(|mapping| mapping.outputs.start <= line);
        self.0[..after]
            .last()
            .filter(|mapping| mapping.outputs.contains(&line))
    }
}

/// `input#file,repeat:output,increment`
struct Mapping {
    input: u32,
    file: Option<u32>,
    outputs: Range<u32>,
}

impl Mapping {
    fn parse(line: &str) -> Option<Self> {
        let (from, to) = line.split_once(':')?;
        let (from, repeat) = split_number(from, ',')?;
        let (input, file) = split_number(from, '#')?;
        let (output, increment) = split_number(to, ',')?;
        let first: u32 = output.parse().ok()?;
        let count = increment.unwrap_or(1).saturating_mul(repeat.unwrap_or(1));
        Some(Self {
            input: input.parse().ok()?,
            file,
            outputs: first..first.saturating_add(count),
        })
    }

    /// Whether the lines are of another file, or of another place in this one.
    fn is_from_elsewhere(&self) -> bool {
        self.file.is_some_and(|file| file != OWN_FILE) || self.input != self.outputs.start
    }
}

/// Takes off the number behind `separator`, if there is one. `None` if something else is there.
fn split_number(text: &str, separator: char) -> Option<(&str, Option<u32>)> {
    match text.split_once(separator) {
        Some((rest, number)) => Some((rest, Some(number.parse().ok()?))),
        None => Some((text, None)),
    }
}

#[cfg(test)]
mod tests {
    use super::corrected;

    #[test]
    fn inlined_code_gets_the_line_of_its_call() {
        let smap = "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n+ 1 A.kt\nAKt\n+ 2 B.kt\nBKt\n\
                    *L\n1#1,20:1\n700#2,3:21\n5#1:24\n\
                    *S KotlinDebug\n*F\n+ 1 A.kt\nAKt\n*L\n12#1:21,3\n*E\n";
        let lines = corrected([11, 21, 23, 13, 24, 25].into_iter().map(Some), smap);
        let numbers: Vec<_> = lines.iter().filter_map(|line| line.number).collect();
        let are_inlined: Vec<_> = lines.iter().map(|line| line.is_inlined).collect();
        // No call is listed for 24, which therefore stays with the line before it.
        assert_eq!(numbers, [11, 12, 12, 13, 13, 25]);
        assert_eq!(are_inlined, [false, true, true, false, true, false]);
    }
}
