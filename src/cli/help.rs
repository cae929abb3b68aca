//! `sower --help`, with the commands grouped by job.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

const JOBS: [(&str, &[&str]); 7] = [
    ("Play", &["list", "play", "serve", "publish"]),
    ("Write a ruleset", &["new", "check", "fmt", "code", "explain", "figure"]),
    ("Study a description", &["audit", "replay", "fit", "collate", "similar"]),
    ("Test a variant", &["test", "diff"]),
    ("Measure a game", &["balance", "simulate", "merge", "solve", "perft"]),
    ("Work with other programs", &["engine", "lsp"]),
    ("Get help", &["man", "completions", "help"]),
];

pub fn grouped(mut sower: Command) -> Command {
    sower.build();
    let (heading, mut template) = (*sower.get_styles().get_header(), StyledStr::new());
    template.push_str("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (job, names) in JOBS {
        let entries = names.iter().filter_map(|&name| {
            let about = sower.find_subcommand(name)?.get_about().cloned().unwrap_or_default();
            Some(Command::new(name).about(about))
        });
        let mut list =
            Command::new("").disable_help_subcommand(true).subcommands(entries).help_template("{subcommands}");
        let _ = writeln!(template, "{heading}{job}:{heading:#}\n{}", list.render_help().ansi());
    }
    let _ = write!(template, "{heading}Options:{heading:#}\n{{options}}");
    sower.help_template(template)
}
