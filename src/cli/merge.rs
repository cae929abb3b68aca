//! `sower merge`.

use std::path::{Path, PathBuf};

use super::Answer;
use super::output::Failure;
use crate::files;
use crate::study::simulate::shard::{self, Merger, Shard};

/// Add up the shards of a simulation, and report it as one run would
#[derive(clap::Args)]
#[command(after_help = "Example:
  sower simulate oware --shard 1/2 --output 1.json
  sower simulate oware --shard 2/2 --output 2.json
  sower merge 1.json 2.json")]
pub struct Arguments {
    /// Every shard that `sower simulate --shard` wrote, each once, in any order. A folder stands for
    /// the `.json` files in it
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Answer {
    let mut merger: Option<Merger> = None;
    for path in &files::with_folders_opened(&arguments.shards, "json")? {
        let (source, shard) = (path.display().to_string(), read(path)?);
        match &mut merger {
            Some(merger) => merger.add(&source, &shard).map_err(Failure::Usage)?,
            None => merger = Some(Merger::new(&source, shard)),
        }
    }
    let merger = merger.ok_or_else(|| Failure::Usage("name the shards to merge".into()))?;
    let (reports, comparison) = merger.finish().map_err(Failure::Usage)?;
    super::simulate::show(&reports, comparison, arguments.json)
}

fn read(path: &Path) -> Result<Shard, Failure> {
    let refuse = |fault: String| Failure::Usage(format!("{} {fault}", path.display()));
    let source = files::read(path, shard::FILE_BYTES)?;
    if let Some(found) = source.not_text {
        return Err(refuse(format!("is not a shard; it is {}", found.what)));
    }
    Shard::parse_complete(&source.text).map_err(refuse)
}
