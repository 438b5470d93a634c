//! Where the report goes, and in what format.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use jarscan::format::{Format, Style};
use jarscan::ops::Error;
use jarscan::replace::{probe, real_path, replace};
use jarscan::report::Report;

use super::flags::Common;

pub struct Output {
    target: Target,
    format: Format,
    style: Style,
}

pub enum Target {
    Stdout,
    File(PathBuf),
    Nowhere,
}

impl Output {
    /// Fails on what would otherwise show only after a long scan.
    pub fn new(flags: &Common, own_format: Option<Format>) -> Result<Self, Error> {
        let file = named_file(flags);
        let extension = file
            .and_then(Path::extension)
            .map(|extension| extension.to_string_lossy().to_lowercase());
        let on_terminal = file.is_none() && io::stdout().is_terminal();
        let named = extension.as_deref().and_then(Format::of_extension);
        if own_format.is_some()
            && named.is_some_and(|format| !matches!(format, Format::Csv | Format::Table))
        {
            return Err(Error::new(
                "--mode writes only JarScan's own layout; for other formats, use the commands in --help",
            ));
        }
        let format = match (own_format.or(flags.format), &extension) {
            (Some(format), _) => format,
            (None, Some(extension)) => Format::of_extension(extension).ok_or_else(|| {
                Error::new(format_args!(
                    "no format goes by the extension '.{extension}'; choose one with --format"
                ))
            })?,
            (None, None) if on_terminal && flags.delimiter.is_none() => Format::Table,
            (None, None) => Format::Csv,
        };
        let window = || terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into());
        let style = Style {
            header: !flags.no_header,
            delimiter: flags
                .delimiter
                .unwrap_or(if extension.as_deref() == Some("tsv") {
                    b'\t'
                } else {
                    b','
                }),
            terminal_width: (on_terminal || file.is_some_and(is_terminal)).then(window),
            color: file.is_none() && flags.colors(&io::stdout()),
            message_columns: flags.columns.clone(),
        };
        if format == Format::Xlsx && style.terminal_width.is_some() && !flags.quiet {
            return Err(Error::new(
                "a workbook cannot be shown on a terminal; write it with -o report.xlsx",
            ));
        }
        Ok(Self {
            target: Target::new(flags)?,
            format,
            style,
        })
    }

    /// The real path of the file that will be written.
    pub fn file(&self) -> Option<PathBuf> {
        match &self.target {
            Target::File(path) => real_path(path).ok(),
            _ => None,
        }
    }

    /// SARIF takes each result's place from the whole row, and applies `--columns` to the message itself.
    pub fn needs_all_columns(&self) -> bool {
        self.format == Format::Sarif
    }

    /// A table on a terminal can follow a program's own output.
    pub fn needs_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
            && (self.format != Format::Table || self.style.terminal_width.is_none())
    }

    pub fn write(&self, report: &Report, warnings: &mut Vec<String>) -> Result<(), Error> {
        self.target.write(|out| {
            self.format
                .write(report, &self.style, out)
                .map(|more| warnings.extend(more))
        })
    }
}

impl Target {
    pub fn new(flags: &Common) -> Result<Self, Error> {
        match named_file(flags) {
            Some(path) if path.is_dir() => {
                Err(Error::at(path, "this is a folder; -o takes a file"))
            }
            Some(path)
                if path
                    .parent()
                    .is_some_and(|folder| folder != "" && !folder.is_dir()) =>
            {
                Err(Error::at(path, "its folder does not exist"))
            }
            Some(path) => probe(path)
                .map(|()| Self::File(path.to_owned()))
                .map_err(|error| Error::at(path, error)),
            None if flags.quiet => Ok(Self::Nowhere),
            None => Ok(Self::Stdout),
        }
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let (name, written) = match self {
            Self::Nowhere => return Ok(()),
            Self::File(path) => (path.as_path(), replace(path, write)),
            Self::Stdout => {
                let mut out = BufWriter::new(io::stdout().lock());
                (
                    Path::new("stdout"),
                    write(&mut out).and_then(|()| out.flush()),
                )
            }
        };
        match written {
            // A reader that has seen enough, as with `| head`, is no error.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::at(name, error)),
            _ => Ok(()),
        }
    }
}

fn named_file(flags: &Common) -> Option<&Path> {
    flags
        .output
        .as_deref()
        .filter(|path| *path != "-" && *path != "/dev/stdout")
}

/// For `-o /dev/tty` and the like. Only devices are opened to find out: opening a pipe would block.
fn is_terminal(path: &Path) -> bool {
    let is_device = path
        .canonicalize()
        .is_ok_and(|path| path.starts_with("/dev"));
    is_device
        && std::fs::File::options()
            .write(true)
            .open(path)
            .is_ok_and(|file| file.is_terminal())
}
