//! The core of the language: numbers, seats, places, conditions and effects.
//!
//! Each is read from a seat (the *mover*) and, where there is one, a hole (the *subject*).

use std::sync::Arc;

use smallvec::smallvec;

use super::visit::Parts;
use super::{CountSet, Expression, Map, Region, RegisterId, Seat, Sort, TrackId};

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Literal(i32),
    /// The seeds in all of these places.
    Seeds(Places),
    /// How many places these are.
    Size(Places),
    /// The seeds of one sort in these places, or in the hand.
    OfSort(Sort, Option<Places>),
    /// What the seeds in these places are worth.
    Worth(Places),
    Builtin(BuiltinNumber),
    Register(Slot),
    Score(Who),
    Arithmetic(Operator, Box<Number>, Box<Number>),
}

/// A number that the interpreter keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinNumber {
    Hand,
    Lifted,
    Dropped,
    Lap,
    Captured,
    Direction,
    Round,
    /// How often this position has stood before in this round.
    Repetitions,
    /// 1 if this turn is a race.
    Racing,
    /// The number that the move or the option names.
    Named,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Smaller,
    Larger,
}

impl Operator {
    /// Results saturate, and dividing by 0 gives 0.
    pub fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Self::Add => left.saturating_add(right),
            Self::Subtract => left.saturating_sub(right),
            Self::Multiply => left.saturating_mul(right),
            Self::Divide => left.checked_div_euclid(right).unwrap_or(0),
            Self::Remainder => left.checked_rem_euclid(right).unwrap_or(0),
            Self::Smaller => left.min(right),
            Self::Larger => left.max(right),
        }
    }
}

/// One value of a register.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    Game(RegisterId),
    Seat(RegisterId, Box<Who>),
    Hole(RegisterId, Box<Places>),
}

/// A seat, or nobody.
#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    Mover,
    Nobody,
    Fixed(Seat),
    After(Box<Who>),
    /// The owner of the first of these places.
    Owner(Box<Places>),
    /// The first seat that holds this mark on the subject.
    Holder(RegisterId),
    Register(Slot),
    /// The one seat with the highest score.
    Leader,
    /// The one seat with the lowest score.
    Trailer,
    /// The mover's partner.
    Partner,
    /// The owner of the latest seed dropped.
    SeedOwner,
    /// The seat from which a condition holds, if there is just one.
    Only(Box<Condition>),
}

/// An ordered list of places, each at most once.
#[derive(Clone, Debug, PartialEq)]
pub enum Places {
    Subject,
    /// Where the hand is.
    Here,
    Origin,
    LapOrigin,
    Fixed(Arc<Region>),
    Register(Slot),
    Store(Who),
    Related(Relation, Box<Places>),
    /// The second list for each of the first as its subject.
    Each(Box<Places>, Box<Places>),
    Union(Vec<Places>),
    /// Those of the first that are among the second.
    Within(Box<Places>, Box<Places>),
    Except(Box<Places>, Box<Places>),
    Where(Box<Places>, Box<Condition>),
    /// Cut at the first that fails.
    While(Box<Places>, Box<Condition>),
    Run(Box<Run>),
    First(Box<Number>, Box<Places>),
    Reversed(Box<Places>),
    /// Those that hold the most seeds.
    Fullest(Box<Places>),
    /// The holes beside these, in their rows and their columns.
    Neighbours(Box<Places>),
    /// Where the first lap of the move under consideration would end.
    Landing,
    /// The holes that this move has captured from so far.
    Taken,
    /// The holes that some legal move of this seat would capture from with its first lap.
    Threatened(Who),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Relation {
    /// The following open place on the track being sown.
    Next,
    Previous,
    Map(Arc<Map>),
}

/// A walk that visits each place once at most, and never the one that it sets out from.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub after: Places,
    pub way: Relation,
    pub stride: u16,
    pub stops_at_row_end: bool,
    /// The walk is cut at the first place that fails this.
    pub keep: Condition,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Constant(bool),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// The subject holds one of these counts.
    Holds(CountSet),
    /// The subject is in this region.
    In(Arc<Region>),
    Counts(Number, CountSet),
    Equal(Number, Number),
    Less(Number, Number),
    SameSeat(Who, Who),
    /// There is one of the first at least, and all are among the second.
    Is(Places, Places),
    Some(Places),
    /// The subject bears this mark, for the given seat or for any.
    Marked(RegisterId, Option<Who>),
    /// As read from another seat. False if that is nobody.
    As(Who, Box<Condition>),
    /// As read from one seat at least.
    SomeSeat(Box<Condition>),
    /// In the position that the move under consideration leads to. False if it never gets there.
    After(Horizon, Box<Condition>),
    /// The move under consideration would never end.
    Endless,
    /// This seat has a legal move that meets the condition.
    HasMove(Who, Box<Condition>),
    /// The latest seed dropped is of this sort.
    SeedIs(Sort),
    /// It is proved that no play from here captures or stores a seed in this round.
    NoMoreCaptures,
}

