//! The options that say what to leave out of a scan.

use std::fmt;

use super::error::Error;
use crate::input::Exclude;
use crate::scan::{Packages, Scanner};

/// What to leave out of a scan.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Filters {
    /// Only these packages and those below them: a.b,c.*
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        help_heading = "Input"
    )]
    pub packages: Vec<String>,

    /// Leave out these packages and those below them
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        hide_short_help = true,
        help_heading = "Input"
    )]
    pub exclude_packages: Vec<String>,

    /// Leave out matching files, folders and archive entries; can be repeated
    #[arg(
        long,
        value_name = "GLOB",
        hide_short_help = true,
        help_heading = "Input"
    )]
    pub exclude: Vec<String>,
}

impl Filters {
    pub(super) fn scanner(&self) -> Result<Scanner, Error> {
        let exclude = Exclude::new(&self.exclude)
            .map_err(|error| Error::new(format_args!("--exclude: {error}")))?;
        Ok(Scanner {
            exclude,
            packages: Packages::new(&self.packages, &self.exclude_packages),
            ..Scanner::default()
        })
    }
}

impl fmt::Display for Filters {
    /// Each filter that is set, as a flag with a space before it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [
            ("packages", &self.packages),
            ("exclude-packages", &self.exclude_packages),
            ("exclude", &self.exclude),
        ];
        for (flag, values) in flags {
            if !values.is_empty() {
                write!(f, " --{flag} {}", values.join(","))?;
            }
        }
        Ok(())
    }
}
