//! What follows each instruction.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::report::{Report, Table};
use crate::tally::pairs::{Pair, PairCount};

/// Count what follows each instruction
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn empty_report(&self) -> Report {
        report(Vec::new())
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        Ok(report(context.scan(&self.inputs, &PairCount)?.ranked()))
    }
}

fn report(pairs: Vec<Pair>) -> Report {
    let total = pairs.iter().map(|pair| pair.count).sum();
    let table = Table::of("next_opcode", pairs)
        .text("opcode", |pair| pair.first.mnemonic().into())
        .text("next", |pair| pair.next.mnemonic().into())
        .integer("count", |pair| pair.count)
        .ratio_percent("percent", |pair| Some((pair.count, pair.after_first)));
    Report::new("What follows each instruction", [table.build()]).count(total, "pairs")
}
