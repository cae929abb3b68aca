//! `sower completions`.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory, ValueHint};

use super::Answer;
use super::output::Stdout;
use crate::Ruleset;
use crate::diagnostic::Code;

/// Print a script that completes commands, flags and game names in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower completions bash > ~/.local/share/bash-completion/completions/sower
  sower completions fish > ~/.config/fish/completions/sower.fish
  sower completions powershell >> $PROFILE")]
pub struct Arguments {
    /// The shell to write for
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments) -> Answer {
    // The generator panics if it cannot write, and a closed pipe is no error.
    let mut script = Vec::new();
    let lists_games = arguments.shell != clap_complete::Shell::Zsh;
    let mut command = super::Arguments::command().mut_subcommands(|command| suggest(command, lists_games));
    clap_complete::generate(arguments.shell, &mut command, "sower", &mut script);
    Stdout.write_all(&script)?;
    Ok(true)
}

/// zsh offers either a list of values or files, and a path is the longer to type.
fn suggest(command: Command, lists_games: bool) -> Command {
    command.mut_args(|argument| match argument.get_value_names() {
        Some([name]) if name == "GAME" && lists_games => {
            argument.value_parser(PossibleValuesParser::new(Ruleset::catalogue()))
        }
        Some([name]) if name == "GAME" => argument.value_hint(ValueHint::FilePath),
        _ if argument.get_id() == "code" => {
            argument.value_parser(PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name())))
        }
        _ => argument,
    })
}
