//! The options that say what to scan.

use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Context, Error};
use crate::input::Exclude;
use crate::scan::{Packages, Scanner};

/// What to scan.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Inputs {
    /// Jars, wars, classes, JDKs and the like, or folders of them
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Also scan the paths in FILE, one to a line or NUL-separated; - is stdin
    #[arg(
        long,
        value_name = "FILE",
        hide_short_help = true,
        help_heading = "Input"
    )]
    pub files_from: Option<PathBuf>,

    /// What to leave out.
    #[command(flatten)]
    pub filters: Filters,
}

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

impl std::fmt::Display for Filters {
    /// Each filter that is set, as a flag with a space before it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let flags = [
            ("packages", &self.packages),
            ("exclude-packages", &self.exclude_packages),
            ("exclude", &self.exclude),
        ];
        flags
            .iter()
            .filter(|(_, values)| !values.is_empty())
            .try_for_each(|(flag, values)| write!(f, " --{flag} {}", values.join(",")))
    }
}

impl Inputs {
    /// These paths, with no filter.
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.files_from.is_none()
    }

    pub(super) fn paths(&self, context: &Context) -> Result<Vec<PathBuf>, Error> {
        if self.is_empty() {
            return Err(Error::new(
                "nothing to scan: name a jar or a folder (see --help)",
            ));
        }
        self.optional_paths(context)
    }

    pub(super) fn optional_paths(&self, context: &Context) -> Result<Vec<PathBuf>, Error> {
        let mut paths = self.paths.clone();
        if let Some(list) = self.files_from.as_ref() {
            context.guard(if list == "-" {
                Path::new("/dev/stdin")
            } else {
                list
            })?;
            paths.extend(listed_paths(list).map_err(|error| Error::at(list, error))?);
        }
        Ok(paths)
    }
}

fn listed_paths(list: &Path) -> std::io::Result<Vec<PathBuf>> {
    let source: Box<dyn Read> = if list == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(list)?)
    };
    let bytes = crate::decoding::read_all(source)?;
    let names: Vec<&[u8]> = if bytes.contains(&0) {
        bytes.split_str("\0").collect()
    } else {
        bytes.lines().collect()
    };
    Ok(names
        .iter()
        .filter(|name| !name.trim().is_empty())
        .map(|name| path_of(name))
        .collect())
}

/// Stray spaces, and the quotes of "Copy as path", are dropped unless the file is really named so.
fn path_of(line: &[u8]) -> PathBuf {
    let path = |bytes: &[u8]| {
        bytes
            .to_path()
            .map_or_else(|_| bytes.to_path_lossy().into_owned(), Path::to_owned)
    };
    let bare = line.trim_with(|character| character.is_whitespace() || character == '"');
    if bare.len() == line.len() || path(line).exists() {
        path(line)
    } else {
        path(bare)
    }
}
