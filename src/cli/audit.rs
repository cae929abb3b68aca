//! `sower audit`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::Answer;
use super::output::{Stdout, form, json_text, offered, warn_of_encoding};
use super::progress::watch;
use super::start::Start;
use crate::Ruleset;
use crate::files::format::Format;
use crate::files::{self, Destination};
use crate::record;
use crate::render::audit::{self as render, Detail};
use crate::study::audit::{self, Settings};

/// Find what a description leaves open, what it gets wrong, and which reading fits its evidence
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower audit wari
  sower audit azigo:reserve=nine
  sower audit my.sow --records notebook.txt --effort 10
  sower audit my.sow --output appendix.html
  sower audit azigo --field-sheet --output questions.html

The exit status is 1 if the description contradicts itself or its evidence.")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,
    /// Take the recorded games of this file as evidence. It may be given several times
    #[arg(long, value_name = "FILE")]
    records: Vec<PathBuf>,
    /// Search this many times as hard as usual, from 0.001 to 1000
    #[arg(long, value_name = "TIMES", default_value_t = Settings::default().effort, value_parser = effort)]
    effort: f64,
    /// Count a game as unfinished after this many moves
    #[arg(long, value_name = "M", default_value_t = Settings::default().moves as u32, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    max_moves: u32,
    /// The same seed gives the same report, on any number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Show the notes in full, and every table
    #[arg(long)]
    all: bool,
    /// Give each open point as a question for a player, with its board, in place of the report
    #[arg(long, conflicts_with_all = ["json", "all"])]
    field_sheet: bool,
    /// Give the report as JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Give the report as Markdown, with the rules in English and a citation
    #[arg(long, group = "form")]
    markdown: bool,
    /// Give the report as one HTML page to print, with the same, and its boards and plots
    #[arg(long, group = "form")]
    html: bool,
    /// Write the report to this file. A name that ends in `.md`, `.html` or `.json` chooses that format
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn effort(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|effort| crate::limits::EFFORT.contains(effort))
        .ok_or("it must be a number from 0.001 to 1000")
}

pub fn run(arguments: &Arguments) -> Answer {
    let ruleset = Ruleset::load(&arguments.start.game)?;
    let read = |path: &PathBuf| files::read(path, record::FILE_BYTES).map(Arc::new);
    let settings = Settings {
        seed: arguments.seed,
        effort: arguments.effort,
        moves: arguments.max_moves as usize,
        position: arguments.start.position.position.clone(),
        records: arguments.records.iter().map(read).collect::<Result<_, _>>()?,
    };
    let inputs = || ruleset.document.sources.0.iter().chain(&settings.records);
    let offered = offered([arguments.json, arguments.markdown, arguments.html], !arguments.field_sheet);
    let (destination, format) = Destination::for_output(arguments.output.as_deref(), offered, inputs())?;
    inputs().for_each(|input| warn_of_encoding(input));
    let report = watch(|progress| audit::run(&ruleset, &settings, progress))?;
    let detail = match format {
        Format::Text if arguments.all => Detail::Full,
        Format::Text => Detail::Brief,
        _ => Detail::Appendix,
    };
    let text = match format {
        Format::Json => json_text(&report)?,
        _ if arguments.field_sheet => render::field_sheet(&report, &ruleset).write(form(format), &ruleset),
        _ => render::report(&report, &ruleset, detail).write(form(format), &ruleset),
    };
    match destination {
        Some(mut destination) => destination.write_here_or_beside(text)?,
        None => Stdout.write_all(text.as_bytes())?,
    }
    Ok(!report.is_contradicted())
}
