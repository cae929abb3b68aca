//! The command line: arguments in, one module a command.

mod audit;
mod balance;
mod check;
mod code;
mod collate;
mod complete_game;
mod completions;
mod diff;
mod engine;
mod explain;
mod figure;
mod fit;
mod fmt;
mod help;
mod list;
#[cfg(feature = "lsp")]
mod lsp;
mod man;
mod merge;
mod new;
mod output;
mod patience;
mod perft;
mod play;
mod progress;
#[cfg(feature = "web")]
mod publish;
mod replay;
mod report;
mod revision;
#[cfg(feature = "web")]
mod serve;
mod signals;
mod similar;
mod simulate;
mod solve;
mod start;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use output::Answer;

/// Write a mancala game as a short ruleset; play it, test it and audit it.
///
/// GAME is a catalogue name or a path, then any choices: `azigo`, `my.sow`, `azigo:item`,
/// `kalah:holes=4,seeds=3`.
#[derive(Parser)]
#[command(name = "sower", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    List(list::Arguments),
    Play(play::Arguments),
    New(new::Arguments),
    Check(check::Arguments),
    Fmt(fmt::Arguments),
    Explain(explain::Arguments),
    Test(test::Arguments),
    Diff(diff::Arguments),
    Replay(replay::Arguments),
    Audit(audit::Arguments),
    Fit(fit::Arguments),
    Collate(collate::Arguments),
    Similar(similar::Arguments),
    Simulate(simulate::Arguments),
    Balance(balance::Arguments),
    Merge(merge::Arguments),
    Solve(solve::Arguments),
    Perft(perft::Arguments),
    Figure(figure::Arguments),
    #[cfg(feature = "web")]
    Serve(serve::Arguments),
    #[cfg(feature = "web")]
    Publish(publish::Arguments),
    Engine(engine::Arguments),
    #[cfg(feature = "lsp")]
    Lsp(lsp::Arguments),
    Code(code::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

impl Command {
    fn writes_files(&self) -> bool {
        match self {
            Self::Check(arguments) => arguments.fix,
            #[cfg(feature = "web")]
            Self::Publish(_) => true,
            Self::New(_) | Self::Fmt(_) | Self::Explain(_) | Self::Figure(_) | Self::Play(_) | Self::Test(_) => true,
            Self::Audit(_) | Self::Fit(_) | Self::Collate(_) | Self::Similar(_) => true,
            Self::Simulate(_) | Self::Balance(_) | Self::Man(_) => true,
            _ => false,
        }
    }
}

/// Runs the `sower` command. It is public only so that the binary can call it.
pub fn main() -> ExitCode {
    if let Some(line) = complete_game::requested_line() {
        return output::exit_code(complete_game::run(&line));
    }
    // Only a call that is not to be run needs the grouped help, so no other pays for making it.
    let with_help = |refusal| help::grouped(Arguments::command()).try_get_matches().err().unwrap_or(refusal).exit();
    let Arguments { command } = Arguments::try_parse().unwrap_or_else(with_help);
    if command.writes_files() {
        signals::listen();
    }
    output::exit_code(match command {
        Command::List(arguments) => list::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::New(arguments) => new::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Collate(arguments) => collate::run(&arguments),
        Command::Similar(arguments) => similar::run(&arguments),
        Command::Simulate(arguments) => simulate::run(&arguments),
        Command::Balance(arguments) => balance::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Figure(arguments) => figure::run(&arguments),
        #[cfg(feature = "web")]
        Command::Serve(arguments) => serve::run(&arguments),
        #[cfg(feature = "web")]
        Command::Publish(arguments) => publish::run(&arguments),
        Command::Engine(arguments) => engine::run(&arguments),
        #[cfg(feature = "lsp")]
        Command::Lsp(arguments) => lsp::run(&arguments),
        Command::Code(arguments) => code::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Man(arguments) => man::run(&arguments),
    })
}
