//! The point of view that rules are worded from, and the words for seats, registers and numbers.

use super::terms::Name;
use crate::Player;
use crate::engine::{
    Builtin, BuiltinNumber, CountSet, Horizon, Number, Operator, Places, RegisterId, Rules, Slot, Sort, Who,
};
use crate::text::{counted, listed};

pub const MOVER: &str = "the mover";
/// The seat of a rule that is read from each seat in turn.
pub const THAT_PLAYER: &str = "that player";
pub const OTHER_PLAYER: &str = "the other player";

#[derive(Clone)]
pub struct Noun {
    pub text: String,
    pub plural: bool,
}

impl Noun {
    pub fn one(text: impl Into<String>) -> Self {
        Self { text: text.into(), plural: false }
    }

    pub fn many(text: impl Into<String>) -> Self {
        Self { text: text.into(), plural: true }
    }

    /// The form of a word that agrees with it.
    pub fn agree<'w>(&self, one: &'w str, many: &'w str) -> &'w str {
        if self.plural { many } else { one }
    }

    /// `one of the mover's holes`.
    pub fn any(&self) -> String {
        match self.text.as_str() {
            "the holes" => "any hole".into(),
            text => format!("{}{text}", self.agree("", "one of ")),
        }
    }
}

/// What to call the seat and the hole that an expression is read from.
#[derive(Clone)]
pub struct Voice<'r> {
    pub rules: &'r Rules,
    pub me: String,
    pub opponent: String,
    pub subject: Noun,
    /// The subject is some hole other than the hand's, which is then called `here`.
    pub bound: bool,
    pub here: &'static str,
    /// The subject is what was spoken of last, so `the next hole` is the one after it.
    pub at_hand: bool,
    /// It is of an option, so looking ahead is from the middle of a move.
    pub in_option: bool,
    /// The `define`s that are told by their names.
    pub names: &'r [Name<'r>],
    /// The one that is being explained, and so is written out.
    pub defining: Option<&'r String>,
    /// Places that another sentence spells out, and what to call them.
    pub shortening: Option<(Places, Noun)>,
}

impl<'r> Voice<'r> {
    pub fn new(rules: &'r Rules, names: &'r [Name<'r>]) -> Self {
        let seats = rules.board.seats;
        Self {
            rules,
            me: if seats == 1 { "the player" } else { MOVER }.into(),
            opponent: if seats == 2 { "the opponent" } else { "the next player" }.into(),
            subject: Noun::one("that hole"),
            bound: false,
            here: "the hole under the hand",
            at_hand: true,
            names,
            in_option: false,
            defining: None,
            shortening: None,
        }
    }

    /// As read from the seat of this name.
    pub fn seated(&self, me: &str) -> Self {
        let opponent = match self.rules.board.seats {
            _ if me == self.me => self.opponent.clone(),
            2 if me == self.opponent => self.me.clone(),
            2 if me == THAT_PLAYER => OTHER_PLAYER.into(),
            2 => format!("{me}'s opponent"),
            _ => format!("the player after {me}"),
        };
        Self { me: me.into(), opponent, ..self.clone() }
    }

    /// With each of some places as the subject.
    pub fn binding(&self, subject: &str) -> Self {
        Self { subject: Noun::one(subject), bound: true, at_hand: true, ..self.clone() }
    }

    pub fn about(&self, places: &Places) -> Self {
        match self.is_subject(places) {
            true => self.clone(),
            false => Self { subject: self.places(places), bound: true, at_hand: false, ..self.clone() },
        }
    }

    pub fn is_subject(&self, places: &Places) -> bool {
        *places == Places::Subject || (*places == Places::Here && !self.bound)
    }

    pub fn sows_stores(&self) -> bool {
        let board = &self.rules.board;
        let mut lists =
            self.rules.tracks.iter().flat_map(|track| board.all_seats().map(|seat| track.region.list(seat)));
        !self.rules.paths.is_empty() || lists.any(|list| list.iter().any(|&place| !board.is_hole(place)))
    }

    /// What a look ahead plays.
    pub fn stretch(&self, horizon: Horizon) -> &'static str {
        match (horizon, self.in_option) {
            (Horizon::Move, false) => "the move",
            (Horizon::Move, true) => "the rest of the move",
            (_, false) => "the move's first lap",
            (_, true) => "the lap that this choice begins",
        }
    }

