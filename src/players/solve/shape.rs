//! Facts about a game that follow from the shape of its rules. When in doubt, each says no.

use crate::engine::{Effect, Entry, Event, Lift, Place, Places, Rules, Target, any_leaf};

/// Whether these effects, and all inside them, pass a test.
fn all(effects: &[Effect], test: &impl Fn(&Effect) -> bool) -> bool {
    !any_leaf(effects, &|effect| !test(effect))
}

/// Whether a position repeats for the rules only when play comes back to the very same state.
pub fn repeats_plainly(rules: &Rules) -> bool {
    let ends = |effect: &Effect| {
        use Effect::{Draw, EndGame, EndRound, Lose, NoResult, Win};
        matches!(effect, EndRound(_) | EndGame | Win(_) | Lose(_) | Draw | NoResult)
    };
    let of_rules = rules.events.iter().flatten().map(|rule| &rule.effects);
    let mut effects = of_rules.chain(rules.actions.iter().map(|action| &action.effects));
    !rules.rounds
        && rules.on(Event::TurnStart).is_empty()
        && rules.on(Event::Position).iter().all(|rule| rule.choice.is_none() && all(&rule.effects, &ends))
        && effects.all(|effects| all(effects, &|effect| !matches!(effect, Effect::NextPlayer(_))))
}

/// For a two-player race to fill the stores that is sure to end: each place's steps from a store.
///
/// It is sure to end if every lap either banks a seed for good or only brings seeds nearer to a
/// store. That matters, since a lead greater than the seeds left wins nothing in a game that the
/// other side can keep going.
pub fn race(rules: &Rules) -> Option<Vec<u32>> {
    let is_plain = |event: Event, effect: &Effect| match effect {
        Effect::Transfer { to: Target::StoreOf(_), .. } | Effect::EndRound(None) | Effect::EndGame => true,
        Effect::Mark(..) | Effect::Unmark(..) | Effect::Set(..) => true,
        Effect::PlayAgain | Effect::EndMove => event.in_move() && event >= Event::Drop,
        _ => false,
    };
    let relays = |event: Event, effects: &[Effect]| {
        matches!(event, Event::LastSeed | Event::Continuation)
            && matches!(effects, [Effect::Sow(Some(Places::Subject | Places::Here), Entry::Onward)])
    };
    let plain_rules = Event::ALL.into_iter().filter(|&event| event != Event::Endless).all(|event| {
        rules.on(event).iter().all(|rule| {
            rule.choice.is_none()
                && (relays(event, &rule.effects) || all(&rule.effects, &|effect| is_plain(event, effect)))
        })
    });
    let plain_moves = rules.actions.iter().all(|action| {
        action.effects.is_empty() && action.first.is_none() && !matches!(action.lift, Lift::Nothing | Lift::Enter(_))
    });
    let fits = rules.board.seats == 2 && !rules.reads_repetitions && rules.stores_only_count();
    (fits && plain_rules && plain_moves).then(|| distances(rules))?
}

/// The most steps that a seed in each place can take before a store, if none can go round for ever.
fn distances(rules: &Rules) -> Option<Vec<u32>> {
    let board = &rules.board;
    let mut steps: Vec<(Place, Place)> = Vec::new();
    for (action, seat) in rules.actions.iter().flat_map(|action| board.all_seats().map(move |seat| (action, seat))) {
        let starts = match &action.from {
            Some(Places::Fixed(region)) => region.list(seat).to_vec(),
            _ => board.all_holes().collect(),
        };
        if action.headings.is_empty() {
            return None;
        }
        for heading in &action.headings {
            let next = rules.tracks[usize::from(action.track.0)].steps(seat, heading.direction);
            let mut seen = vec![false; board.places()];
            for mut place in starts.iter().copied() {
                while board.is_hole(place) && !std::mem::replace(&mut seen[place.index()], true) {
                    steps.push((place, next[place.index()]));
                    place = next[place.index()];
                }
            }
        }
    }
    steps.sort_unstable();
    steps.dedup();
    // The distances settle within one pass for each place, unless the steps form a circle.
    let mut distances = vec![0; board.places()];
    for _ in 0..=board.places() {
        let before = distances.clone();
        for &(from, to) in &steps {
            distances[from.index()] = distances[from.index()].max(distances[to.index()] + 1);
        }
        if distances == before {
            return Some(distances);
        }
    }
    None
}
