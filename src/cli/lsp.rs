//! `sower lsp`.

use std::io::{BufReader, stdin};

use super::Answer;
use super::output::{Failure, Stdout};

/// Serve an editor by the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sower lsp    (an editor starts this; docs/editors.md gives the set-up)")]
pub struct Arguments {
    /// Changes nothing; some editors always pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: &Arguments) -> Answer {
    crate::lsp::serve(BufReader::new(stdin()), Stdout)
        .map_err(|cause| Failure::Usage(format!("the connection to the editor failed: {cause}")))
}