/// How far to look ahead. A look also stops at a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Horizon {
    /// Until the first lap's last seed has dropped.
    Landing,
    /// Until the rules on that seed have run.
    Lap,
    Move,
}

/// Where seeds go.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Hand,
    /// The store of a seat, which is read anew with each source as the subject.
    StoreOf(Who),
    /// The first of these; or each in turn, if an amount is given.
    Places(Places),
}

/// A value for a register.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Truth(Condition),
    Number(Number),
    Seat(Who),
    Place(Places),
}

/// Where a new lap begins.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// After the first hole lifted if that is on the track, and otherwise after the hand's place.
    Onward,
    After(Places),
    Into(Places),
}

/// A change to the position. None creates or destroys seeds.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Moves all the seeds, or `amount` from each source. `from` is `None` for the hand.
    Transfer {
        from: Option<Places>,
        amount: Option<Number>,
        to: Target,
        capture: bool,
    },
    /// Tops each place up in turn from the mover's store, until one cannot be filled.
    Fill {
        places: Places,
        amount: Number,
        partly: bool,
    },
    Mark(RegisterId, Places, Who),
    Unmark(RegisterId, Places),
    Set(Slot, Value),
    /// Changes the owner of holes.
    Give(Places, Who),
    /// Puts every seed back where the game began.
    Restart,
    /// Takes the direction from the sign of a number.
    Turn(Number),
    Follow(TrackId),
    Jump(Places),
    /// Sends the hand straight on towards the first of these.
    HeadFor(Places),
    /// Names the sort of the next seed to drop.
    DropNext(Sort),
    /// Runs effects that move only seeds of one sort.
    Sorted(Sort, Vec<Effect>),
    SwapSides,
    NextPlayer(Who),
    If(Condition, Vec<Effect>),
    /// For each place as the subject, until one fails the condition when its turn comes.
    ForEach(Places, Condition, Vec<Effect>),
    /// From each seat, beginning with the given one.
    ForEachSeat(Who, Vec<Effect>),
    As(Who, Vec<Effect>),
    /// Adds these places' seeds to the hand and sows it. Nothing happens if there are none.
    Sow(Option<Places>, Entry),
    Skip,
    PlayAgain,
    ChooseAgain,
    Pass,
    EndMove,
    /// Ends the round, naming its winner or leaving that to the score.
    EndRound(Option<Who>),
    /// Ends the round, and plays no other.
    EndGame,
    Win(Who),
    Lose(Who),
    Draw,
    NoResult,
}

impl Condition {
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Constant(true))
    }
}

/// Something that an effect can do. Proofs and the machine ask for these, and decline where they meet
/// an effect that they do not know, so a new effect needs only its line in [`Effect::traits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectTrait {
    /// Moves seeds to a seat's store.
    Banks,
    /// Moves seeds to the hand.
    FillsHand,
    /// Moves seeds to any places.
    Redistributes,
    /// The seeds that it moves count as captured.
    Captures,
    /// Lays seeds out again, taking them from the stores.
    Refills,
    /// Puts marks on holes, or removes them.
    Marks,
    GivesHoles,
    /// Writes to a counter, a flag, a pointer or a role.
    SetsRegister,
    /// Changes the hand's direction, track or place.
    Steers,
    /// May make a seed drop in a place that is not on the track.
    LeavesTrack,
    /// Begins another lap.
    Sows,
    /// Makes the move take a step again without a seed being dropped.
    Repeats,
    PicksPlayer,
    EndsMove,
    Passes,
    EndsRound,
    /// Gives the game a result, whatever the scores are.
    Decides,
    /// Says who wins or loses the round or the game.
    NamesWinner,
    /// Stops the game with no result.
    Abandons,
}

impl EffectTrait {
    /// Every way to end a round or the game.
    pub const ENDINGS: &[Self] = &[Self::EndsRound, Self::Decides, Self::NamesWinner, Self::Abandons];
}

