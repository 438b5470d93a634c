//! Every place where a run of instructions occurs.

use rayon::slice::ParallelSliceMut;

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Priority, Report, Role, Table};
use crate::scan::{MethodRow, Plain};
use crate::tally::pattern::is_mnemonic;
use crate::tally::search::{Match, Search};

pub use crate::tally::pattern::{BadPattern, Pattern};

/// Find every place where a run of instructions occurs
#[derive(Debug, Clone, clap::Args)]
#[command(after_long_help = "Examples:\n  jarscan search new,dup,invokespecial app.jar")]
pub struct Options {
    /// Mnemonics with commas between them: new,dup,invokespecial
    pub sequence: Pattern,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(Vec::new())
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        if let Some(path) = self.inputs.paths.first()
            && !path.exists()
            && is_mnemonic(&path.to_string_lossy())
        {
            return Err(Error::at(
                path,
                "no such file; put commas between the instructions",
            ));
        }
        let search = Search {
            pattern: &self.sequence,
            make_row: Plain,
        };
        Ok(report(context.scan(&self.inputs, &search)?.matches))
    }
}

fn report(mut matches: Vec<Match<MethodRow>>) -> Report {
    matches.par_sort_unstable();
    let total = matches.len() as u64;
    let table = Table::of("matches", matches)
        .method_name(|found| &found.method)
        .text("descriptor", |found| found.method.descriptor().into())
        .role(Role::Descriptor)
        .priority(Priority::High)
        .integer("offset", |found| found.offset)
        .path("source", |found| {
            found.method.class.source(found.line).into()
        })
        .role(Role::SourcePosition)
        .priority(Priority::Highest)
        .path("jar", |found| (&found.method.class.root.label).into())
        .role(Role::Jar)
        .priority(Priority::VeryHigh);
    Report::new("Matching instructions", [table.build()]).count(total, "matches")
}
