//! What can be proved from the shape of the compiled rules alone. When in doubt, each proof fails.

mod conditions;
mod stores;
mod termination;

pub use conditions::impossibility;
pub use stores::{play_ignores_stores, stores_only_count};
pub use termination::{moves_end, repeats_plainly, rounds_end, steps_to_store};

use crate::engine::EffectTrait::{Banks, Decides, EndsRound, FillsHand, LeavesTrack, Redistributes, Refills};
use crate::engine::{Event, Expression, Lift, Number, OriginKind, Place, Places, Rules, Seat, Who, can};

fn on_tracks(rules: &Rules, seat: Seat) -> impl Iterator<Item = Place> {
    rules.tracks.iter().flat_map(move |track| track.region.list(seat).iter().copied())
}

/// Whether some track passes through a store, or a path may.
pub fn sows_into_stores(rules: &Rules) -> bool {
    !rules.paths.is_empty() || rules.tracks.iter().any(|track| track.region.has_store(&rules.board))
}

/// Whether a track or a path names a store.
pub fn names_store_to_sow(rules: &Rules) -> bool {
    let is_store = |part| match part {
        Expression::Places(Places::Fixed(region)) => region.has_store(&rules.board),
        part => matches!(part, Expression::Places(Places::Store(_))),
    };
    rules.tracks.iter().any(|track| track.region.has_store(&rules.board))
        || rules.paths.iter().flat_map(|path| &path.parts).any(|part| Expression::Places(part).contains(&is_store))
}

/// Whether a seed may drop in a place that no track has.
fn sows_off_track(rules: &Rules) -> bool {
    let is_elsewhere = |first: &Places| match first {
        Places::Origin | Places::Here | Places::Subject => false,
        Places::Fixed(region) => rules
            .board
            .all_seats()
            .any(|seat| region.list(seat).iter().any(|&place| on_tracks(rules, seat).all(|it| it != place))),
        _ => true,
    };
    rules.leaves_tracks()
        || rules.can(&[LeavesTrack])
        || rules.actions.iter().any(|action| action.first.as_ref().is_some_and(is_elsewhere))
}

/// Whether a score can change other than by the sharing of leftovers.
pub fn scores_can_change(rules: &Rules) -> bool {
    let mut in_play = rules.effect_lists().filter(|&(origin, _)| rules.origin(origin).kind != OriginKind::Leftovers);
    rules.score != Number::Seeds(Places::Store(Who::Mover))
        || in_play.any(|(_, effects)| can(effects, &[Banks, FillsHand, Redistributes, Refills]))
        || sows_off_track(rules)
        || plays_from_stores(rules)
        || sows_into_stores(rules)
}

/// Whether some move takes its seeds from a store.
pub fn plays_from_stores(rules: &Rules) -> bool {
    rules.actions.iter().any(|it| matches!(it.lift, Lift::Enter(_)) || matches!(it.from, Some(Places::Store(_))))
}

/// Whether the file states a rule that can end a round with a result. The rule for an endless move does not count.
pub fn has_ending_rule(rules: &Rules) -> bool {
    let events = Event::ALL.into_iter().filter(|event| ![Event::Endless, Event::BetweenRounds].contains(event));
    let stated = events.flat_map(|event| rules.on(event)).filter(|rule| rules.origin(rule.origin).span.is_some());
    let mut lists = stated.map(|rule| &rule.effects).chain(rules.actions.iter().map(|action| &action.effects));
    lists.any(|effects| can(effects, &[EndsRound, Decides]))
}

/// Whether each player sows only into his own places.
pub fn sowing_stays_home(rules: &Rules) -> bool {
    let is_home = |seat| on_tracks(rules, seat).all(|place| rules.owners[place.index()] == Some(seat));
    rules.builtin.owner.is_none() && !sows_off_track(rules) && rules.board.all_seats().all(is_home)
}
