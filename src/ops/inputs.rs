//! The options that say what to scan.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::context::Context;
use super::error::Error;
use super::filters::Filters;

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

    /// The paths from the command line and from `--files-from`, one of which must be given.
    pub(super) fn paths(&self, context: &Context) -> Result<Vec<PathBuf>, Error> {
        if self.is_empty() {
            return Err(Error::new(
                "nothing to scan: name a jar or a folder (see --help)",
            ));
        }
        self.optional_paths(context)
    }

    /// The same, for a command that can do without.
    pub(super) fn optional_paths(&self, context: &Context) -> Result<Vec<PathBuf>, Error> {
        let mut paths = self.paths.clone();
        if let Some(list) = &self.files_from {
            let file = if list == STDIN {
                Path::new("/dev/stdin")
            } else {
                list
            };
            context.guard(file)?;
            paths.extend(listed_paths(list).map_err(|error| Error::at(list, error))?);
        }
        Ok(paths)
    }
}

const STDIN: &str = "-";

fn listed_paths(list: &Path) -> io::Result<Vec<PathBuf>> {
    let source: Box<dyn Read> = if list == STDIN {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(list)?)
    };
    let bytes = crate::decoding::read_all(source)?;
    let lines: Vec<&[u8]> = if bytes.contains(&0) {
        bytes.split_str("\0").collect()
    } else {
        bytes.lines().collect()
    };
    let names = lines.into_iter().filter(|line| !line.trim().is_empty());
    Ok(names.map(listed_path).collect())
}

/// Stray spaces, and the quotes of "Copy as path", are dropped unless the file is really named so.
fn listed_path(line: &[u8]) -> PathBuf {
    let as_written = to_path(line);
    let bare = line.trim_with(|character| character.is_whitespace() || character == '"');
    if bare.len() == line.len() || as_written.exists() {
        as_written
    } else {
        to_path(bare)
    }
}

/// Any bytes are a path on Unix; elsewhere, what is not UTF-8 is replaced.
fn to_path(bytes: &[u8]) -> PathBuf {
    bytes.to_path_lossy().into_owned()
}