impl Effect {
    /// Everything that it can do, apart from what its inner effects do. A trait left out here makes proofs false.
    pub fn traits(&self) -> &'static [EffectTrait] {
        use EffectTrait::*;
        match self {
            Self::Transfer { to: Target::StoreOf(_), capture: false, .. } => &[Banks],
            Self::Transfer { to: Target::StoreOf(_), capture: true, .. } => &[Banks, Captures],
            Self::Transfer { to: Target::Hand, capture: false, .. } => &[FillsHand],
            Self::Transfer { to: Target::Hand, capture: true, .. } => &[FillsHand, Captures],
            Self::Transfer { to: Target::Places(_), capture: false, .. } => &[Redistributes],
            Self::Transfer { to: Target::Places(_), capture: true, .. } => &[Redistributes, Captures],
            Self::Fill { .. } | Self::Restart => &[Refills],
            Self::Mark(..) | Self::Unmark(..) => &[Marks],
            Self::Set(..) => &[SetsRegister],
            Self::Give(..) => &[GivesHoles],
            Self::Turn(_) | Self::Follow(_) => &[Steers],
            Self::Jump(_) | Self::HeadFor(_) => &[Steers, LeavesTrack],
            Self::DropNext(_) => &[SetsRegister],
            Self::SwapSides => &[Redistributes, Refills, Marks, GivesHoles, SetsRegister],
            Self::NextPlayer(_) => &[PicksPlayer],
            Self::If(..) | Self::ForEach(..) | Self::ForEachSeat(..) | Self::As(..) | Self::Sorted(..) => &[],
            Self::Sow(_, Entry::Onward | Entry::After(_)) => &[Sows],
            Self::Sow(_, Entry::Into(_)) => &[Sows, LeavesTrack],
            Self::Skip | Self::ChooseAgain => &[Repeats],
            Self::PlayAgain | Self::EndMove => &[EndsMove],
            Self::Pass => &[Passes],
            Self::EndRound(None) | Self::EndGame => &[EndsRound],
            Self::EndRound(Some(_)) => &[EndsRound, NamesWinner],
            Self::Win(_) | Self::Lose(_) => &[Decides, NamesWinner],
            Self::Draw => &[Decides],
            Self::NoResult => &[Abandons],
        }
    }

    /// Its operands, then its inner effects. See [`Expression::parts`].
    pub(super) fn parts(&self) -> Parts<'_> {
        use Expression::{Condition, Effect, Number, Places, Seat, Slot};
        match self {
            Self::Transfer { from, amount, to, .. } => {
                let to = match to {
                    Target::Hand => None,
                    Target::StoreOf(who) => Some(Seat(who)),
                    Target::Places(places) => Some(Places(places)),
                };
                from.iter().map(Places).chain(amount.iter().map(Number)).chain(to).collect()
            }
            Self::Fill { places, amount, .. } => smallvec![Places(places), Number(amount)],
            Self::Mark(_, places, who) | Self::Give(places, who) => smallvec![Places(places), Seat(who)],
            Self::Unmark(_, places) | Self::Jump(places) | Self::HeadFor(places) => smallvec![Places(places)],
            Self::DropNext(sort) => sort.owner().into_iter().map(Seat).collect(),
            Self::Sorted(sort, inner) => sort.owner().into_iter().map(Seat).chain(inner.iter().map(Effect)).collect(),
            Self::SwapSides => smallvec![],
            Self::Set(slot, Value::Truth(condition)) => smallvec![Slot(slot), Condition(condition)],
            Self::Set(slot, Value::Number(number)) => smallvec![Slot(slot), Number(number)],
            Self::Set(slot, Value::Seat(who)) => smallvec![Slot(slot), Seat(who)],
            Self::Set(slot, Value::Place(places)) => smallvec![Slot(slot), Places(places)],
            Self::Turn(number) => smallvec![Number(number)],
            Self::NextPlayer(who) | Self::Win(who) | Self::Lose(who) | Self::EndRound(Some(who)) => {
                smallvec![Seat(who)]
            }
            Self::If(condition, inner) => [Condition(condition)].into_iter().chain(inner.iter().map(Effect)).collect(),
            Self::ForEach(places, keep, inner) => {
                [Places(places), Condition(keep)].into_iter().chain(inner.iter().map(Effect)).collect()
            }
            Self::ForEachSeat(who, inner) | Self::As(who, inner) => {
                [Seat(who)].into_iter().chain(inner.iter().map(Effect)).collect()
            }
            Self::Sow(places, Entry::Onward) => places.iter().map(Places).collect(),
            Self::Sow(places, Entry::After(entry) | Entry::Into(entry)) => {
                places.iter().chain([entry]).map(Places).collect()
            }
            Self::Restart | Self::Follow(_) | Self::Skip | Self::PlayAgain | Self::ChooseAgain | Self::Pass => {
                smallvec![]
            }
            Self::EndMove | Self::EndRound(None) | Self::EndGame | Self::Draw | Self::NoResult => smallvec![],
        }
    }
}
