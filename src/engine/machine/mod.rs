//! The fast machine: the same play as the rest of `engine` defines, worked out in advance.
//!
//! Each rule is specialised for a [`Site`], which is a mover, a track, a direction and the hand's place, when play
//! first comes there. Most rules then vanish, and the rest test a cell or two. A lap is a vector add (`course`), a
//! relay is one tight loop (`laps`), and moves are listed from masks (`listing`).
//!
//! The machine works on the interpreter's own [`State`]. So it can leave any one phrase to be read from its tree,
//! and hand a move over at any step of the turn. A move takes the first of these that can play it: `tabled_move`,
//! `plain_move`, `laps`, and the interpreter's own steps.

mod column;
mod conditions;
mod course;
mod effects;
mod evaluate;
mod filters;
mod landing;
mod laps;
mod listing;
mod move_start;
mod operands;
mod plain_move;
mod program;
mod quick_listing;
mod specialiser;
mod tabled_move;
mod triggers;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use column::Column;
use course::Courses;
pub(super) use effects::Operation;
pub(super) use laps::Exit;
use listing::Menu;
use move_start::MoveStart;
pub(super) use plain_move::PlainMove;
use program::{Mask, Split, Test};
pub(super) use quick_listing::{Listed, QuickListing};
use specialiser::Specialiser;
use tabled_move::Laps;
pub(super) use tabled_move::TabledMove;
use triggers::Triggers;

use super::EffectTrait::Steers;
use super::turn::Due;
use super::{
    Cursor, Direction, Event, Expression, Interpreter, Lifetime, Move, Place, Rule, Rules, Seat, State, TrackId, can,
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
    /// One seed drops in each place of a track, unless a race is being run.
    follows_tracks: bool,
    /// No rule runs between the end of a move and the next position, and no register is reset.
    pub has_plain_turn_ends: bool,
    /// Turn ends are plain, and no rule asks who moved last or whose first turn it is.
    has_bare_turn_ends: bool,
    has_race: bool,
    seats: usize,
    /// The seat after each.
    following: [Seat; 8],
    at_rest: Cursor,
    /// The cell that notes who moved last.
    last_mover: Option<usize>,
    /// The first of the cells that say who has yet to have a turn.
    first_turn: Option<usize>,
    /// The marks that take a hole off the track, to be read for all holes at once.
    closing: Vec<Column>,
    /// By action, then mover, then direction.
    move_starts: Vec<Option<MoveStart>>,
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
    /// What a landing comes to depends most on the next hole, and not on the hole itself.
    relays_from_next: bool,
    triggers: OnceLock<Triggers>,
    courses: Courses,
    /// The laps of a relay, if moves on this way are tabled.
    laps: OnceLock<Box<Laps>>,
}

/// The rules for one way, with the hand at one place.
struct Site {
    here: Place,
    /// For each event, the rules that can apply.
    events: [OnceLock<Vec<SiteRule>>; Event::ALL.len()],
    /// The same from the last seed to the end of the move, in one list.
    landing: OnceLock<Vec<SiteRule>>,
    /// By action.
    effects: Vec<OnceLock<Vec<Operation>>>,
    /// The ways to begin a move.
    moves: OnceLock<Menu>,
    /// The options of each choice, by its first.
    choices: Vec<OnceLock<Menu>>,
}

struct SiteRule {
    event: Event,
    /// Its place among the rules of its event.
    index: u32,
    test: Split,
    /// It may take the hand to another site.
    steers: bool,
    operations: OnceLock<Vec<Operation>>,
}

impl Plan {
    pub fn new(rules: &Rules, is_specialised: bool) -> Self {
        let transient = [Lifetime::Lap, Lifetime::Move, Lifetime::Turn, Lifetime::Round].map(|lifetime| {
            let registers = rules.registers.iter().filter(|register| register.lasts <= lifetime);
            registers.map(|register| register.cells.clone()).collect::<Vec<_>>()
        });
        let is_idle = |event| rules.on(event).is_empty();
        let has_masks = rules.board.places() <= Mask::BITS as usize;
        let follows_tracks = is_specialised
            && !rules.leaves_tracks()
            && rules.handful.is_none()
            && rules.kinds.is_empty()
            && (has_masks || rules.skipped.is_empty());
        let mut move_starts = Vec::new();
        for action in rules.actions[..rules.openings].iter().filter(|_| follows_tracks) {
            for mover in rules.board.all_seats() {
                move_starts.extend(DIRECTIONS.map(|direction| MoveStart::new(rules, action, mover, direction)));
            }
        }
        let has_plain_turn_ends =
            is_specialised && is_idle(Event::TurnEnd) && transient[Lifetime::Turn as usize].is_empty();
        let relays_from_next = rules.on(Event::Continuation).iter().any(|rule| landing::relays(rule, true));
        let cells = |register| rules.register(register).cells.clone();
        let mut ways = Vec::new();
        for track in (0..rules.tracks.len() as u16).map(TrackId).filter(|_| is_specialised) {
            for mover in rules.board.all_seats() {
                ways.extend(DIRECTIONS.map(|direction| Way {
                    mover,
                    track,
                    direction,
                    sites: unset(rules.board.places() + 1),
                    relays_from_next,
                    triggers: OnceLock::new(),
                    courses: Courses::default(),
                    laps: OnceLock::new(),
                }));
            }
        }
        Self {
            is_specialised,
            skipped: rules.skipped.iter().map(|&mark| cells(mark)).collect(),
            sows_with_care: rules.sows_with_care(),
            scores_own_store: is_specialised && rules.scores_own_store() && rules.partners.is_empty(),
            follows_tracks,
            has_plain_turn_ends,
            has_bare_turn_ends: has_plain_turn_ends && rules.builtin.first_turn.or(rules.builtin.last_mover).is_none(),
            first_turn: rules.builtin.first_turn.map(|register| cells(register).start),
            has_race: rules.race.is_some(),
            seats: rules.board.seats,
            following: std::array::from_fn(|seat| rules.board.after(Seat(seat as u8))),
            at_rest: Cursor::at_rest(rules),
            last_mover: triggers::last_mover(rules),
            closing: rules.skipped.iter().map(|&mark| Column::new(rules, cells(mark))).collect(),
            move_starts,
            quick_listings: unset(if is_specialised && has_masks { rules.board.seats } else { 0 }),
            transient,
            ways,
        }
    }

