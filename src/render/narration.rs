//! What a move did, in words, each sentence with the rule that did it.

use std::collections::{BTreeMap, VecDeque};

use super::board::is_for_readers;
use crate::engine::{
    Board, Builtin, Direction, Happening, Interpreter, Lifetime, Observer, OriginId, Per, Place, RegisterId,
    RegisterKind, Rules, Seat, State,
};
use crate::notation::{place_name, position};
use crate::text::{counted, listed};
use crate::{Player, Ruleset};

/// Of a long move, this many sentences are kept from its beginning and as many from its end.
const INCIDENTS_AT_EACH_END: usize = 12;
const BRIEF_INCIDENTS_AT_EACH_END: usize = 4;

/// An observer that describes a move in English. Play the move with it, then call [`Narrator::finish`].
pub struct Narrator<'r> {
    rules: &'r Rules,
    is_brief: bool,
    first: Vec<(Incident, Option<OriginId>)>,
    last: VecDeque<(Incident, Option<OriginId>)>,
    left_out: u64,
    origin: Option<OriginId>,
    /// The places whose seeds have been lifted for the next lap.
    lifted: Vec<Place>,
    /// The rule that made the latest incident is still acting, so a similar one may be merged into it.
    can_join: bool,
    /// For each player in a race, the seeds that he has dropped since he was last spoken of, and the latest place.
    untold: BTreeMap<Seat, (i32, Place)>,
}

/// What one sentence will say. It is put into words last, because most of a long move is left out.
enum Incident {
    Lap {
        mover: Seat,
        from: Vec<Place>,
        seeds: i32,
        direction: Direction,
        end: Option<Place>,
        /// In a brief account, the laps that followed it with nothing between.
        further: u64,
    },
    /// In a race, lifting and dropping are told apart, as the others' seeds fall between them.
    RaceLift {
        mover: Seat,
        from: Vec<Place>,
        seeds: i32,
    },
    RaceDrops {
        mover: Seat,
        seeds: i32,
        end: Place,
    },
    Moved {
        from: Vec<Option<Place>>,
        to: Vec<Option<Place>>,
        seeds: i32,
        capturer: Option<Seat>,
    },
    Marked {
        mark: RegisterId,
        holes: Vec<Place>,
        holder: Option<Seat>,
    },
    Given {
        holes: Vec<Place>,
        owner: Option<Seat>,
    },
    MovesAgain(Player),
    Said(String),
}

/// `A3`, `South's store`, or `the hand` for no place.
pub fn place_in_words(board: &Board, place: impl Into<Option<Place>>) -> String {
    let Some(place) = place.into() else { return "the hand".into() };
    board.keeper(place).map_or_else(|| place_name(board, place), |seat| format!("{}'s store", Player::at(seat)))
}

pub fn direction_in_words(direction: Direction) -> &'static str {
    if direction == Direction::Clockwise { "clockwise" } else { "anticlockwise" }
}

/// `Round 2 goes to South (68-30)`, from the position at [`Happening::RoundOver`].
pub fn round_in_words(rules: &Rules, state: &State, winner: Option<Seat>) -> String {
    let result = winner.map_or("is drawn".into(), |seat| format!("goes to {}", Player::at(seat)));
    let mut interpreter = Interpreter::new(rules);
    let scores: Vec<i32> = rules.board.all_seats().map(|seat| interpreter.score(state, seat)).collect();
    // The round's own counters and marks have been cleared by now, so a score that may read them cannot be told.
    let is_known = rules.scores_own_store()
        || rules.registers.iter().all(|register| register.lasts == Lifetime::Match || register.builtin.is_some());
    let explains = winner.is_none_or(|seat| scores.iter().max() == scores.get(seat.index()));
    match is_known && explains && scores.iter().any(|&score| score != 0) {
        true => format!(
            "Round {} {result} ({})",
            state.round,
            scores.iter().map(i32::to_string).collect::<Vec<_>>().join("-")
        ),
        false => format!("Round {} {result}", state.round),
    }
}

