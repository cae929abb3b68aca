//! The fast machine: the same play as the rest of `engine` defines, worked out in advance.
//!
//! Each rule is specialised for a [`Site`], which is a mover, a track, a direction and the hand's place, when play
//! first comes there. Most rules then vanish, and the rest test a cell or two. Moves are listed from masks of places
//! (`menu`, `listing`, `refusals`).
//!
//! Where nobody watches, the machine also remembers what it did. It notes the cells that some steps read (`trace`,
//! `stride`), and keeps the result in a `graph`. Wherever those reads come out alike, a `walk` repeats the steps with
//! one vector add on the position's bytes (`image`, `layout`). The graph also keeps what guards come to (`answers`,
//! `candidates`). Random games walk it many at a time (`playouts`), and have their moves listed and chosen together
//! (`survey`, `recall`, `previews`, `picks`, `choosing`). How a round begins is remembered apart (`new_rounds`).
//!
//! The machine works on the interpreter's own [`State`]. So it can leave any one phrase to be read from its tree,
//! and hand a move over at any step of the turn.

mod answers;
mod byte_set;
mod candidates;
mod choosing;
mod column;
mod conditions;
mod effects;
mod evaluate;
mod filters;
mod glimpse;
mod graph;
mod image;
mod layout;
mod lease;
mod listing;
mod menu;
mod new_rounds;
mod operands;
mod picks;
mod playouts;
mod previews;
mod program;
mod quick_listing;
mod recall;
mod refusals;
mod roots;
mod sowing;
mod specialiser;
mod stretch;
mod stride;
mod survey;
mod trace;
mod walk;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

pub(super) use effects::Operation;
pub use glimpse::{Glimpse, Lens};
pub(super) use graph::Aim;
use layout::Layout;
pub(super) use lease::Lease;
use lease::SpareGraphs;
use menu::{Menu, Purpose};
pub(super) use new_rounds::NewRounds;
pub use playouts::{BOARDS, Playout, Referee};
use program::{Mask, Split, Spot, Test};
pub(super) use quick_listing::{Listed, QuickListing};
use sowing::Alerts;
use specialiser::Specialiser;
pub(super) use trace::Trace;

use super::turn::Due;
use super::{
    Condition, Cursor, Direction, Event, Expression, Interpreter, Lifetime, Move, Number, Path, Place, Rule, Rules,
    Seat, Slot, State, TrackId, Who,
};

/// Rules are left to the interpreter if their phrases, times their sites, come to more than this.
const LARGEST: usize = 20_000_000;
const DIRECTIONS: [Direction; 2] = [Direction::Anticlockwise, Direction::Clockwise];

/// What is worked out from the rules when it is first needed.
#[derive(Default)]
pub struct Cache {
    plan: OnceLock<Plan>,
    pub(super) digest: OnceLock<u64>,
}

impl Cache {
    pub(super) fn of(rules: &Rules) -> &Plan {
        rules.cache.plan.get_or_init(|| Plan::new(rules, size(rules) <= LARGEST))
    }
}

/// Rules are copied in order to be changed, so a copy begins empty.
impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Cache")
    }
}

/// All that has been worked out from one ruleset. Threads share it.
pub(super) struct Plan {
    /// If not, the interpreter reads every rule from its tree.
    pub is_specialised: bool,
    /// The cells of each mark that takes a hole off the track.
    pub skipped: Vec<Range<usize>>,
    /// For a lap, a move, a turn and a round: the cells of the registers that last no longer.
    pub transient: [Vec<Range<usize>>; 4],
    /// A seed needs more than a step along the track: see [`Rules::sows_with_care`].
    pub sows_with_care: bool,
    /// A seat's score is the seeds in its store, and it has no partner.
    pub scores_own_store: bool,
    /// One seed drops in each place of a track, unless a race is being run or the lap has a path.
    follows_tracks: bool,
    has_race: bool,
    /// The cell that is not 0 while a lap has a path, unless the hand [often leaves its tracks](often_leaves_tracks).
    /// Specialised rules then hold only for laps that have none.
    path: Option<usize>,
    seats: usize,
    at_rest: Cursor,
    /// `None` if the graph cannot serve these rules.
    layout: Option<Layout>,
    spare_graphs: SpareGraphs,
    /// The places, and one for none.
    sources: usize,
    /// See [`Plan::move_kind`].
    move_kinds: usize,
    /// By mover.
    quick_listings: Vec<OnceLock<QuickListing>>,
    /// By track, then mover, then direction.
    ways: Vec<Way>,
}

