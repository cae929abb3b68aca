//! `sower fit`.

use std::path::PathBuf;
use std::sync::Arc;

use super::audit::effort;
use super::output::Failure;
use super::progress::watch;
use super::{Answer, report};
use crate::files::format::Format;
use crate::files::{self, Destination};
use crate::study::fit;
use crate::{Ruleset, record, render};

/// Find the rules that recorded play allows, keeping all that the file states
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower fit fragment.sow
  sower fit fragment.sow --records notebook.txt --write fitted.sow
  sower fit fragment.sow --output fit.html

The evidence is the file's examples and the records. The exit status is 1 if no rules were found to fit it.")]
pub struct Arguments {
    /// A catalogue name or a path, with any choices. It may be a fragment, if it gives the board
    game: String,
    /// Files of recorded games, as with `--records`
    #[arg(value_name = "RECORDS")]
    files: Vec<PathBuf>,
    /// Take the recorded games of this file as evidence. It may be given several times
    #[arg(long, value_name = "FILE")]
    records: Vec<PathBuf>,
    /// Try up to this many times as many rules as usual, from 0.001 to 1000
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = effort)]
    effort: f64,
    /// Save the first candidate as a whole ruleset, in a new file
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    /// List every line that was searched
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    report: report::Flags,
}

pub fn run(arguments: &Arguments) -> Answer {
    let ruleset = Ruleset::load(&arguments.game)?;
    let read = |path: &PathBuf| files::read(path, record::FILE_BYTES).map(Arc::new);
    let records: Vec<_> = arguments.files.iter().chain(&arguments.records).map(read).collect::<Result<_, _>>()?;
    let report = arguments.report.prepare(ruleset.document.sources.0.iter().chain(&records))?;
    if let Some(path) =
        arguments.write.as_ref().filter(|path| path.extension().is_none_or(|it| !it.eq_ignore_ascii_case("sow")))
    {
        return Err(Failure::Usage(format!("cannot write {}: the name of a ruleset ends in `.sow`", path.display())));
    }
    let saved = arguments.write.as_deref().map(Destination::unused).transpose()?;
    let found = watch(|progress| fit::run(&ruleset, &records, arguments.effort, progress))?;
    let first = found.candidates.first().filter(|first| first.fits);
    let document = render::fit::report(&found, &ruleset, arguments.all || report.format != Format::Text);
    report.give(&found, document, &ruleset)?;
    match (saved, first) {
        (Some(mut saved), Some(first)) => saved.write_here_or_beside(&first.ruleset)?,
        (Some(saved), None) => {
            super::output::note(format!("{} was not written, as no rules fit", saved.path().display()))
        }
        (None, _) => {}
    }
    Ok(first.is_some())
}
