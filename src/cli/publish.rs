//! `sower publish`.

use std::path::PathBuf;

use super::Answer;
use super::output::{Failure, note, warn_of_encoding};
use crate::Ruleset;
use crate::files::Destination;
use crate::files::format::Format;
use crate::server::module;
use crate::text::counted;
use crate::workbench::publish;

/// Write one HTML file that plays games against the computer, with their rules and sources
///
/// The file works from disk, with no network. It holds Sower as WebAssembly, which must have been built once with
/// `sh src/wasm/build.sh`. If that was given a folder, set SOWER_STATIC to it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sower publish azigo --output azigo.html\n  \
    sower publish my.sow oware kalah:seeds=3 --output games.html")]
pub struct Arguments {
    /// The games, each a catalogue name or a path, with any choices
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    /// The `.html` file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(Arguments { games, output }: &Arguments) -> Answer {
    publish::check_count(games.len()).map_err(Failure::Usage)?;
    let rulesets = games.iter().map(|game| Ruleset::load(game)).collect::<Result<Vec<_>, _>>()?;
    rulesets.iter().try_for_each(publish::check_playable)?;
    let inputs = || rulesets.iter().flat_map(|ruleset| &ruleset.document.sources.0);
    let mut destination = Destination::new(output, inputs())?;
    Format::for_name(output, &[Format::Html])?;
    inputs().for_each(|input| warn_of_encoding(input));
    let page = publish::html_file(&rulesets, &module::in_base64()?);
    destination.write(&page)?;
    let size = page.len() as f64 / 1e6;
    note(format!("Wrote {}: {}, {size:.1} MB.", output.display(), counted(rulesets.len(), "game")));
    Ok(true)
}