/// The rules for one mover who sows along one track in one direction.
struct Way {
    mover: Seat,
    track: TrackId,
    direction: Direction,
    /// By the hand's place. The last is for none.
    sites: Vec<OnceLock<Box<Site>>>,
    /// By place.
    alerts: OnceLock<Vec<Alerts>>,
    /// As [`Site::choices`], wherever the hand is.
    choices: Vec<OnceLock<Menu>>,
}

/// The rules for one way, with the hand at one place.
struct Site {
    here: Place,
    /// For each event, the rules that can apply.
    events: [OnceLock<Vec<SiteRule>>; Event::ALL.len()],
    /// By action.
    effects: Vec<OnceLock<Vec<Operation>>>,
    /// Whether a lap that sets off from here has a path.
    has_path: OnceLock<Test>,
    /// The ways to begin a move.
    moves: OnceLock<Menu>,
    /// The same, to tell which guards refuse them.
    refusals: OnceLock<Menu>,
    /// The options of each choice, by its first.
    choices: Vec<OnceLock<Menu>>,
}

struct SiteRule {
    event: Event,
    /// Its place among the rules of its event.
    index: u32,
    test: Split,
    operations: OnceLock<Vec<Operation>>,
}

impl Plan {
    pub fn new(rules: &Rules, is_specialised: bool) -> Self {
        let transient = [Lifetime::Lap, Lifetime::Move, Lifetime::Turn, Lifetime::Round].map(|lifetime| {
            let registers = rules.registers.iter().filter(|register| register.lasts <= lifetime);
            registers.map(|register| register.cells.clone()).collect::<Vec<_>>()
        });
        let (has_masks, sources) = (rules.board.places() <= Mask::BITS as usize, rules.board.places() + 1);
        let keeps_to_tracks = is_specialised && !often_leaves_tracks(rules) && rules.kinds.is_empty();
        let mut ways = Vec::new();
        for track in (0..rules.tracks.len() as u16).map(TrackId).filter(|_| is_specialised) {
            for mover in rules.board.all_seats() {
                ways.extend(DIRECTIONS.map(|direction| Way {
                    mover,
                    track,
                    direction,
                    sites: unset(sources),
                    alerts: OnceLock::new(),
                    choices: unset(rules.actions.len()),
                }));
            }
        }
        Self {
            is_specialised,
            skipped: rules.skipped.iter().map(|&mark| rules.register(mark).cells.clone()).collect(),
            sows_with_care: rules.sows_with_care(),
            scores_own_store: is_specialised && rules.scores_own_store() && rules.partners.is_empty(),
            follows_tracks: keeps_to_tracks && rules.handful.is_none(),
            has_race: rules.race.is_some(),
            path: rules
                .builtin
                .path
                .filter(|_| is_specialised && !often_leaves_tracks(rules))
                .map(|path| rules.register(path).cells.start),
            seats: rules.board.seats,
            at_rest: Cursor::at_rest(rules),
            layout: Layout::new(rules).filter(|_| keeps_to_tracks && has_masks && has_plain_handful(rules)),
            spare_graphs: SpareGraphs::default(),
            sources,
            move_kinds: (rules.openings + 1) * rules.board.seats * DIRECTIONS.len() * sources,
            quick_listings: unset(if is_specialised && has_masks { rules.board.seats } else { 0 }),
            transient,
            ways,
        }
    }

