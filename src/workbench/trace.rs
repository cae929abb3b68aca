//! Records a move as frames, for the page to play out seed by seed.

use serde::Serialize;

use crate::Player;
use crate::compile::Compiled;
use crate::diagnostic::Span;
use crate::engine::{Hand, Happening, Observer, OriginId, Place, Rules, Seat, State};
use crate::notation::kinds;
use crate::render::narration::{direction_in_words, place_in_words, round_in_words};
use crate::render::svg::scene::{self, Badge};
use crate::syntax::Keyword;
use crate::text::counted;

/// The most frames that are sent. A longer move is cut short, and the page jumps to its end.
const FRAMES: usize = 1500;
/// The most changed places and badges in all frames together. A large board reaches this limit before `FRAMES`.
const DETAILS: usize = 50_000;

/// What lies on the board.
#[derive(Serialize)]
pub struct BoardContents {
    seeds: Vec<i32>,
    badges: Vec<ShownBadge>,
    hand: i32,
    pub here: Option<usize>,
    racers: Vec<Racer>,
}

/// How one place differs from a plain one.
#[derive(Serialize)]
struct ShownBadge {
    #[serde(flatten)]
    badge: Badge,
    /// How many of its seeds are of each special kind. The badge's marks do not repeat them.
    special: Vec<i32>,
}

fn badges(rules: &Rules, state: &State) -> Vec<ShownBadge> {
    let stores = rules.board.all_places().skip(rules.board.holes()).filter(|_| !rules.kinds.is_empty());
    let stores = stores.map(|store| Badge { place: store.index(), closed: false, marks: Vec::new(), owner: None });
    let shown = |mut badge: Badge| {
        let place = Some(Place::new(badge.place));
        let seeds = kinds::in_place(rules, state, place);
        badge.marks.retain(|mark| !seeds.contains(mark));
        ShownBadge { badge, special: rules.kinds.iter().map(|kind| state.of_kind(rules, kind, place)).collect() }
    };
    scene::badges(rules, state).into_iter().chain(stores).map(shown).collect()
}

/// A hand that holds seeds in a race.
#[derive(Serialize)]
struct Racer {
    seat: usize,
    seeds: i32,
    place: usize,
}

fn racers(rules: &Rules, state: &State) -> Vec<Racer> {
    let own = state.race(rules).map(|_| Hand { seat: state.mover, seeds: state.cursor.hand, here: state.cursor.here });
    let racer = |Hand { seat, seeds, here }| Some(Racer { seat: seat.index(), seeds, place: here.some()?.index() });
    state.other_hands(rules).into_iter().chain(own).filter(|hand| hand.seeds > 0).filter_map(racer).collect()
}

impl BoardContents {
    pub fn of(rules: &Rules, state: &State) -> Self {
        Self {
            seeds: state.places(rules).to_vec(),
            badges: badges(rules, state),
            racers: racers(rules, state),
            hand: state.cursor.hand,
            here: state.cursor.here.some().map(Place::index),
        }
    }
}

/// A statement's lines, counted from 1.
#[derive(Clone, Copy, Serialize)]
pub struct LineRange {
    file: u16,
    first: usize,
    last: usize,
}

impl LineRange {
    fn spanning(compiled: &Compiled, span: Span) -> Self {
        let last = compiled.sources.file(span).line_of(span.end.saturating_sub(1).max(span.start) as usize);
        Self { file: span.file, first: compiled.sources.line(span), last }
    }

    /// `None` for a convention.
    pub fn of(compiled: &Compiled, origin: OriginId) -> Option<Self> {
        compiled.rules.origin(origin).span.map(|span| Self::spanning(compiled, span))
    }
}

#[derive(Serialize)]
struct Keyframe {
    kind: &'static str,
    text: String,
    from: Option<usize>,
    to: Option<usize>,
    hand: i32,
    /// Places with their new counts.
    changes: Vec<(usize, i32)>,
    badges: Option<Vec<ShownBadge>>,
    racers: Vec<Racer>,
    lines: Option<LineRange>,
}

#[derive(Serialize)]
pub struct Animation {
    before: BoardContents,
    frames: Vec<Keyframe>,
    cut: bool,
}

pub struct Animator<'c> {
    compiled: &'c Compiled,
    pub trace: Animation,
    /// Where the hand last lifted or dropped a seed.
    pub hand: Option<Place>,
    seeds: Vec<i32>,
    details: usize,
    /// The rule that is acting.
    origin: Option<OriginId>,
    /// The lines to highlight as seeds are dropped: the `sow` block's `direction`, since sowing is not done by a rule.
    sowing: Option<LineRange>,
}