    #[inline(always)]
    fn start_index(&self, chosen: Move, mover: Seat) -> usize {
        (usize::from(chosen.action) * self.seats + mover.index()) * 2 + chosen.direction as usize
    }

    #[inline(always)]
    fn way_index(seats: usize, track: TrackId, mover: Seat, direction: Direction) -> usize {
        (usize::from(track.0) * seats + mover.index()) * 2 + direction as usize
    }
}

fn unset<T>(length: usize) -> Vec<OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(length).collect()
}

/// About how many phrases there would be if play came to every site.
fn size(rules: &Rules) -> usize {
    fn phrases(expression: Expression) -> usize {
        1 + expression.parts().into_iter().map(phrases).sum::<usize>()
    }
    let conditions = rules.events.iter().flatten().map(|rule| &rule.condition);
    let guards = rules.actions.iter().flat_map(|action| &action.guards).chain(&rules.restrictions);
    let conditions = conditions.chain(guards.map(|guard| &guard.condition)).map(Expression::Condition);
    let effects = rules.effect_lists().flat_map(|(_, effects)| effects).map(Expression::Effect);
    let site = 100 + 4 * rules.actions.len() + conditions.chain(effects).map(phrases).sum::<usize>();
    site * rules.board.places() * rules.board.seats * rules.board.seats * rules.tracks.len()
}

impl Way {
    #[inline(always)]
    fn site(&self, rules: &Rules, here: Place) -> &Site {
        self.sites[here.index().min(self.sites.len() - 1)].get_or_init(|| {
            Box::new(Site {
                here,
                events: Default::default(),
                landing: OnceLock::new(),
                effects: unset(rules.actions.len()),
                moves: OnceLock::new(),
                choices: unset(rules.actions.len()),
            })
        })
    }

    #[inline(always)]
    fn rules<'s>(&self, rules: &Rules, site: &'s Site, event: Event) -> &'s [SiteRule] {
        site.events[event as usize].get_or_init(|| self.specialised(rules, site.here, event))
    }

    fn specialised(&self, rules: &Rules, here: Place, event: Event) -> Vec<SiteRule> {
        let specialise = |(index, rule): (u32, &Rule)| {
            let test =
                Some(Specialiser::new(rules, self, here).whole_test(&rule.condition)).filter(|test| !test.is(false))?;
            Some(SiteRule {
                event,
                index,
                test: Split::new(test),
                steers: can(&rule.effects, &[Steers]),
                operations: OnceLock::new(),
            })
        };
        (0..).zip(rules.on(event)).filter_map(specialise).collect()
    }

    #[inline(always)]
    fn triggers(&self, rules: &Rules) -> &Triggers {
        self.triggers.get_or_init(|| Triggers::new(rules, self))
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
    fn way(&self, state: &State) -> &'r Way {
        &self.plan.ways[Plan::way_index(self.plan.seats, state.cursor.track, state.mover, state.cursor.direction)]
    }

    #[inline(always)]
    fn site(&self, state: &State) -> (&'r Way, &'r Site) {
        let way = self.way(state);
        (way, way.site(self.rules, state.cursor.here))
    }

    #[inline(always)]
    fn applies(&mut self, rule: &SiteRule, state: &State) -> bool {
        self.check_split(&rule.test, state, state.cursor.here)
    }

    /// The first rule of an event that applies, from this index on.
    pub(super) fn next_specialised_rule(&mut self, event: Event, from: u32, state: &State) -> Option<Due<'r>> {
        let (rules, (way, site)) = (self.rules, self.site(state));
        let listed = way.rules(rules, site, event);
        self.fuel -= listed.len() as i64;
        for rule in listed {
            if rule.index >= from && self.applies(rule, state) {
                return Some(rule.due(rules, way, site));
            }
        }
        None
    }

    /// The effects of a move or an option that is the mover's own.
    pub(super) fn specialised_effects(&self, action: usize, state: &State) -> &'r [Operation] {
        let (rules, (way, site)) = (self.rules, self.site(state));
        site.effects[action].get_or_init(|| {
            Specialiser::new(rules, way, site.here).for_any_subject().operations(&rules.actions[action].effects)
        })
    }
}
