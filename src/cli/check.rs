//! `sower check`.

use super::Answer;
use super::output::{diagnose, json, note, say};
use crate::catalogue::FilesAndCatalogue;
use crate::files::encoding::encode_like;
use crate::files::{self, Destination};
use crate::resolve::Document;
use crate::text::counted;
use crate::{Diagnostic, Error, Ruleset, catalogue, limits};

/// Find every mistake in rulesets, under each variant and reading
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sower check my.sow\n  sower check --fix my.sow\n  sower check rulesets --json")]
pub struct Arguments {
    /// Paths, folders or catalogue names
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    /// Print the diagnostics as JSON
    #[arg(long)]
    json: bool,
    /// First make each fix that is sure, and save the file
    #[arg(long)]
    pub fix: bool,
}

pub fn run(arguments: &Arguments) -> Answer {
    let mut all: Vec<Diagnostic> = Vec::new();
    for game in catalogue::expand_folders(&arguments.games)? {
        if arguments.fix {
            fix(&game)?;
        }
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

/// Makes the sure fixes in a game's file, which keeps its encoding. A catalogue game has none.
fn fix(game: &str) -> Result<(), Error> {
    let Some(path) = Ruleset::open(game)?.0.sources.0[0].path.clone() else { return Ok(()) };
    let (source, bytes) = files::read_file_or_input(&path, limits::FILE_BYTES)?;
    let (encoding, is_whole) = (source.encoding, encode_like(&bytes, source.encoding, &source.text) == bytes);
    match Document::read(source, &FilesAndCatalogue).fixed(&FilesAndCatalogue) {
        (_, 0) => {}
        _ if !is_whole => {
            return Err(Error::File(format!("cannot fix {game}: it has a damaged character, which would be lost")));
        }
        (text, count) => {
            Destination::holding(&path, &bytes)?.write(encode_like(&bytes, encoding, &text))?;
            note(format!("{game}: mended {}", counted(count, "mistake")));
        }
    }
    Ok(())
}
