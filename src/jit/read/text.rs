//! What the JVM prints. One file may mix several kinds of record with the program's own output, so each line is
//! offered to each reader.

use super::{code_heaps, code_list, graal, print_compilation};
use crate::jit::file::FileKind;
use crate::jit::reading::Reading;

#[derive(Default)]
pub(super) struct Reader {
    printed: print_compilation::Reader,
    line_number: u64,
    /// From the latest line like the one that `jcmd` starts its answer with.
    answering_process: Option<u32>,
}

impl Reader {
    pub(super) fn read_line(&mut self, reading: &mut Reading, line: &str) {
        self.line_number += 1;
        let kind = if code_list::read_line(reading, line).is_some() {
            FileKind::CodeList
        } else if let Some(kind) = self.printed.read_line(reading, line, self.line_number) {
            kind
        } else if graal::read_line(reading, line).is_some() {
            FileKind::Graal
        } else if code_heaps::read_line(reading, line).is_some() {
            FileKind::CodeHeaps
        } else if self.answering_process.is_some() && line.contains("Unknown diagnostic command") {
            FileKind::FailedCommand
        } else {
            self.read_other_line(reading, line);
            return;
        };
        // The regions of the code cache may come before, amid or after the records of a log.
        if matches!(reading.part.kind, FileKind::Unknown | FileKind::CodeHeaps) {
            reading.part.kind = kind;
            if is_answer(kind) {
                reading.part.process = reading.part.process.or(self.answering_process);
            }
        }
    }

    fn read_other_line(&mut self, reading: &mut Reading, line: &str) {
        if let Some(process) = line
            .trim()
            .strip_suffix(':')
            .and_then(|process| process.parse().ok())
        {
            // Several answers may have been appended to one file.
            if self.answering_process.is_some() && is_answer(reading.part.kind) {
                reading.end_part();
            }
            self.answering_process = Some(process);
        } else if line.contains("InlineSize") {
            reading.part.settings.read_flags(line);
        }
    }
}

/// Whether `jcmd` writes this kind.
fn is_answer(kind: FileKind) -> bool {
    matches!(
        kind,
        FileKind::CodeList | FileKind::CodeHeaps | FileKind::FailedCommand
    )
}
