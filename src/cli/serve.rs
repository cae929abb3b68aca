//! `sower serve`.

use std::path::PathBuf;

use super::Answer;
use super::output::{Failure, note, say};
use super::signals::{self, Response};
use crate::server::{Folder, Server};

/// Open the workbench: browse, play, edit and audit rulesets in a browser
///
/// It listens on this computer only, and reads and writes only the `.sow` files under one folder.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sower serve\n  sower serve my.sow\n  sower serve rulesets --port 8000 --no-open")]
pub struct Arguments {
    /// A folder of rulesets, or one ruleset to open with its folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The port to listen on; 0 takes any that is free [default: 7697, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(arguments: &Arguments) -> Answer {
    let folder = Folder::open(&arguments.path)?;
    let serving = format!("Serving the rulesets in {}. Ctrl-C stops.", folder.root().display());
    let server = Server::bind(folder, arguments.port).map_err(|cause| {
        Failure::Usage(format!("cannot listen on that port: {cause}; `--port 0` takes any that is free"))
    })?;
    signals::respond_with(Response::WindDown(Box::new(|| {
        crate::files::stop_writing();
        std::process::exit(0);
    })));
    let url = server.url();
    say(&url)?;
    note(serving);
    if !arguments.no_open {
        // An opener may not return until the browser closes.
        std::thread::spawn(move || {
            open::that(url).unwrap_or_else(|_| note("No browser could be opened; open the address above in one."));
        });
    }
    server.run().map_err(|cause| Failure::Usage(format!("the workbench has stopped: {cause}")))?;
    Ok(true)
}
