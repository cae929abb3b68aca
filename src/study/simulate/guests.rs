//! Asks guests for their moves in simulated games, and counts the games that they forfeit.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Settings;
use crate::Game;
use crate::engine::{Rules, Seat, Silent, Verdict};
use crate::players::Stop;
use crate::players::guest::{Cause, Forfeit, Sitting};

/// The guests at one game.
pub(super) struct Guests {
    /// The game as they are shown it.
    game: Game,
    /// The indexes of the moves that have been made since one was last asked.
    unshown: Vec<usize>,
    /// For each entry in the list of players.
    sittings: Vec<Option<Box<dyn Sitting>>>,
}

/// How one game was forfeited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForfeitedGame {
    pub seat: Seat,
    /// The entry in the list of players.
    pub entry: usize,
    pub forfeit: Forfeit,
    pub position: String,
}

/// By entry in the list of players and by cause: how many games, and the first of them with its index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ForfeitCounts(BTreeMap<(usize, Cause), (u64, u64, ForfeitedGame)>);

/// The games that one player forfeited for one cause.
#[derive(Clone, Debug, Serialize)]
pub struct Forfeits {
    pub player: String,
    #[serde(skip)]
    pub entry: usize,
    pub cause: Cause,
    pub games: u64,
    /// What happened in the first of them.
    pub reason: String,
    /// That game's number from 1, and its last position.
    pub number: u64,
    pub position: String,
}

impl Guests {
    /// `None` if all the players are Sower's own.
    pub fn seat(start: &Game, settings: &Settings) -> Option<Self> {
        let sittings: Vec<_> = settings.players.iter().map(|player| player.sit()).collect();
        sittings.iter().any(Option::is_some).then(|| Self { game: start.clone(), unshown: Vec::new(), sittings })
    }

    pub fn note(&mut self, chosen: usize) {
        self.unshown.push(chosen);
    }

    /// The move of an entry in the list of players, if that is a guest.
    pub fn ask(&mut self, entry: usize, stop: Stop) -> Option<Result<usize, Box<ForfeitedGame>>> {
        let (sitting, game) = (self.sittings[entry].as_mut()?, &mut self.game);
        self.unshown.drain(..).for_each(|index| game.play_nth(index, &mut Silent));
        let forfeited =
            |forfeit| Box::new(ForfeitedGame { seat: game.state.player(), entry, forfeit, position: game.position() });
        Some(sitting.choose(game, stop).map_err(forfeited))
    }
}

impl ForfeitedGame {
    /// The other side wins, if there is just one.
    pub fn verdict(&self, rules: &Rules) -> Verdict {
        let mut others =
            rules.board.all_seats().filter(|&seat| rules.side(seat) == seat && !rules.same_side(seat, self.seat));
        match (others.next(), others.next()) {
            (None, _) => Verdict::Loss,
            (Some(other), None) => Verdict::Win(other),
            _ => Verdict::NoResult,
        }
    }
}

impl ForfeitCounts {
    pub(super) fn record(&mut self, games: u64, index: u64, first: &ForfeitedGame) {
        let known = self.0.entry((first.entry, first.forfeit.cause)).or_insert_with(|| (0, index, first.clone()));
        known.0 += games;
        if index < known.1 {
            (known.1, known.2) = (index, first.clone());
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        other.0.values().for_each(|(games, index, first)| self.record(*games, *index, first));
    }

    pub(super) fn report(&self, players: &[String]) -> Vec<Forfeits> {
        let each = self.0.values().map(|(games, index, first)| Forfeits {
            player: players[first.entry].clone(),
            entry: first.entry,
            cause: first.forfeit.cause,
            games: *games,
            reason: first.forfeit.reason.clone(),
            number: index + 1,
            position: first.position.clone(),
        });
        each.collect()
    }
}
