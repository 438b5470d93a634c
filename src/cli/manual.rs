//! Help, completions and the man page, all from the flag definitions.

use std::io::{self, Write};

use clap::Command;

/// The commands that describe jarscan itself.
#[derive(Debug, Clone, clap::Subcommand)]
pub enum Manual {
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

impl Manual {
    pub fn print(&self, mut definition: Command) -> io::Result<()> {
        let mut text = Vec::new();
        match self {
            Self::Completions { shell } => clap_complete::generate(*shell, &mut definition, "jarscan", &mut text),
            Self::Man => man_page(definition, &mut text)?,
        }
        io::stdout().write_all(&text)
    }
}

/// One page, with a section for each command's own flags.
fn man_page(definition: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let whole = clap_mangen::Man::new(definition.clone());
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    whole.render_synopsis_section(page)?;
    whole.render_options_section(page)?;
    for command in definition.get_subcommands() {
        let name = format!("jarscan {}", command.get_name());
        let (mut section, part) =
            (Vec::new(), clap_mangen::Man::new(command.clone().bin_name(&name).disable_help_flag(true)));
        part.render_description_section(&mut section)?;
        part.render_synopsis_section(&mut section)?;
        part.render_options_section(&mut section)?;
        writeln!(page, ".SH \"{}\"", name.to_uppercase())?;
        page.extend(String::from_utf8_lossy(&section).replace(".SH ", ".SS ").bytes());
    }
    whole.render_extra_section(page)
}

/// For `-h`: with a line for each command, it would not fit on a screen.
pub fn brief(definition: Command) -> Command {
    let names: Vec<_> = definition.get_subcommands().map(Command::get_name).collect();
    let commands =
        textwrap::fill(&names.join(", "), textwrap::Options::new(78).initial_indent("  ").subsequent_indent("  "));
    definition.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\nCommands:\n{commands}\n\n{{positionals}}\n{{options}}"
    ))
}
