//! Source lines, corrected for Kotlin's inline functions.
//!
//! Kotlin numbers inlined code past the end of the file, and lists those numbers in an SMAP
//! (JSR 45). Its `KotlinDebug` stratum maps them back to the line of the call.

use std::ops::Range;

use crate::class::{ClassFile, Code, Instruction, Lines};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct SourceLine {
    /// The line in the class's own source file.
    pub number: Option<u16>,
    pub is_inlined: bool,
}

/// `input#file,repeat:output,increment`
struct Mapping {
    input: u32,
    file: Option<u32>,
    outputs: Range<u32>,
}

impl Mapping {
    fn parse(line: &str) -> Option<Self> {
        let number_and = |text: &str, separator| match text.split_once(separator) {
            Some((first, second)) => Some((
                first.parse::<u32>().ok()?,
                Some(second.parse::<u32>().ok()?),
            )),
            None => Some((text.parse().ok()?, None)),
        };
        let (from, to) = line.split_once(':')?;
        let (from, repeat) = from
            .split_once(',')
            .map_or(Some((from, 1)), |(from, repeat)| {
                Some((from, repeat.parse().ok()?))
            })?;
        let ((input, file), (output, increment)) = (number_and(from, '#')?, number_and(to, ',')?);
        Some(Self {
            input,
            file,
            outputs: output..output.saturating_add(increment.unwrap_or(1).saturating_mul(repeat)),
        })
    }
}

/// The line section of a stratum, by output line.
fn stratum(smap: &str, name: &str) -> Vec<Mapping> {
    let lines = smap
        .lines()
        .skip_while(|line| line.strip_prefix("*S ") != Some(name))
        .skip_while(|line| *line != "*L");
    let mut mappings: Vec<_> = lines.skip(1).map_while(Mapping::parse).collect();
    mappings.sort_by_key(|mapping| mapping.outputs.start);
    mappings
}

fn find(mappings: &[Mapping], line: u16) -> Option<&Mapping> {
    let before =
        &mappings[..mappings.partition_point(|mapping| mapping.outputs.start <= line.into())];
    before
        .last()
        .filter(|mapping| mapping.outputs.contains(&line.into()))
}

/// The line of each instruction.
pub(super) fn source_lines(
    class: &ClassFile<'_>,
    code: &Code<'_>,
    instructions: &[Instruction],
) -> Vec<SourceLine> {
    let lines = Lines::of(code).of_each(instructions);
    let Some(smap) = class
        .attributes()
        .named("SourceDebugExtension")
        .map(|smap| String::from_utf8_lossy(smap.bytes()))
    else {
        return lines
            .map(|number| SourceLine {
                number,
                is_inlined: false,
            })
            .collect();
    };
    let (origins, calls) = (stratum(&smap, "Kotlin"), stratum(&smap, "KotlinDebug"));
    let mut last_own = None;
    let resolve = |number: Option<u16>| {
        let is_foreign = |mapping: &Mapping| {
            mapping.file.is_some_and(|file| file != 1) || mapping.input != mapping.outputs.start
        };
        let Some(line) = number.filter(|&line| find(&origins, line).is_some_and(is_foreign)) else {
            last_own = number;
            return SourceLine {
                number,
                is_inlined: false,
            };
        };
        let call = find(&calls, line).and_then(|call| call.input.try_into().ok());
        SourceLine {
            number: call.or(last_own),
            is_inlined: true,
        }
    };
    lines.map(resolve).collect()
}
