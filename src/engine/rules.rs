//! A compiled ruleset: everything that the interpreter needs, and nothing about how it was written.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::discriminant;
use std::ops::Range;

use super::machine::Cache;
use super::{
    Board, Builtin, BuiltinRegisters, Condition, Direction, Effect, EffectTrait, Lifetime, Number, Path, Per, Place,
    Places, Race, Register, RegisterId, RegisterKind, Seat, SeedKind, Track, Verdict, Who, can,
};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Rules {
    pub board: Board,
    /// The seeds in each place at the start, then the first value of each register.
    pub start: Vec<i32>,
    /// Who owns each place at the start.
    pub owners: Vec<Option<Seat>>,
    pub registers: Vec<Register>,
    pub builtin: BuiltinRegisters,
    /// The first is the track that moves follow unless they name another.
    pub tracks: Vec<Track>,
    /// The direction that `next` follows between moves.
    pub direction: Direction,
    /// A lap passes over the hole that it was lifted from.
    pub skip_origin: bool,
    /// A lap follows the first of these that applies, and otherwise the first track.
    pub paths: Vec<Path>,
    /// The hand has no track, and goes only where it is headed.
    pub is_steered: bool,
    /// The seeds that drop in each hole, if not one.
    pub handful: Option<Number>,
    /// The special kinds of seed. One that has owners is listed once for each seat.
    pub kinds: Vec<SeedKind>,
    pub race: Option<Race>,
    /// Pairs of seats that score and win together, the earlier seat first.
    pub partners: Vec<[Seat; 2]>,
    /// Marks that take a hole off every track.
    pub skipped: Vec<RegisterId>,
    /// Marks that keep a hole from being lifted.
    pub frozen: Vec<RegisterId>,
    /// The ways to begin a move, by rank, then the options of every choice.
    pub actions: Vec<Action>,
    /// How many of `actions` begin a move.
    pub openings: usize,
    /// What every way to begin a move must meet.
    pub restrictions: Vec<Guard>,
    /// The rules on each event, in order.
    pub events: [Vec<Rule>; Event::ALL.len()],
    pub first_player: Seat,
    pub score: Number,
    pub winner: Winner,
    /// Who wins when scores are level. Nobody makes it a draw.
    pub tie: Who,
    /// Another round follows each, until a rule ends the game.
    pub rounds: bool,
    pub reads_round: bool,
    pub reads_repetitions: bool,
    /// A rule asks whether any more captures can be made.
    pub reads_captures_left: bool,
    /// The stores make no difference to play within a round. It is worked out only with `reads_captures_left`.
    pub play_ignores_stores: bool,
    /// The pie rule's action, if there are ranks or restrictions. It is offered apart from those.
    pub unranked_swap: Option<usize>,
    /// The statement behind each rule, action and guard.
    pub origins: Vec<Origin>,
    /// Filled when the rules are first played. To change them after that, change a clone.
    pub(super) cache: Cache,
}

impl Rules {
    /// Rules with no seeds, tracks or moves, for the compiler to fill in.
    pub fn new(board: Board) -> Self {
        let origin = |name: &str, reason: &str| Origin {
            name: name.into(),
            kind: OriginKind::Other,
            reason: reason.into(),
            span: None,
        };
        Self {
            board,
            start: Vec::new(),
            owners: Vec::new(),
            registers: Vec::new(),
            builtin: BuiltinRegisters::default(),
            tracks: Vec::new(),
            direction: Direction::Anticlockwise,
            skip_origin: false,
            paths: Vec::new(),
            is_steered: false,
            handful: None,
            kinds: Vec::new(),
            race: None,
            partners: Vec::new(),
            skipped: Vec::new(),
            frozen: Vec::new(),
            actions: Vec::new(),
            openings: 0,
            restrictions: Vec::new(),
            events: Default::default(),
            first_player: Seat::SOUTH,
            score: Number::Seeds(Places::Store(Who::Mover)),
            winner: Winner::HighestScore,
            tie: Who::Nobody,
            rounds: false,
            reads_round: false,
            reads_repetitions: false,
            reads_captures_left: false,
            play_ignores_stores: false,
            unranked_swap: None,
            cache: Cache::default(),
            origins: vec![
                origin("work limit", "the move neither ended nor repeated within the work limit"),
                origin("no progress", "the rules go round for ever without a move being made"),
            ],
        }
    }