    /// What one scoring of the board is called.
    pub fn round(&self) -> &'static str {
        if self.rules.rounds { "the round" } else { "the game" }
    }

    /// A name that the ruleset gave to something.
    pub fn name(&self, register: RegisterId) -> String {
        format!("“{}”", self.rules.register(register).name)
    }

    /// Whether this is the register that `direction either once` keeps.
    pub fn is_lock(&self, slot: &Slot) -> bool {
        matches!(self.rules.register(register(slot)).builtin, Some(Builtin::DirectionLock(_)))
    }

    /// Whether this is the register that keeps how many seeds the latest drop had.
    pub fn is_handful(&self, slot: &Slot) -> bool {
        self.rules.builtin.handful == Some(register(slot))
    }

    pub fn slot(&self, slot: &Slot) -> String {
        match slot {
            Slot::Game(id) => self.name(*id),
            Slot::Seat(id, who) => format!("{}'s {}", self.seat(who), self.name(*id)),
            Slot::Hole(id, places) => format!("the {} of {}", self.name(*id), self.places(places).text),
        }
    }

    pub fn seat(&self, who: &Who) -> String {
        match who {
            Who::Mover => self.me.clone(),
            Who::Nobody => "nobody".into(),
            Who::Fixed(seat) => Player::at(*seat).to_string(),
            Who::After(inner) if **inner == Who::Mover => self.opponent.clone(),
            Who::After(inner) => format!("the player after {}", self.seat(inner)),
            Who::Owner(places) if self.is_subject(places) => "the hole's owner".into(),
            Who::Owner(places) => format!("the owner of {}", self.places(places).text),
            Who::Holder(mark) => format!("the holder of the {} mark", self.name(*mark)),
            Who::Leader => "the player who leads".into(),
            Who::Trailer => "the player who trails".into(),
            Who::Partner => format!("{}'s partner", self.me),
            Who::SeedOwner => "the owner of that seed".into(),
            Who::Only(condition) => {
                format!("the one player for whom {}", self.seated(THAT_PLAYER).clause(condition, true))
                    .replace("for whom that player ", "who ")
            }
            Who::Register(slot) => match self.rules.register(register(slot)).builtin {
                Some(Builtin::LastMover) => "the player who moved last".into(),
                Some(Builtin::LastCapturer) => "the player who captured last".into(),
                Some(Builtin::Starter) => "the round's first player".into(),
                Some(Builtin::Winner) => "the last round's winner".into(),
                Some(Builtin::Loser) => "the last round's loser".into(),
                _ if matches!(slot, Slot::Game(_)) => format!("the {}", self.slot(slot)),
                _ => self.slot(slot),
            },
        }
    }

    pub fn number(&self, number: &Number) -> String {
        if let Some(name) = self.defined_number(number) {
            return name;
        }
        match number {
            Number::Literal(value) => value.to_string(),
            Number::Seeds(places) => format!("the number of seeds in {}", self.places(places).text),
            Number::Size(places) => match self.places(places).text {
                text if text.starts_with("the holes") => format!("the number of {}", &text["the ".len()..]),
                text => format!("the number of {text}"),
            },
            Number::OfSort(sort, places) => format!("the number of {} in {}", self.sort(sort, true), self.heap(places)),
            Number::Worth(places) => format!("the worth of the seeds in {}", self.places(places).text),
            Number::Register(slot) => self.slot(slot),
            Number::Score(who) => format!("{}'s score", self.seat(who)),
            Number::Builtin(builtin) => match builtin {
                BuiltinNumber::Hand => "the number of seeds in hand",
                BuiltinNumber::Lifted => "the number of seeds lifted",
                BuiltinNumber::Dropped => "the number of seeds dropped in this lap",
                BuiltinNumber::Lap => "the lap's number",
                BuiltinNumber::Captured => "the number of seeds captured in this move",
                BuiltinNumber::Direction => "the direction of sowing",
                BuiltinNumber::Round => "the round's number",
                BuiltinNumber::Racing => "1 in a race, and otherwise 0",
                BuiltinNumber::Named => "the number named",
                BuiltinNumber::Repetitions => "the number of times that the position has stood before",
            }
            .into(),
            Number::Arithmetic(operator, left, right) => {
                let operand = |number: &Number| match number {
                    Number::Arithmetic(..) => format!("({})", self.number(number)),
                    _ => self.number(number),
                };
                let (left, right) = (operand(left), operand(right));
                match operator {
                    Operator::Add => format!("{left} plus {right}"),
                    Operator::Subtract if left == "0" => format!("minus {right}"),
                    Operator::Subtract => format!("{left} minus {right}"),
                    Operator::Multiply => format!("{left} times {right}"),
                    Operator::Divide if right == "2" => format!("half {left} (rounded down)"),
                    Operator::Divide => format!("{left} divided by {right} (rounded down)"),
                    Operator::Remainder => format!("the remainder when {left} is divided by {right}"),
                    Operator::Smaller => format!("the smaller of {left} and {right}"),
                    Operator::Larger => format!("the larger of {left} and {right}"),
                }
            }
        }
    }

    /// `plain seeds`, `“stone” seed of the mover`.
    pub fn sort(&self, sort: &Sort, plural: bool) -> String {
        let seed = if plural { "seeds" } else { "seed" };
        let Sort::Special(first, owner) = sort else { return format!("plain {seed}") };
        let owner = owner.as_ref().map_or(String::new(), |owner| format!(" of {}", self.seat(owner)));
        format!("“{}” {seed}{owner}", self.rules.kinds[usize::from(*first)].name)
    }

    /// `None` is the hand.
    pub fn heap(&self, places: &Option<Places>) -> String {
        places.as_ref().map_or("the hand".into(), |places| self.places(places).text)
    }

    /// Whether this is one of the registers by which shorthand keeps its place.
    pub fn is_bookkeeping(&self, slot: &Slot) -> bool {
        let builtin = self.rules.register(register(slot)).builtin;
        matches!(builtin, Some(Builtin::OpeningDue | Builtin::InOpening | Builtin::Carrying))
    }

    /// `3 seeds`, or `as many seeds as …`.
    pub fn seeds(&self, amount: &Number) -> Noun {
        match amount {
            Number::Literal(seeds) => Noun { text: counted(seeds, "seed"), plural: *seeds != 1 },
            Number::Seeds(places) => Noun::many(format!("as many seeds as lie in {}", self.places(places).text)),
            _ => Noun::many(format!("a number of seeds equal to {}", self.number(amount))),
        }
    }
}

