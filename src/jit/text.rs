//! Text files. One may mix several kinds of record with the program's own output, so each line is
//! offered to each reader.

use std::io::BufRead;

use bstr::io::BufReadExt;

use super::{Error, FileKind, Log, code_heaps, code_list, graal, perf_map, perf_script, print_compilation};

pub(super) fn read(log: &mut Log, mut source: &mut dyn BufRead) -> Result<(), Error> {
    let (mut printed, mut is_first) = (print_compilation::Reader::default(), true);
    let mut profile = perf_script::Reader::default();
    (&mut source).for_byte_line(|line| {
        let line = str::from_utf8(line).unwrap_or_default();
        // jcmd starts with the process id.
        if std::mem::take(&mut is_first) {
            log.file.process = line.trim().strip_suffix(':').and_then(|process| process.parse().ok());
        }
        // These two are whole files of one kind, and their C++ names would look like records to the others.
        let is_open = |log: &Log, kind| [FileKind::Unknown, kind].contains(&log.file.kind);
        let kind = if is_open(log, FileKind::Profile) && profile.read_line(log, line).is_some() {
            FileKind::Profile
        } else if is_open(log, FileKind::PerfMap) && perf_map::read_line(log, line).is_some() {
            FileKind::PerfMap
        } else if matches!(log.file.kind, FileKind::Profile | FileKind::PerfMap) {
            return Ok(true);
        } else if code_list::read_line(log, line).is_some() {
            FileKind::CodeList
        } else if printed.read_line(log, line) {
            FileKind::PrintCompilation
        } else if graal::read_line(log, line).is_some() {
            FileKind::Graal
        } else if code_heaps::read_line(log, line).is_some() {
            FileKind::CodeHeaps
        } else if log.file.process.is_some() && line.contains("Unknown diagnostic command") {
            FileKind::FailedCommand
        } else {
            return Ok(true);
        };
        if log.file.kind == FileKind::Unknown {
            log.file.kind = kind;
        }
        Ok(true)
    })?;
    Ok(())
}

pub(super) fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
}
