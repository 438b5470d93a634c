//! The list of commands.

use super::command::Command;
use super::context::Context;
use super::error::Error;
use crate::report::Report;

macro_rules! subcommands {
    ($($name:ident: $module:ident,)*) => {
        /// Every command but the main scan. Its help is the comment on its `Options`.
        #[derive(Debug, Clone, clap::Subcommand)]
        #[allow(missing_docs)]
        pub enum Subcommand { $($name(super::$module::Options)),* }

        impl Command for Subcommand {
            fn empty_report(&self) -> Report {
                match self { $(Self::$name(options) => options.empty_report()),* }
            }

            fn run(&self, context: &mut Context) -> Result<Report, Error> {
                match self { $(Self::$name(options) => options.run(context)),* }
            }
        }
    };
}

subcommands! {
    Fix: fix,
    Record: record,
    Hot: hot,
    Explain: explain,
    Diff: diff,
    Check: check,
    Compilations: compilations,
    CodeCache: code_cache,
    Sizes: sizes,
    Opcodes: opcodes,
    Calls: calls,
    Allocations: allocations,
    Sequences: sequences,
    NextOpcode: next_opcode,
    Search: search,
    Map: map,
}

impl Subcommand {
    /// A command from its name and its own flags, as on the command line.
    ///
    /// ```
    /// use jarscan::ops::{Context, Subcommand};
    ///
    /// let command = Subcommand::parse(["explain", "Pricing.total", "sample-jars/app.jar"])?;
    /// let report = Context::default().run(&command)?;
    /// assert_eq!(report.tables[0].name(), "summary");
    /// # Ok::<(), jarscan::ops::Error>(())
    /// ```
    pub fn parse(
        words: impl IntoIterator<Item: Into<std::ffi::OsString> + Clone>,
    ) -> Result<Self, Error> {
        let definition =
            <Self as clap::Subcommand>::augment_subcommands(clap::Command::new("jarscan"));
        let matches = definition
            .no_binary_name(true)
            .try_get_matches_from(words)
            .map_err(Error::new)?;
        clap::FromArgMatches::from_arg_matches(&matches).map_err(Error::new)
    }
}