    /// An index for each way to begin a move, or to pass, apart from the number that it names.
    #[inline(always)]
    fn move_kind(&self, chosen: Move, mover: Seat) -> usize {
        let [action, place] = [chosen.action, chosen.place.0].map(|index| usize::from(index.wrapping_add(1)));
        ((action * self.seats + mover.index()) * 2 + chosen.direction as usize) * self.sources + place
    }

    #[inline(always)]
    pub fn is_closed(&self, place: Place, cells: &[i32]) -> bool {
        self.skipped.iter().any(|marks| place.index() < marks.len() && cells[marks.start + place.index()] != 0)
    }

    #[inline(always)]
    fn way(&self, mover: Seat, cursor: &Cursor) -> &Way {
        &self.ways[(usize::from(cursor.track.0) * self.seats + mover.index()) * 2 + cursor.direction as usize]
    }
}

/// Whether the hand is steered, or every lap from some hole has a path.
fn often_leaves_tracks(rules: &Rules) -> bool {
    let is_sure = |path: &Path| matches!(path.condition, Condition::Constant(_) | Condition::In(_));
    rules.builtin.heading.is_some() || rules.paths.iter().any(is_sure)
}

/// Whether each hole gets a fixed number of seeds, or as many as a counter says. Any other number would need so many
/// reads that the graph would be slower than the interpreter.
fn has_plain_handful(rules: &Rules) -> bool {
    match &rules.handful {
        None | Some(Number::Literal(_) | Number::Register(Slot::Game(_))) => true,
        Some(Number::Register(Slot::Seat(_, who))) => **who == Who::Mover,
        _ => false,
    }
}

fn unset<T>(length: usize) -> Vec<OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(length).collect()
}

/// The conditions, the places and the effects of all rules, moves and options.
fn expressions(rules: &Rules) -> impl Iterator<Item = Expression<'_>> {
    let conditions = rules.events.iter().flatten().map(|rule| &rule.condition);
    let guards = rules.actions.iter().flat_map(|action| &action.guards).chain(&rules.restrictions);
    let conditions = conditions.chain(guards.map(|guard| &guard.condition)).map(Expression::Condition);
    let sources = rules.actions.iter().flat_map(|action| &action.from).map(Expression::Places);
    conditions.chain(sources).chain(rules.effect_lists().flat_map(|(_, effects)| effects).map(Expression::Effect))
}

/// About how many phrases there would be if play came to every site.
fn size(rules: &Rules) -> usize {
    fn phrases(expression: Expression) -> usize {
        1 + expression.parts().into_iter().map(phrases).sum::<usize>()
    }
    let site = 100 + 4 * rules.actions.len() + expressions(rules).map(phrases).sum::<usize>();
    site * rules.board.places() * rules.board.seats * rules.board.seats * rules.tracks.len()
}

impl Way {
    #[inline(always)]
    fn site(&self, rules: &Rules, here: Place) -> &Site {
        self.sites[here.index().min(self.sites.len() - 1)].get_or_init(|| {
            Box::new(Site {
                here,
                events: Default::default(),
                effects: unset(rules.actions.len()),
                has_path: OnceLock::new(),
                moves: OnceLock::new(),
                refusals: OnceLock::new(),
                choices: unset(rules.actions.len()),
            })
        })
    }

    #[inline(always)]
    fn rules<'s>(&self, rules: &Rules, site: &'s Site, event: Event) -> &'s [SiteRule] {
        site.events[event as usize].get_or_init(|| self.specialised(rules, site.here, event))
    }

    #[inline(always)]
    fn moves<'s>(&self, rules: &Rules, site: &'s Site) -> &'s Menu {
        site.moves.get_or_init(|| Menu::new(|| Specialiser::new(rules, self, site.here), Purpose::Moves))
    }

    fn specialised(&self, rules: &Rules, here: Place, event: Event) -> Vec<SiteRule> {
        let specialise = |(index, rule): (u32, &Rule)| {
            let test =
                Some(Specialiser::new(rules, self, here).whole_test(&rule.condition)).filter(|test| !test.is(false))?;
            Some(SiteRule { event, index, test: Split::new(test), operations: OnceLock::new() })
        };
        (0..).zip(rules.on(event)).filter_map(specialise).collect()
    }
}

