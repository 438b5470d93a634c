//! Help, completions and the man page, all from the flag definitions.

use std::io::{self, Write};

use clap::builder::PossibleValuesParser;
use clap::{Command, Subcommand};
use clap_complete::env::{CompleteEnv, Shells};

/// A completion script calls jarscan with this set. A fixed script cannot tell paths from commands.
const COMPLETION_VARIABLE: &str = "JARSCAN_COMPLETE";

const EXIT_STATUS: &str = "0 if everything was read, 1 if a check failed, 2 for bad usage or if something could not be read or written.";

/// The commands that describe jarscan itself.
#[derive(Debug, Clone, Subcommand)]
pub(super) enum Manual {
    /// Print the completion script for a shell
    #[command(
        after_long_help = "Examples:\n  echo 'source <(jarscan completions bash)' >> ~/.bashrc"
    )]
    Completions {
        /// The shell
        #[arg(value_parser = PossibleValuesParser::new(Shells::builtins().names()))]
        shell: String,
    },
    /// Print the man page
    #[command(after_long_help = "Examples:\n  jarscan man -o ~/.local/share/man/man1/jarscan.1")]
    Man,
}

impl Manual {
    pub(super) fn write(&self, definition: Command, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Completions { shell } => {
                let shells = Shells::builtins();
                let completer = shells.completer(shell).ok_or(io::ErrorKind::InvalidInput)?;
                completer.write_registration(
                    COMPLETION_VARIABLE,
                    "jarscan",
                    "jarscan",
                    "jarscan",
                    out,
                )
            }
            Self::Man => man_page(definition, out),
        }
    }
}

/// The common flags that mean something for a command that makes no report.
const FLAGS_WITHOUT_REPORT: [&str; 3] = ["output", "quiet", "color"];

/// Takes the flags that shape a report out of the help of the [`Manual`] commands, which still accept them.
pub(super) fn hide_idle_flags(definition: Command) -> Command {
    let mut hidden = Vec::new();
    for flag in definition.get_arguments() {
        if flag.is_global_set() && !FLAGS_WITHOUT_REPORT.contains(&flag.get_id().as_str()) {
            hidden.push(flag.clone().hide(true));
        }
    }
    // A command inherits a global flag only if it has none of that name.
    definition.mut_subcommands(|command| {
        if Manual::has_subcommand(command.get_name()) {
            command.args(&hidden)
        } else {
            command
        }
    })
}

/// Answers and exits, if a completion script is asking.
pub(super) fn complete(definition: fn() -> Command) {
    CompleteEnv::with_factory(definition)
        .var(COMPLETION_VARIABLE)
        .complete();
}

/// One page, with a section for each command's own flags.
fn man_page(definition: Command, page: &mut dyn Write) -> io::Result<()> {
    let whole = clap_mangen::Man::new(with_all_flags(&definition));
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    whole.render_synopsis_section(page)?;
    whole.render_options_section(page)?;
    write_examples(&definition, ".SH", page)?;
    for command in definition.get_subcommands() {
        write_command(command, page)?;
    }
    writeln!(page, ".SH \"EXIT STATUS\"\n{EXIT_STATUS}")
}

/// The crate gives no text for a flag that `-h` hides.
fn with_all_flags(command: &Command) -> Command {
    command.clone().mut_args(|flag| flag.hide_short_help(false))
}

fn write_command(command: &Command, page: &mut dyn Write) -> io::Result<()> {
    let name = format!("jarscan {}", command.get_name());
    let mut command = with_all_flags(command)
        .bin_name(&name)
        .disable_help_flag(true);
    let usage = command.render_usage().to_string().replace("Usage: ", "");
    let own_page = clap_mangen::Man::new(command.clone().override_usage(usage));
    let mut sections = Vec::new();
    own_page.render_description_section(&mut sections)?;
    own_page.render_synopsis_section(&mut sections)?;
    own_page.render_options_section(&mut sections)?;
    let subsections = String::from_utf8_lossy(&sections).replace(".SH ", ".SS ");

    writeln!(page, ".SH \"{}\"", name.to_uppercase())?;
    page.write_all(subsections.as_bytes())?;
    write_examples(&command, ".SS", page)
}

fn write_examples(command: &Command, heading: &str, page: &mut dyn Write) -> io::Result<()> {
    let Some(text) = command.get_after_long_help().map(ToString::to_string) else {
        return Ok(());
    };
    let (remark, examples) = text.split_once("Examples:").unwrap_or((&text, ""));
    let lines: Vec<_> = examples
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect();
    writeln!(
        page,
        ".PP\n{remark}\n{heading} EXAMPLES\n.nf\n{}\n.fi",
        lines.join("\n").replace('-', "\\-")
    )
}

/// For `--help`.
pub(super) fn with_exit_status(examples: &str) -> String {
    format!("{examples}\n\nExit status: {EXIT_STATUS}")
}

/// For `-h`: with headings and a line for each command, it would not fit on a screen.
pub(super) fn brief(definition: Command) -> Command {
    let template = |commands: &str| {
        format!(
            "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{commands}{{positionals}}\n{{options}}"
        )
    };
    let names: Vec<_> = definition
        .get_subcommands()
        .map(Command::get_name)
        .collect();
    let indented = textwrap::Options::new(78)
        .initial_indent("  ")
        .subsequent_indent("  ");
    let commands = textwrap::fill(&names.join(", "), indented);
    definition
        .help_template(template(&format!("Commands:\n{commands}\n\n")))
        .mut_subcommands(|command| command.help_template(template("")))
}
