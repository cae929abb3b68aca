//! `sower man`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::Answer;
use super::output::{Failure, Stdout, say};
use crate::Error;
use crate::files::Destination;
use crate::text::{counted, quoted};

/// Print a manual page, or write them all to a folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sower man | man -l -\n  sower man simulate | man -l -\n  sower man --folder ~/.local/share/man/man1"
)]
pub struct Arguments {
    /// The command whose page is wanted, if not `sower` itself
    command: Option<String>,
    /// Write `sower.1` and a page for each command here
    #[arg(long, value_name = "FOLDER", conflicts_with = "command")]
    folder: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Answer {
    let mut sower = super::Arguments::command().disable_help_subcommand(true);
    sower.build();
    if let Some(folder) = &arguments.folder {
        let created = std::fs::create_dir_all(folder);
        created.map_err(|cause| Error::File(format!("cannot create {}: {cause}", folder.display())))?;
        let shown = sower.get_subcommands().filter(|command| !command.is_hide_set());
        let commands: Vec<&Command> = shown.chain([&sower]).collect();
        for command in &commands {
            let name = command.get_display_name().unwrap_or(command.get_name());
            Destination::new(&folder.join(format!("{name}.1")), [])?.write(page(command)?)?;
        }
        say(format!("wrote {} to {}", counted(commands.len(), "page"), folder.display()))?;
        return Ok(true);
    }
    let command = match &arguments.command {
        None => &sower,
        Some(name) => sower.find_subcommand(name).ok_or_else(|| {
            Failure::Usage(format!("there is no command called {}; `sower --help` lists them", quoted(name)))
        })?,
    };
    Stdout.write_all(page(command)?.as_bytes())?;
    Ok(true)
}

fn page(command: &Command) -> io::Result<String> {
    // The generator would run the lines of the examples together as one paragraph.
    let examples = command.get_after_help().map(ToString::to_string);
    let mut roff = Vec::new();
    let source = concat!("sower ", env!("CARGO_PKG_VERSION"));
    Man::new(command.clone().after_help(None::<&str>)).source(source).render(&mut roff)?;
    let mut page = String::from_utf8_lossy(&roff).into_owned();
    if let Some(examples) = examples {
        page += ".SH EXAMPLES\n.nf\n";
        for line in examples.lines().filter(|line| *line != "Examples:") {
            page += &format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"));
        }
        page += ".fi\n";
    }
    Ok(page
        + ".SH EXIT STATUS\n0 if all is well; 1 if the answer is no, as for a mistake in a ruleset or a failed test; \
           2 if the call is wrong or a file cannot be read.\n")
}