    /// Adds a register whose every value starts as `first`.
    pub fn add_register(
        &mut self,
        name: &str,
        kind: RegisterKind,
        per: Per,
        lasts: Lifetime,
        first: i32,
    ) -> RegisterId {
        let length = match per {
            Per::Game => 1,
            Per::Seat => self.board.seats,
            Per::Hole => self.board.holes(),
            Per::Place => self.board.places(),
        };
        let cells = self.start.len()..self.start.len() + length;
        self.start.resize(cells.end, first);
        self.registers.push(Register { name: name.to_owned(), builtin: None, kind, per, lasts, cells });
        RegisterId(self.registers.len() as u16 - 1)
    }

    /// A built-in register, which is added the first time that it is asked for.
    pub fn builtin(&mut self, builtin: Builtin) -> RegisterId {
        let is_same = |register: &Register| register.builtin.as_ref().map(discriminant) == Some(discriminant(&builtin));
        if let Some(index) = self.registers.iter().position(is_same) {
            return RegisterId(index as u16);
        }
        let id = self.add_builtin(builtin, builtin.declaration().0);
        match builtin {
            Builtin::Owner => self.builtin.owner = Some(id),
            Builtin::LastMover => self.builtin.last_mover = Some(id),
            Builtin::LastCapturer => self.builtin.last_capturer = Some(id),
            Builtin::Starter => self.builtin.starter = Some(id),
            Builtin::Winner => self.builtin.winner = Some(id),
            Builtin::Loser => self.builtin.loser = Some(id),
            Builtin::FirstTurn => self.builtin.first_turn = Some(id),
            Builtin::Taken => self.builtin.taken = Some(id),
            Builtin::Closed => {
                self.skipped.push(id);
                self.frozen.push(id);
            }
            Builtin::Heading => self.builtin.heading = Some(id),
            Builtin::Path => self.builtin.path = Some(id),
            Builtin::PathStep => self.builtin.path_step = Some(id),
            Builtin::Handful => self.builtin.handful = Some(id),
            Builtin::LastKind => self.builtin.last_kind = Some(id),
            Builtin::NextKind => self.builtin.next_kind = Some(id),
            Builtin::ToLayOut => self.builtin.to_lay_out = Some(id),
            // Only rules read and write the others.
            _ => {}
        }
        id
    }

    /// Adds a built-in register, whether or not there is one for the same purpose.
    pub fn add_builtin(&mut self, builtin: Builtin, name: &str) -> RegisterId {
        let (_, kind, per, lasts) = builtin.declaration();
        let id = self.add_register(name, kind, per, lasts, 0);
        self.registers[usize::from(id.0)].builtin = Some(builtin);
        id
    }

    /// Whether a hand can go other than along a track.
    #[inline]
    pub fn leaves_tracks(&self) -> bool {
        self.builtin.heading.is_some() || !self.paths.is_empty()
    }

    /// Whether dropping a seed takes more than a step along a track.
    pub fn sows_with_care(&self) -> bool {
        self.leaves_tracks() || self.handful.is_some() || !self.kinds.is_empty() || self.race.is_some()
    }

    pub fn forbids_endless_moves(&self) -> bool {
        self.restrictions.iter().any(|guard| self.origin(guard.origin).kind == OriginKind::EndlessMove)
    }

    /// Whether the rules use a mechanism that the proofs do not know.
    pub fn is_beyond_proofs(&self) -> bool {
        self.sows_with_care() || !self.partners.is_empty() || self.reads_captures_left || self.unranked_swap.is_some()
    }

    #[inline]
    pub fn partner(&self, seat: Seat) -> Option<Seat> {
        self.partners.iter().find_map(|&[one, other]| (one == seat).then_some(other).or((other == seat).then_some(one)))
    }

    /// Whether two seats are the same, or partners.
    #[inline]
    pub fn same_side(&self, one: Seat, other: Seat) -> bool {
        one == other || self.partner(one) == Some(other)
    }

    /// The seat that stands for this one's side in a result.
    #[inline]
    pub fn side(&self, seat: Seat) -> Seat {
        self.partner(seat).map_or(seat, |partner| partner.min(seat))
    }

    /// A verdict as the interpreter gives it, with a win under the seat that stands for the side.
    pub fn for_side(&self, verdict: Verdict) -> Verdict {
        if let Verdict::Win(seat) = verdict { Verdict::Win(self.side(seat)) } else { verdict }
    }

