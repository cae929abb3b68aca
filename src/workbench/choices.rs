//! What the page says when play waits for something other than a plain move, and when a lot or a round is settled.

use serde::Serialize;

use crate::engine::{
    Action, Effect, Event, Granularity, Happening, Move, Observer, OriginKind, Places, Rules, Seat, Stage, State,
    Target, Who,
};
use crate::render::narration::{place_in_words, round_in_words};
use crate::render::prose;
use crate::{Game, Player};

/// What the player must decide.
#[derive(Serialize)]
pub struct Prompt {
    text: String,
    /// The name of each option that is open, with what it does.
    options: Vec<(String, String)>,
}

fn action(rules: &Rules, chosen: Move) -> &Action {
    &rules.actions[usize::from(chosen.action)]
}

/// `None` for an ordinary move.
pub fn prompt(game: &Game) -> Option<Prompt> {
    let (rules, state, player) = (game.rules(), &game.state, game.player());
    let plain = |text: &str| Some(Prompt { text: text.into(), options: Vec::new() });
    let Stage::Choice { event, rule, chooser } = state.stage else {
        let is_racing = state.stage == Stage::Move && (state.race(rules).is_some() || state.is_race_turn(rules));
        return plain("This is a race. The players choose one after another, and then sow at the same time.")
            .filter(|_| is_racing);
    };
    let origin = rules.origin(rules.on(event)[rule as usize].origin);
    let next =
        state.cursor.here.some().filter(|_| event == Event::BeforeDrop).map(|it| place_in_words(&rules.board, it));
    let text = match origin.kind {
        OriginKind::Layout if game.is_chance() => return plain("The seeds are laid out by lot."),
        OriginKind::Layout => return plain("Choose a ringed hole to put seeds in."),
        OriginKind::Steering => return plain("Choose the ringed hole that the next seed falls in."),
        OriginKind::Carrying => return plain("Choose the ringed hole that the seeds go to."),
        OriginKind::DropOrder => return plain(&format!("Which seed falls in {}?", next.unwrap_or_default())),
        _ if game.is_chance() => format!("Lots are drawn because {}.", origin.reason),
        _ => format!("{player} has a choice because {}.", origin.reason),
    };
    let text = next.into_iter().fold(text, |text, next| format!("{text} The next seed is due in {next}."));
    let mut open = game.legal.clone();
    open.dedup_by_key(|option| option.action);
    let options = || open.iter().map(|&option| action(rules, option));
    let meanings = prose::options_in_words(&game.ruleset.compiled, chooser, options());
    Some(Prompt { text, options: options().map(|option| option.name.clone()).zip(meanings).collect() })
}

/// The player whom an option begins by giving seeds, or the next move.
fn favoured(rules: &Rules, option: &Action) -> Option<Seat> {
    match option.effects.first()? {
        Effect::NextPlayer(Who::Fixed(seat))
        | Effect::Transfer {
            to: Target::StoreOf(Who::Fixed(seat)) | Target::Places(Places::Store(Who::Fixed(seat))),
            ..
        } => Some(*seat),
        Effect::Transfer { to: Target::Places(Places::Fixed(region)), .. } => {
            let is_only_place = |store| rules.board.all_seats().all(|seat| region.list(seat) == [store]);
            rules.board.all_seats().find(|&seat| is_only_place(rules.board.store(seat)))
        }
        _ => None,
    }
}

/// How the lot falls if this legal move is drawn. `None` if it is no lot, or only lays out a seed.
pub fn lot_in_words(game: &Game, index: usize) -> Option<String> {
    let rules = game.rules();
    (game.is_chance() && game.state.to_lay_out(rules) == 0).then_some(())?;
    let option = action(rules, game.legal[index]);
    let meaning = prose::options_in_words(&game.ruleset.compiled, game.state.player(), [option].into_iter()).concat();
    Some(match favoured(rules, option) {
        Some(seat) => format!("{} wins the lot: {meaning}.", Player::at(seat)),
        None => format!("The lot falls on {}: {meaning}.", game.moves()[index]),
    })
}

/// Notes the result of the latest round that a move ends.
pub struct RoundWatcher<'r> {
    pub rules: &'r Rules,
    pub result: Option<String>,
}

impl Observer for RoundWatcher<'_> {
    const GRANULARITY: Granularity = Granularity::Rules;

    fn see(&mut self, happening: Happening, state: &State) {
        if let Happening::RoundOver { winner } = happening {
            self.result = Some(round_in_words(self.rules, state, winner) + ".");
        }
    }
}