impl SiteRule {
    fn whole_test(&self) -> Test {
        Test::all(self.test.objections.iter().map(|&leaf| Test::Cell(leaf).not()).chain([self.test.rest.clone()]))
    }

    #[inline(always)]
    fn due(&self, rules: &Rules, way: &Way, site: &Site) -> Due<'_> {
        let effects = || &rules.on(self.event)[self.index as usize].effects;
        let operations = self.operations.get_or_init(|| Specialiser::new(rules, way, site.here).operations(effects()));
        Due { index: self.index, operations: Some(operations) }
    }
}

impl<'r> Interpreter<'r> {
    #[inline(always)]
    pub(super) fn follows_tracks(&self, state: &State) -> bool {
        self.plan.follows_tracks && !self.is_racing(state) && !self.is_on_path(state)
    }

    /// Whether the machine's rules serve in a position.
    #[inline(always)]
    pub(super) fn is_specialised(&self, state: &State) -> bool {
        self.plan.is_specialised && !self.is_on_path(state)
    }

    #[inline(always)]
    fn is_on_path(&self, state: &State) -> bool {
        self.plan.path.is_some_and(|cell| state.cells[cell] != 0)
    }

    /// Whether the interpreter must choose a path for the lap that sets off.
    pub(super) fn may_take_path(&mut self, state: &State) -> bool {
        if self.plan.path.is_none() {
            return true;
        }
        let (rules, (way, site)) = (self.rules, self.site(state));
        let test = site.has_path.get_or_init(|| {
            let known = Specialiser::new(rules, way, site.here).at(Spot::LapOrigin);
            Test::any(rules.paths.iter().map(|path| known.whole_test(&path.condition)))
        });
        self.check(test, state, site.here) && !self.gives_up_trace()
    }

    #[inline(always)]
    pub(super) fn is_racing(&self, state: &State) -> bool {
        self.plan.has_race && state.race(self.rules).is_some()
    }

    #[inline(always)]
    fn may_race(&self, state: &State) -> bool {
        self.plan.has_race && (self.is_racing(state) || state.is_race_turn(self.rules))
    }

    #[inline(always)]
    fn way(&self, state: &State) -> &'r Way {
        self.plan.way(state.mover, &state.cursor)
    }

    #[inline(always)]
    fn site(&self, state: &State) -> (&'r Way, &'r Site) {
        let way = self.way(state);
        (way, way.site(self.rules, state.cursor.here))
    }

    #[inline(always)]
    fn site_at_rest(&self, mover: Seat) -> (&'r Way, &'r Site) {
        let way = self.plan.way(mover, &self.plan.at_rest);
        (way, way.site(self.rules, self.plan.at_rest.here))
    }

    /// The first rule of an event that applies, from this index on.
    pub(super) fn next_specialised_rule(&mut self, event: Event, from: u32, state: &State) -> Option<Due<'r>> {
        let (rules, (way, site)) = (self.rules, self.site(state));
        let listed = way.rules(rules, site, event);
        self.fuel -= listed.len() as i64;
        for rule in listed {
            if rule.index >= from && self.check_split(&rule.test, state, state.cursor.here) {
                return Some(rule.due(rules, way, site));
            }
        }
        None
    }

    /// The effects of a move or an option that is the mover's own.
    pub(super) fn specialised_effects(&self, action: usize, state: &State) -> &'r [Operation] {
        let (rules, (way, site)) = (self.rules, self.site(state));
        site.effects[action].get_or_init(|| {
            // The hand is already where a move begins, but an option may be about any place.
            let known = Specialiser::new(rules, way, site.here);
            let known = if action < rules.openings { known } else { known.for_any_subject() };
            known.operations(&rules.actions[action].effects)
        })
    }
}