pub fn register(slot: &Slot) -> RegisterId {
    let (Slot::Game(id) | Slot::Seat(id, _) | Slot::Hole(id, _)) = slot;
    *id
}

/// `2 or 3`, `4 or more`, `an even number`.
pub fn counts(set: &CountSet) -> String {
    let spelt = set.to_string();
    let parts = spelt.trim_matches(['<', '>']).split(',').map(|part| match part.split_once("..") {
        Some((low, "")) => format!("{low} or more"),
        Some(("0", high)) => format!("at most {high}"),
        Some((low, high)) => format!("{low} to {high}"),
        None if part.starts_with(char::is_alphabetic) => format!("an {part} number"),
        None => part.into(),
    });
    listed(parts, "or")
}

/// `2 or 3 seeds`, `an even number of seeds`.
pub fn seed_counts(set: &CountSet) -> String {
    match counts(set) {
        counts if counts == "0" => "no seeds".into(),
        counts if counts.ends_with("number") => format!("{counts} of seeds"),
        counts if counts.parse::<i32>().is_ok() => format!("exactly {}", counted(counts, "seed")),
        counts if counts == "at most 1" => "at most 1 seed".into(),
        counts => format!("{counts} seeds"),
    }
}

/// The least of a set that has no greatest member and no gap.
pub fn threshold(set: &CountSet) -> Option<i32> {
    set.to_string().strip_prefix('<')?.strip_suffix("..>")?.parse().ok()
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// A clause as a sentence.
pub fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}
