//! Every move that a ruleset could ever offer, numbered, and positions as numbers: what a learning agent needs.

use std::collections::HashMap;

use crate::engine::{Action, Direction, Lift, Move, Place, Places, Rules, Stage, State};
use crate::notation::moves;
use crate::{Error, Game};

const MOST: usize = 1_000_000;

pub struct Actions {
    /// By place, and then the moves that have no place. `pass` is last.
    pub names: Vec<String>,
    /// The moves from each place and then from none, in order, each with its number.
    numbers: Vec<Vec<(Move, usize)>>,
}

impl Actions {
    /// Moves of one name share a number, as when two rules each offer a `stop`. They are never legal together.
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        let (mut all, places) = (Vec::new(), rules.board.places());
        for (index, action) in (0..).zip(&rules.actions) {
            let directions = [Direction::Anticlockwise, Direction::Clockwise];
            let numbers = if matches!(action.lift, Lift::AnyNumber | Lift::Naming(_)) {
                1..=rules.total_seeds() as u16
            } else {
                0..=0
            };
            let could_begin = |&place: &Place| action.from.as_ref().is_some_and(|from| could_have(rules, from, place));
            for place in
                rules.board.all_places().filter(could_begin).chain(action.from.is_none().then_some(Place::NONE))
            {
                for &direction in &directions[..1 + usize::from(goes_either_way(action))] {
                    all.extend(numbers.clone().map(|seeds| Move { action: index, place, direction, seeds }));
                }
                if all.len() > MOST {
                    return Err(Error::Request("this ruleset has more than the limit of 1,000,000 actions".into()));
                }
            }
        }
        all.sort_unstable_by_key(|&it| (it.place, it));
        all.push(Move::PASS);
        // A move's name depends only on the others from its hole, or from any store.
        let is_store = |it: &Move| rules.board.keeper(it.place).is_some();
        let rivals = all.chunk_by(|one, next| one.place == next.place || (is_store(one) && is_store(next)));
        let (mut actions, mut by_name) =
            (Self { names: Vec::new(), numbers: vec![Vec::new(); places + 1] }, HashMap::new());
        for (&candidate, name) in all.iter().zip(rivals.flat_map(|rivals| moves::names(rules, rivals))) {
            let number = by_name.entry(name).or_insert_with_key(|name| {
                actions.names.push(name.clone());
                actions.names.len() - 1
            });
            actions.numbers[candidate.place.index().min(places)].push((candidate, *number));
        }
        Ok(actions)
    }

    /// The number of each legal move, in the order of [`Game::moves`].
    /// A move has none only if its position was set up with more seeds than the game has.
    pub fn legal(&self, game: &Game) -> impl ExactSizeIterator<Item = Option<usize>> {
        game.legal.iter().map(|&legal| {
            let has_direction = game.rules().actions.get(usize::from(legal.action)).is_some_and(goes_either_way);
            let listed = if has_direction { legal } else { Move { direction: Direction::Anticlockwise, ..legal } };
            let numbers = &self.numbers[legal.place.index().min(self.numbers.len() - 1)];
            numbers.binary_search_by_key(&listed, |entry| entry.0).ok().map(|at| numbers[at].1)
        })
    }
}

fn goes_either_way(action: &Action) -> bool {
    action.headings.iter().any(|heading| heading.direction != action.headings[0].direction)
}

/// False only if a list can never have this place.
fn could_have(rules: &Rules, places: &Places, place: Place) -> bool {
    match places {
        Places::Fixed(region) => rules.board.all_seats().any(|seat| region.contains(seat, place)),
        Places::Store(_) => !rules.board.is_hole(place),
        Places::Union(parts) => parts.iter().any(|part| could_have(rules, part, place)),
        Places::Within(one, other) => could_have(rules, one, place) && could_have(rules, other, place),
        Places::Except(inner, _)
        | Places::Where(inner, _)
        | Places::While(inner, _)
        | Places::First(_, inner)
        | Places::Reversed(inner)
        | Places::Fullest(inner) => could_have(rules, inner, place),
        _ => true,
    }
}

/// A position as a list whose length depends only on the ruleset. `docs/python.md` gives its layout.
pub fn features(rules: &Rules, state: &State) -> Vec<i32> {
    let mut features = state.places(rules).to_vec();
    features.extend(rules.board.all_seats().map(|seat| i32::from(seat == state.player())));
    features.push(state.round as i32);
    features.extend(rules.registers.iter().flat_map(|register| state.values(register)));
    if rules.actions.len() > rules.openings {
        let choice = match state.stage {
            Stage::Choice { event, rule, .. } => rules.on(event)[rule as usize].choice.as_ref(),
            _ => None,
        };
        let (cursor, choice) = (state.cursor, choice.map_or(0, |choice| choice.options.start + 1 - rules.openings));
        features.extend([choice as i32, cursor.hand, Place::encode(cursor.here.some()), cursor.direction.sign()]);
    }
    features
}