impl<'r> Narrator<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self {
            rules,
            is_brief: false,
            first: Vec::new(),
            last: VecDeque::new(),
            left_out: 0,
            origin: None,
            lifted: Vec::new(),
            can_join: false,
            untold: BTreeMap::new(),
        }
    }

    /// For a caption. It tells a run of laps as one sentence, and leaves out what only the rules keep track of.
    pub fn brief(rules: &'r Rules) -> Self {
        Self { is_brief: true, ..Self::new(rules) }
    }

    /// One sentence for each incident, with the middle of a long move left out. Given the `ruleset`, each
    /// sentence ends with the place of the rule that acted: `[oware.sow:12]`.
    pub fn finish(mut self, ruleset: Option<&Ruleset>) -> Vec<String> {
        self.rules.board.all_seats().for_each(|seat| self.tell_drops(seat));
        let sentence = |(incident, origin): &(Incident, Option<OriginId>)| match ruleset.zip(*origin) {
            Some((ruleset, origin)) => format!("{} [{}]", self.word(incident), ruleset.locate(origin)),
            None => self.word(incident),
        };
        let gap = (self.left_out > 0).then(|| format!("… {} …", counted(self.left_out, "more step")));
        self.first.iter().map(sentence).chain(gap).chain(self.last.iter().map(sentence)).collect()
    }

    /// Leaves out that a player moves again, for when the round or the game ends before he can.
    pub fn withdraw_extra_move(&mut self) {
        let stands = |(incident, _): &(Incident, Option<OriginId>)| !matches!(incident, Incident::MovesAgain(_));
        self.last.retain(stands);
        self.first.retain(stands);
    }

    fn add(&mut self, incident: Incident) {
        self.can_join = true;
        let kept = if self.is_brief { BRIEF_INCIDENTS_AT_EACH_END } else { INCIDENTS_AT_EACH_END };
        if self.first.len() < kept && self.last.is_empty() {
            return self.first.push((incident, self.origin));
        }
        if self.last.len() == kept {
            self.last.pop_front();
            self.left_out += 1;
        }
        self.last.push_back((incident, self.origin));
    }

    /// A lap in a race is told when its last seed falls, so that the sentences come in the order of play.
    fn drop_in_race(&mut self, place: Place, state: &State) {
        let untold = self.untold.entry(state.mover).or_insert((0, place));
        *untold = (untold.0 + 1, place);
        if state.cursor.hand == 0 {
            self.tell_drops(state.mover);
        }
    }

    fn tell_drops(&mut self, mover: Seat) {
        if let Some((seeds, end)) = self.untold.remove(&mover) {
            self.origin = self.rules.race.as_ref().map(|race| race.origin);
            self.add(Incident::RaceDrops { mover, seeds, end });
        }
    }

    fn newest_first(&mut self) -> impl Iterator<Item = &mut Incident> {
        self.last.iter_mut().rev().chain(self.first.iter_mut().rev()).map(|(incident, _)| incident)
    }

    /// Merges an incident into the latest one if both are of one kind and by one rule. Otherwise adds it.
    fn join(&mut self, incident: Incident) {
        let can_join = self.can_join;
        let latest = self.newest_first().next().filter(|_| can_join);
        match (latest, incident) {
            (
                Some(Incident::Moved { from, to, seeds, capturer }),
                Incident::Moved { from: source, to: target, seeds: more, capturer: by },
            ) if *capturer == by && (*to == target || *from == source) => {
                let (grown, place) = if *to == target { (from, source[0]) } else { (to, target[0]) };
                grown.extend((!grown.contains(&place)).then_some(place));
                *seeds = seeds.saturating_add(more);
            }
            (
                Some(Incident::Marked { mark, holes, holder }),
                Incident::Marked { mark: id, holes: more, holder: seat },
            ) if (*mark, *holder) == (id, seat) => {
                holes.extend(more);
            }
            (Some(Incident::Given { holes, owner }), Incident::Given { holes: more, owner: seat })
                if *owner == seat =>
            {
                holes.extend(more)
            }
            (_, incident) => self.add(incident),
        }
    }

    fn places(&self, places: impl ExactSizeIterator<Item = Option<Place>>) -> String {
        match places.len() {
            ..=8 => listed(places.map(|place| place_in_words(&self.rules.board, place)), "and"),
            many => counted(many, "hole"),
        }
    }

    fn word(&self, incident: &Incident) -> String {
        let holes = |holes: &[Place]| self.places(holes.iter().copied().map(Some));
        let name = |mark| &self.rules.register(mark).name;
        match incident {
            Incident::Lap { mover, from, seeds, direction, end, further } => {
                let from = if from.is_empty() { String::new() } else { format!(" from {}", holes(from)) };
                let way = if self.rules.leaves_tracks() {
                    String::new()
                } else {
                    format!(" {}", direction_in_words(*direction))
                };
                let end = end.map_or(String::new(), |end| format!(", to {}", place_in_words(&self.rules.board, end)));
                let more = if *further > 0 { format!(", and {}", counted(further, "more lap")) } else { String::new() };
                format!("{} sows {}{from}{way}{more}{end}", Player::at(*mover), counted(seeds, "seed"))
            }
            Incident::RaceLift { mover, from, seeds } => {
                let from = if from.is_empty() { String::new() } else { format!(" from {}", holes(from)) };
                format!("{} takes up {}{from}", Player::at(*mover), counted(seeds, "seed"))
            }
            Incident::RaceDrops { mover, seeds, end } => {
                let end = place_in_words(&self.rules.board, *end);
                format!("{} sows {}, to {end}", Player::at(*mover), counted(seeds, "seed"))
            }
            Incident::Moved { from, to, seeds, capturer } => {
                let (seeds, sources) = (counted(seeds, "seed"), self.places(from.iter().copied()));
                let targets = self.places(to.iter().copied());
                match capturer {
                    Some(seat) if *to == [Some(self.rules.board.store(*seat))] => {
                        format!("{} captures {seeds} from {sources}", Player::at(*seat))
                    }
                    Some(seat) => format!("{} captures {seeds} from {sources}, into {targets}", Player::at(*seat)),
                    None => format!("{seeds} moved from {sources} to {targets}"),
                }
            }
            Incident::Marked { mark, holes: marked, holder: Some(_) }
                if self.rules.register(*mark).builtin == Some(Builtin::Closed) =>
            {
                format!("Closed: {}", holes(marked))
            }
            Incident::Marked { mark, holes: marked, holder: Some(seat) } => {
                format!("Marked `{}` for {}: {}", name(*mark), Player::at(*seat), holes(marked))
            }
            Incident::Marked { mark, holes: marked, holder: None } => {
                format!("No longer marked `{}`: {}", name(*mark), holes(marked))
            }
            Incident::Given { holes: given, owner } => {
                format!(
                    "{} now owns {}",
                    owner.map_or("Nobody".into(), |seat| Player::at(seat).to_string()),
                    holes(given)
                )
            }
            Incident::MovesAgain(player) => format!("{player} moves again"),
            Incident::Said(text) => text.clone(),
        }
    }
}

