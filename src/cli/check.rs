//! `sower check`.

use super::Answer;
use super::output::{diagnose, json, say};
use crate::text::counted;
use crate::{Diagnostic, Ruleset, catalogue, limits};

/// Find every mistake in rulesets, under each variant and reading
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sower check my.sow\n  sower check rulesets --json")]
pub struct Arguments {
    /// Paths, folders or catalogue names
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    /// Print the diagnostics as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Answer {
    let mut all: Vec<Diagnostic> = Vec::new();
    for game in catalogue::expand_folders(&arguments.games)? {
        let diagnostics = Ruleset::check(&game)?;
        if !arguments.json {
            diagnose(&diagnostics);
            let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
            let is_cut_short = diagnostics.len() > limits::DIAGNOSTICS;
            say(match (errors, diagnostics.len() - errors) {
                // The compiler stops looking at its limit, and says so in one more diagnostic.
                (0, _) if is_cut_short => format!("{game}: ok, with more than {} warnings", limits::DIAGNOSTICS),
                (_, 0) if is_cut_short => format!("{game}: more than {} errors", limits::DIAGNOSTICS),
                _ if is_cut_short => format!("{game}: more than {} errors and warnings", limits::DIAGNOSTICS),
                (0, 0) => format!("{game}: ok"),
                (0, warnings) => format!("{game}: ok, with {}", counted(warnings, "warning")),
                _ => format!("{game}: {}", counted(errors, "error")),
            })?;
        }
        all.extend(diagnostics);
    }
    if arguments.json {
        json(&serde_json::json!({ "diagnostics": all }))?;
    }
    Ok(!all.iter().any(Diagnostic::is_error))
}