impl<'c> Animator<'c> {
    pub fn new(compiled: &'c Compiled, state: &State) -> Self {
        let before = BoardContents::of(&compiled.rules, state);
        let sow = compiled.nodes.iter().find(|node| node.keyword == Keyword::Sow);
        let sowing = sow.map(|sow| LineRange::spanning(compiled, sow.child(Keyword::Direction).unwrap_or(sow).span));
        let seeds = before.seeds.clone();
        Self {
            compiled,
            trace: Animation { before, frames: Vec::new(), cut: false },
            hand: None,
            seeds,
            details: 0,
            origin: None,
            sowing,
        }
    }

    fn word(&self, happening: Happening, state: &State) -> String {
        let board = &self.compiled.rules.board;
        let name = |place: Place| place_in_words(board, place);
        let seat = |seat: Option<Seat>| seat.map_or("nobody".into(), |seat| Player::at(seat).to_string());
        let register = |id| &self.compiled.rules.register(id).name;
        match happening {
            Happening::Lifted { place, seeds } => format!("{} lifted from {}.", counted(seeds, "seed"), name(place)),
            Happening::Lap { seeds, direction } => {
                format!("{} to sow {}.", counted(seeds, "seed"), direction_in_words(direction))
            }
            Happening::Dropped(place) => format!("A seed falls in {}.", name(place)),
            Happening::Moved { from, to, seeds, capture } => {
                let verb = if capture { "captured" } else { "moved" };
                let (from, to) = (place_in_words(board, from), place_in_words(board, to));
                format!("{} {verb} from {from} to {to}.", counted(seeds, "seed"))
            }
            Happening::Marked { mark, place, holder: None } => {
                format!("{} is no longer `{}`.", name(place), register(mark))
            }
            Happening::Marked { mark, place, .. } => format!("{} is now `{}`.", name(place), register(mark)),
            Happening::Given { place, owner } => format!("{} now belongs to {}.", name(place), seat(owner)),
            Happening::Set { register: id, .. } => format!("`{}` is set.", register(id)),
            Happening::PlaysAgain => "The same player moves again.".into(),
            Happening::Stopped => "This player's turn in the race is over.".into(),
            Happening::SidesSwapped => "The players change sides.".into(),
            Happening::Passed => "The player passes.".into(),
            Happening::Endless { .. } => "The move would go on for ever.".into(),
            Happening::RoundOver { winner } => round_in_words(&self.compiled.rules, state, winner) + ".",
            Happening::Rule(_) => String::new(),
        }
    }
}

impl Observer for Animator<'_> {
    fn see(&mut self, happening: Happening, state: &State) {
        if let Happening::Lifted { place, .. } | Happening::Dropped(place) = happening {
            self.hand = Some(place);
        }
        self.trace.cut |= self.trace.frames.len() >= FRAMES || self.details >= DETAILS;
        let (kind, from, to) = match happening {
            _ if self.trace.cut => return,
            // A rule has no frame of its own. Its lines are highlighted in the frames of its effects.
            Happening::Rule(origin) => return self.origin = Some(origin),
            Happening::Set { .. } => ("rule", None, None),
            Happening::Lifted { place, .. } => ("lift", Some(place), None),
            Happening::Lap { .. } => ("lap", None, None),
            Happening::Dropped(place) => ("drop", None, Some(place)),
            Happening::Moved { from, to, capture, .. } => (if capture { "capture" } else { "move" }, from, to),
            _ => ("note", None, None),
        };
        let rules = &self.compiled.rules;
        let seeds = state.places(rules);
        let changes: Vec<_> =
            seeds.iter().copied().enumerate().filter(|&(place, now)| self.seeds[place] != now).collect();
        self.seeds.copy_from_slice(seeds);
        let badges = (kind == "note" || !rules.kinds.is_empty()).then(|| badges(rules, state));
        self.details += changes.len() + badges.as_ref().map_or(0, Vec::len) * rules.kinds.len().max(1);
        let lines = match kind {
            "lap" | "drop" => self.sowing,
            _ => self.origin.and_then(|origin| LineRange::of(self.compiled, origin)),
        };
        let racer = state.race(rules).map_or(String::new(), |_| format!("{}: ", Player::at(state.mover)));
        let (text, from, to) = (racer + &self.word(happening, state), from.map(Place::index), to.map(Place::index));
        let (hand, racers) = (state.cursor.hand, racers(rules, state));
        self.trace.frames.push(Keyframe { kind, text, from, to, hand, changes, badges, racers, lines });
    }
}