impl Observer for Narrator<'_> {
    fn see(&mut self, happening: Happening, state: &State) {
        let (rules, mover) = (self.rules, Player::at(state.mover));
        match happening {
            Happening::Rule(origin) => (self.origin, self.can_join) = (Some(origin), false),
            Happening::Lifted { place, .. } => self.lifted.push(place),
            Happening::Lap { seeds, .. } if state.race(rules).is_some() => {
                let from = std::mem::take(&mut self.lifted);
                self.add(Incident::RaceLift { mover: state.mover, from, seeds });
            }
            Happening::Dropped(place) if state.race(rules).is_some() => self.drop_in_race(place, state),
            Happening::Lap { seeds, direction } => {
                let from = std::mem::take(&mut self.lifted);
                let is_brief = self.is_brief;
                let latest = self.newest_first().next();
                match latest {
                    Some(Incident::Lap { further, .. }) if is_brief => *further += 1,
                    _ => self.add(Incident::Lap { mover: state.mover, from, seeds, direction, end: None, further: 0 }),
                }
            }
            Happening::Dropped(place) => {
                if let Some(Incident::Lap { end, .. }) =
                    self.newest_first().find(|incident| matches!(incident, Incident::Lap { .. }))
                {
                    *end = Some(place);
                }
            }
            Happening::Moved { from, to, seeds, capture } => {
                let capturer = capture.then(|| to.and_then(|to| rules.board.keeper(to)).unwrap_or(state.mover));
                self.join(Incident::Moved { from: vec![from], to: vec![to], seeds, capturer });
            }
            Happening::Marked { mark, place, holder } => {
                self.join(Incident::Marked { mark, holes: vec![place], holder });
            }
            Happening::Given { place, owner } => self.join(Incident::Given { holes: vec![place], owner }),
            Happening::Set { register, .. } => {
                // A register that is reset every turn is only a rule's working value, and is not mentioned.
                let register = rules.register(register);
                if register.lasts > Lifetime::Turn
                    && register.per != Per::Hole
                    && register.kind != RegisterKind::Mark
                    && register.is_shown()
                    && (!self.is_brief || is_for_readers(rules, register))
                {
                    self.add(Incident::Said(format!(
                        "`{}` is now {}",
                        register.name,
                        position::register_text(rules, register, state)
                    )));
                }
            }
            Happening::PlaysAgain => self.add(Incident::MovesAgain(mover)),
            Happening::Stopped => {
                self.origin = rules.race.as_ref().map(|race| race.origin);
                self.add(Incident::Said(format!("{mover} stops")));
            }
            Happening::SidesSwapped => {
                self.add(Incident::Said("The board is turned round: the players change sides".into()))
            }
            Happening::Passed => self.add(Incident::Said(format!("{mover} passes"))),
            Happening::Endless { laps, drops } => {
                self.origin = None;
                self.add(Incident::Said(format!(
                    "The move repeats every {} ({})",
                    counted(laps, "lap"),
                    counted(drops, "seed")
                )));
            }
            Happening::RoundOver { winner } => {
                self.withdraw_extra_move();
                self.origin = None;
                self.add(Incident::Said(round_in_words(rules, state, winner)));
            }
        }
    }
}
