//! What a run asks of its profiler.

use std::path::Path;
use std::process::Command;

use crate::record::folders::Folders;
use crate::record::jvms::Jvms;

pub(in crate::record) trait Driver {
    /// What goes between the program and its own arguments.
    fn first_arguments(&self) -> &[String] {
        &[]
    }

    /// The command that runs `program`. Its arguments are added to it.
    fn command(&self, program: &Path, _folders: &Folders) -> Command {
        Command::new(program)
    }

    /// Whether that command is the profiler and not the program.
    fn is_wrapper(&self) -> bool {
        false
    }

    /// Is called again and again while the program runs.
    fn watch(&mut self, _folders: &Folders, _jvms: &Jvms<'_>) {}

    /// Puts the samples of these JVMs among the results.
    fn export(&mut self, _folders: &Folders, _jvms: &Jvms<'_>) -> Exported {
        Exported::default()
    }
}

#[derive(Default)]
pub(in crate::record) struct Exported {
    /// Why samples are missing. The log is worth a report without them.
    pub shortfall: Option<String>,
    /// The program's exit code, if it failed and only the profiler knows.
    pub failure_code: Option<i32>,
}