    #[inline]
    pub fn is_won_by(&self, verdict: Verdict, seat: Seat) -> bool {
        verdict == Verdict::Win(self.side(seat))
    }

    pub fn on(&self, event: Event) -> &[Rule] {
        &self.events[event as usize]
    }

    pub fn register(&self, id: RegisterId) -> &Register {
        &self.registers[usize::from(id.0)]
    }

    pub fn origin(&self, id: OriginId) -> &Origin {
        &self.origins[id.index()]
    }

    /// The marks that a player would want to see.
    pub fn shown_marks(&self) -> impl Iterator<Item = &Register> {
        self.registers.iter().filter(|register| register.kind == RegisterKind::Mark && register.is_shown())
    }

    /// The effects of each rule, then of each move and option.
    pub fn effect_lists(&self) -> impl Iterator<Item = (OriginId, &[Effect])> {
        let of_rules = self.events.iter().flatten().map(|rule| (rule.origin, &rule.effects[..]));
        of_rules.chain(self.actions.iter().map(|action| (action.origin, &action.effects[..])))
    }

    /// Whether any effect in the rules has one of these traits.
    pub fn can(&self, traits: &[EffectTrait]) -> bool {
        self.effect_lists().any(|(_, effects)| can(effects, traits))
    }

    /// The options of a rule's choice, if it has one.
    pub fn options(&self, rule: &Rule) -> &[Action] {
        rule.choice.as_ref().map_or(&[], |choice| &self.actions[choice.options.clone()])
    }

    /// Whether an effect of a rule, or of one of its options, has one of these traits.
    pub fn does(&self, rule: &Rule, traits: &[EffectTrait]) -> bool {
        can(&rule.effects, traits) || self.options(rule).iter().any(|option| can(&option.effects, traits))
    }

    /// The conditions on the ways to begin a move, apart from those on their direction.
    pub fn guards(&self) -> impl Iterator<Item = &Guard> {
        self.actions[..self.openings].iter().flat_map(|action| &action.guards).chain(&self.restrictions)
    }

    /// The statements that can refuse a move, a direction or an option, but for those that only say when a move is due.
    pub fn refusers(&self) -> std::collections::BTreeSet<OriginId> {
        let headings = self.actions.iter().flat_map(|action| &action.headings).map(|heading| &heading.guard);
        let guards = self.actions.iter().flat_map(|action| &action.guards).chain(&self.restrictions).chain(headings);
        let refuses =
            |guard: &&Guard| !guard.condition.is_true() && !self.origin(guard.origin).kind.only_times_a_move();
        guards.filter(refuses).map(|guard| guard.origin).collect()
    }

    /// Whether a seat's score is the seeds in its store.
    pub fn scores_own_store(&self) -> bool {
        match &self.score {
            Number::Seeds(Places::Store(Who::Mover)) => true,
            Number::Seeds(Places::Fixed(region)) => {
                self.board.all_seats().all(|seat| region.list(seat) == [self.board.store(seat)])
            }
            _ => false,
        }
    }

    /// A hash of the whole, which is good only within one process.
    pub fn digest(&self) -> u64 {
        *self.cache.digest.get_or_init(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(format!("{self:?}")))
    }

    /// The seeds in the game.
    pub fn total_seeds(&self) -> i32 {
        self.start[..self.board.places()].iter().sum()
    }

    /// A register's values at the start of a game.
    pub fn start_values(&self, register: &Register) -> &[i32] {
        &self.start[register.cells.clone()]
    }

