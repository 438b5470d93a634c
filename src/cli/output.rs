//! The format and the style of the report.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use jarscan::format::{Format, Style};
use jarscan::ops::Error;
use jarscan::replace::real_path;
use jarscan::report::Report;

use super::common::Common;
use super::target::Target;

/// For a terminal that does not tell its width.
const DEFAULT_WIDTH: u16 = 80;

pub(super) struct Output {
    target: Target,
    format: Format,
    style: Style,
}

impl Output {
    /// Fails on what would otherwise show only after a long scan. `has_mode` asks for JarScan's layout.
    pub(super) fn new(flags: &Common, has_mode: bool) -> Result<Self, Error> {
        let extension = flags
            .output_file()
            .and_then(Path::extension)
            .map(|extension| extension.to_string_lossy().to_lowercase());
        let extension = extension.as_deref();
        let format = if has_mode {
            format_of_mode(extension)?
        } else {
            chosen_format(flags, extension)?
        };
        let style = chosen_style(flags, extension);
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
    pub(super) fn file(&self) -> Option<PathBuf> {
        match &self.target {
            Target::File(path) => real_path(path).ok(),
            _ => None,
        }
    }

    /// SARIF takes each result's place from the whole row, and applies `--columns` to the message itself.
    pub(super) fn needs_all_columns(&self) -> bool {
        self.format == Format::Sarif
    }

    pub(super) fn shows_digest(&self) -> bool {
        self.format == Format::Table
    }

    /// A table on a terminal can follow a program's own output.
    pub(super) fn needs_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
            && (self.format != Format::Table || self.style.terminal_width.is_none())
    }

    pub(super) fn write(&self, report: &Report, warnings: &mut Vec<String>) -> Result<(), Error> {
        self.target.write(|out| {
            warnings.extend(self.format.write(report, &self.style, out)?);
            Ok(())
        })
    }
}

fn format_of_mode(extension: Option<&str>) -> Result<Format, Error> {
    match extension.and_then(Format::of_extension) {
        None | Some(Format::Csv | Format::Table) => Ok(Format::Lines),
        Some(_) => Err(Error::new(
            "--mode writes only JarScan's own layout; for other formats, use the commands in --help",
        )),
    }
}

fn chosen_format(flags: &Common, extension: Option<&str>) -> Result<Format, Error> {
    if let Some(format) = flags.format {
        return Ok(format);
    }
    if let Some(extension) = extension {
        return Format::of_extension(extension).ok_or_else(|| {
            Error::new(format_args!(
                "no format goes by the extension '.{extension}'; choose one with --format"
            ))
        });
    }
    let is_on_terminal = flags.output_file().is_none() && io::stdout().is_terminal();
    if is_on_terminal && flags.delimiter.is_none() {
        Ok(Format::Table)
    } else {
        Ok(Format::Csv)
    }
}

fn chosen_style(flags: &Common, extension: Option<&str>) -> Style {
    let file = flags.output_file();
    let is_on_terminal = match file {
        Some(path) => is_terminal(path),
        None => io::stdout().is_terminal(),
    };
    let usual_delimiter = if extension == Some("tsv") {
        b'\t'
    } else {
        b','
    };
    Style {
        header: !flags.no_header,
        delimiter: flags.delimiter.unwrap_or(usual_delimiter),
        terminal_width: is_on_terminal.then(terminal_width),
        color: file.is_none() && flags.colors(&io::stdout()),
        message_columns: flags.columns.clone(),
    }
}

fn terminal_width() -> usize {
    match terminal_size::terminal_size() {
        Some((terminal_size::Width(width), _)) => width.into(),
        None => DEFAULT_WIDTH.into(),
    }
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
