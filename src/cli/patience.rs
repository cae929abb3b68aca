//! The flag of the commands that can seat another program.

use std::time::Duration;

use crate::players::{PATIENCE, Strategy, parse_duration};

#[derive(clap::Args)]
pub struct Patience {
    /// A `cmd:` player forfeits the game if a move takes it longer than this: `500ms`, `2m` [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    answer_within: Option<Duration>,
}

impl Patience {
    pub fn given_to(&self, player: &Strategy) -> Strategy {
        player.clone().with_patience(self.answer_within.unwrap_or(PATIENCE))
    }
}