    /// The cell that a register keeps for a hole. A store has none.
    pub(super) fn hole_cell(&self, id: RegisterId, place: Place) -> Option<usize> {
        let cells = &self.register(id).cells;
        (place.index() < cells.len()).then(|| cells.start + place.index())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TrackId(pub u16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OriginId(pub u32);

impl OriginId {
    /// Play that neither ended nor repeated within the work limit.
    pub const UNDECIDED: OriginId = OriginId(0);
    /// Play that goes round for ever outside any move.
    pub const SPINNING: OriginId = OriginId(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a piece of the rules came from.
#[derive(Clone, Debug)]
pub struct Origin {
    /// A name that is unique in the ruleset and survives changes of layout: `rule bonus`, `laps`.
    /// It is for showing to users. Code that must recognise a rule reads `kind`.
    pub name: String,
    pub kind: OriginKind,
    /// What it says, fit to follow "because".
    pub reason: String,
    /// Its statement, or `None` if it is a convention.
    pub span: Option<Span>,
}

/// The statements that proofs and prose must recognise. Each kind includes the convention that stands in for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OriginKind {
    Start,
    Laps,
    Leftovers,
    Repetition,
    Stuck,
    EndlessMove,
    Starter,
    /// The match ends when only one player has the seeds for another round.
    MatchEnd,
    /// `end when`, `win when` or `lose when`.
    Ending,
    /// The player with more odd seeds takes enough to fill a hole.
    Rounding,
    /// A player lays out seeds, or they are laid out by lot.
    Layout,
    /// An opening move is due, or the condition that none is.
    Opening,
    PieRule,
    /// A move's seeds are put in one place.
    Carrying,
    /// The choice of the hole that a steered hand goes to.
    Steering,
    /// The choice of the kind of seed to drop.
    DropOrder,
    /// A round is counted for its winner.
    RoundWon,
    Other,
}

impl OriginKind {
    /// Whether a condition of this kind only says when a special move is due, so that a refusal by it is no news.
    pub fn only_times_a_move(self) -> bool {
        matches!(self, Self::PieRule | Self::Opening)
    }
}

/// The stages of play that rules attach to, in the order in which they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Event {
    GameStart,
    RoundStart,
    /// Before each move, an extra one included.
    Position,
    TurnStart,
    Stuck,
    Lift,
    BeforeDrop,
    Drop,
    LastSeed,
    Continuation,
    Endless,
    MoveEnd,
    TurnEnd,
    RoundEnd,
    Leftovers,
    BetweenRounds,
}

impl Event {
    pub const ALL: [Event; 16] = [
        Self::GameStart,
        Self::RoundStart,
        Self::Position,
        Self::TurnStart,
        Self::Stuck,
        Self::Lift,
        Self::BeforeDrop,
        Self::Drop,
        Self::LastSeed,
        Self::Continuation,
        Self::Endless,
        Self::MoveEnd,
        Self::TurnEnd,
        Self::RoundEnd,
        Self::Leftovers,
        Self::BetweenRounds,
    ];

    /// Whether it comes between the lifting of seeds and the end of that move.
    pub fn in_move(self) -> bool {
        (Self::Lift..=Self::MoveEnd).contains(&self)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub origin: OriginId,
    pub condition: Condition,
    pub effects: Vec<Effect>,
    /// Offered after the effects, unless one of them has stopped the event.
    pub choice: Option<Choice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Indexes into `Rules::actions`.
    pub options: Range<usize>,
    pub chooser: Who,
    /// The option is drawn by lot.
    pub chance: bool,
}

/// A way to begin a move, or an option of a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// Empty for the ordinary move.
    pub name: String,
    pub origin: OriginId,
    /// A higher rank is legal only when no lower one has a move.
    pub rank: i32,
    /// There is one move for each of these places, or a single move if this is `None`.
    pub from: Option<Places>,
    /// Empty for an option, which keeps the direction of the move.
    pub headings: Vec<Heading>,
    pub guards: Vec<Guard>,
    pub track: TrackId,
    /// Run before any seed is lifted.
    pub effects: Vec<Effect>,
    pub lift: Lift,
    /// Where the first seed drops, if not in the next place.
    pub first: Option<Places>,
}

/// A direction that a move may take, and when.
#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub direction: Direction,
    pub guard: Guard,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Lift {
    Nothing,
    All,
    /// All but `seeds`. With `unless_single`, a lone seed is lifted nonetheless.
    Keep {
        seeds: i32,
        unless_single: bool,
    },
    AtMost(Number),
    AnyNumber,
    /// This many from the mover's store, sown from the chosen hole on.
    Enter(Number),
    /// Nothing is lifted, but the move names a number from 1 to this, which its effects read.
    Naming(Number),
}

/// A condition on a move.
#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    pub origin: OriginId,
    pub condition: Condition,
    /// It is waived when no move meets it.
    pub if_possible: bool,
    /// It reads the move itself, and not just the position.
    pub reads_move: bool,
    /// It plays the move ahead.
    pub looks_ahead: bool,
    /// It lists moves. It is waived while it does so, which bounds the depth of looking ahead.
    pub lists_moves: bool,
}

/// Who wins a round that no rule has awarded.
#[derive(Clone, Debug, PartialEq)]
pub enum Winner {
    HighestScore,
    LowestScore,
    Seat(Who),
    Nobody,
}
