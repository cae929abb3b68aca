//! What each statement says, as `grammar/statements.pest` defines it.

use super::phrase::{
    Condition, CountSet, Digits, Effect, Effects, Entry, FixedSeat, Number, Operand, Phrase, PlaceList, Places,
    PlainNumber, Proviso, Repeated, Seat, SeedList, Sort, Target, Text, Word,
};
use super::shape::prelude::{Input, Pairs, Rule, Shape, Worded, enums, keywords, spells, structs, take_pair};

/// What one kind of statement says.
pub trait Says {
    const KEYWORD: Keyword;

    fn of(line: &Line) -> Option<&Self>;
}

/// Declares a struct for each statement, with [`Keyword`] and [`Line`] to tell them apart.
macro_rules! statements {
    ($($(#[$doc:meta])* $name:ident($($field:ty),*) = $($rule:ident)|+;)*) => {
        pub mod says {
            use super::*;

            structs! { $($(#[$doc])* $name($($field),*) = $($rule)|+;)* }
        }

        /// A kind of statement. It is known even if the rest of the line cannot be read.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Keyword { $($name),* }

        #[derive(Clone, Debug)]
        pub enum Line { $($name(says::$name)),* }

        impl Keyword {
            /// The kind that the grammar's rule of this name reads.
            pub fn of_rule(name: &str) -> Option<Self> {
                let rules = [$($((stringify!($rule), Self::$name),)+)*];
                rules.into_iter().find(|it| it.0.strip_prefix("r#").unwrap_or(it.0) == name).map(|it| it.1)
            }
        }

        impl Shape for Line {
            fn take(pairs: &mut Pairs<Rule>, input: &Input) -> Option<Self> {
                match pairs.peek()?.as_rule() {
                    $($(Rule::$rule)|+ => says::$name::take(pairs, input).map(Self::$name),)*
                    _ => None,
                }
            }
        }

        $(impl Says for says::$name {
            const KEYWORD: Keyword = Keyword::$name;

            fn of(line: &Line) -> Option<&Self> {
                if let Line::$name(says) = line { Some(says) } else { None }
            }
        })*
    };
}

statements! {
    Game(Text) = game;
    Aka(Vec<Text>) = aka;
    Region(Text) = region;
    Country(Vec<Text>) = country;
    Date(When) = date;
    Source(Text) = source;
    Sentence(Worded<Digits>, Text, Option<NoRule>) = sentence;
    Extends(Text) = extends;
    Omits(Text) = omits;
    Approximates(Text) = approximates;
    Unknown(Option<Text>) = unknown;
    Notation(Vec<Word>) = notation;
    Param(Worded<PlainNumber>, Option<Worded<CountSet>>) = param;
    Choice(Option<Text>) = choice;
    Reading(Option<Text>) = reading;
    Variant(Option<Text>) = variant;
    /// An option of a reading, of a choice or of a rule.
    Answer(Option<Text>) = option | options_option;

    /// The rows, and the number of extra holes.
    Board(BoardShape, Option<Number>) = board;
    Players(Number) = players;
    Partners(Worded<FixedSeat>, Worded<FixedSeat>) = partners;
    Seed(Vec<SeedTrait>) = seed;
    Territory(Worded<PlaceList>, Option<Worded<FixedSeat>>) = territory;
    First(Worded<FixedSeat>) = first;
    Start() = start;
    Layout(Seeds) = layout;
    Store(Number) = store;
    /// A mark or a register that each player has at the start.
    Setting(Worded<Effect>) = start_mark | start_set;

    Sow() = sow;
    Track(Worded<PlaceList>) = track;
    /// The course, and the holes that a lap must begin from to take it.
    Path(Course, Option<PlaceList>, Option<Proviso>) = path;
    Drop(Number) = drop;
    Direction(Directions, Option<PlaceList>, Option<Proviso>) = direction;
    Laps(super::Laps, Option<Proviso>) = laps;
    Origin(super::Origin) = origin;
    Stores(super::Stores) = stores;

    Race() = race;
    RaceOn(RaceTurns) = race_on;
    SeedsFall(Falling) = seeds_fall;
    RaceStarter(super::RaceStarter) = race_starter;

    PieRule() = pie_rule;
    Opening(Option<Text>) = opening;
    OpeningBy(Seat) = opening_by;
    MoveTo(PlaceList) = move_to;
    Move(Option<Text>) = r#move;
    /// With no places, it is `from no hole`.
    From(Option<PlaceList>) = from;
    Lift(Lifted) = lift;
    Keep(Number, Option<UnlessSingle>) = keep;
    Enter(Number) = enter;
    FirstInto(Places) = first_into;
    Rank(Number) = rank;
    Restrict(Option<Text>) = restrict;
    Singles(super::Singles) = singles;
    Feeding(super::Feeding) = feeding;
    GrandSlam(super::GrandSlam) = grand_slam;

    IfPossible(Condition) = if_possible;
    If(Condition) = r#if;
    Unless(Condition) = unless;
    Then(Effects) = then;
    Answers(Vec<Word>) = answers;
    Before(Vec<Word>) = before;
    On(Event) = on | capture_on;
    In(Worded<PlaceList>) = r#in;
    Into(Worded<super::Into>) = into;

    Capture(Option<Text>) = capture;
    Counts(CountSet) = counts;
    Take(PlaceList) = take;
    TakeAtMost(Number, Option<Cap>) = take_at_most;
    /// The way, the stride, and what each hole must meet.
    Chain(super::Chain, Option<Number>, Option<Condition>) = chain;
    RowEnd(super::RowEnd) = row_end;
    Removal(super::Removal) = removal;
    LandingSeed(super::LandingSeed) = landing_seed;
    By(Seat) = by;
    To(Target) = to;
    Resow(Entry) = resow;
    Sowing(super::Sowing) = sowing;
    Taking(super::Taking) = taking;

    /// With no condition, it is `again in store`.
    Again(Option<Condition>) = again;
    GeneralRule(Option<Text>) = rule;
    /// With no places, it is `for each player`.
    ForEach(Option<PlaceList>) = for_each;
    As(Seat) = r#as;
    ByLot() = by_lot;

    Define(Phrase) = define;
    Mark(Vec<Trait>) = mark;
    Counter(Vec<Trait>) = counter;
    Flag(Vec<Trait>) = flag;
    Pointer(Vec<Trait>) = pointer;
    Role(Vec<Trait>) = role;

    Stuck(super::Stuck) = stuck;
    Repetition(super::Repetition) = repetition;
    EndlessMove(Endless) = endless_move;
    EndWhen(Condition) = end_when;
    WinWhen(Condition) = win_when;
    LoseWhen(Condition) = lose_when;
    /// With no seat, they are shared.
    Leftovers(Option<Seat>) = leftovers;
    Score(Number) = score;
    Win(Victor) = win;
    /// With no seat, it is a draw.
    Tie(Option<Seat>) = tie;

    Rounds() = rounds;
    Refill(Refilling) = refill;
    Unfilled(super::Unfilled) = unfilled;
    Remainder(super::Remainder) = remainder;
    WinnerCopies(Copies) = winner_copies;
    Needs(Number) = needs;
    /// With no seat, the start alternates.
    Starter(Option<Seat>) = starter;
    FirstTo(Number) = first_to;

    Example(Text) = example;
    Claim(Assertion) = claim;
    Under(Word) = under;
    KnownFalse(Option<Text>) = known_false;
    Labels(Text) = labels;
    /// Moves by their labels, or by their names.
    Play(Option<Text>, Vec<Word>) = play;
    Expect(Expectation) = expect;
    /// Part of an example's position.
    Setup(Fact) = position | row | extra | example_stores | turn | round | example_mark | owner | example_set
        | example_seed;
}

structs! {
    Implied();
    /// A sentence, or the first and the last of several.
    Cited(Digits, Option<Digits>);
    NoRule();
    RowLength(Option<About>, Number);
    About();
    UnlessSingle();
    Mirrored();
    /// There are none after `none`.
    HoleNames(Vec<Word>);
    SeedsShown(Vec<Shown>);
}

enums! {
    Tag { FromEditor(Text), FromSource(Word, Vec<Worded<Cited>>, Option<Implied>, Option<Text>) };
    BoardShape { Circle(RowLength), Rows(Number, Columns) };
    /// The word is as `x6`.
    Columns {} or RowLength, Word;
    When {} or Digits, Text;
    SeedTrait { Worth(Number), Owned } or DropOrder;
    Seeds {
        SeedsEach(Number, Option<Worded<PlaceList>>),
        SeedsListed(Worded<PlaceList>, Worded<SeedList>),
        SpecialSeeds(Number, Worded<Sort>, Worded<PlaceList>),
        SeedsToPlace(Number, Option<Worded<Sort>>, Manner, Worded<PlaceList>, Option<Worded<Mirrored>>),
    };
    Shown { NotGiven(Option<Worded<Operand>>) } or Repeated;
    Course { Steered } or PlaceList;
    Lifted {} or Handful, Number;
    Trait { Lasts(Lifetime), StartsAt(Number), StartsWith(Worded<FixedSeat>) } or MarkTrait, Per;
    Victor {} or ByScore, Seat;
    Refilling { AsAtStart, RefillEach(Number, Option<RefillEnd>) };
    Assertion { SeedTotal(Worded<PlainNumber>), AlwaysWins(Worded<FixedSeat>), EndsWithin(Digits) } or Text, Property;
    Fact {
        PositionFact(Text),
        RowFact(Word, Worded<SeedsShown>),
        ExtraFact(Worded<SeedsShown>),
        StoresFact(Worded<SeedsShown>),
        TurnFact(Worded<FixedSeat>),
        RoundFact(Digits),
        MarkFact(Word, HoleNames, Option<Worded<FixedSeat>>),
        OwnerFact(HoleNames, Worded<FixedSeat>),
        SetFact(Word, Word),
        SeedFact(Word, Vec<Word>, Option<Worded<FixedSeat>>),
    };
    Expectation {
        Captured(Worded<PlainNumber>),
        Moves(Vec<Word>),
        Refused(Word),
        Landing(Option<Text>, Vec<Word>),
        LapsEnd(Option<Text>, Vec<Word>),
        Best(Word),
        Solution(Vec<Word>),
        Scores(Worded<SeedList>),
        Period(Option<Digits>, Option<Unit>),
        Winner(Worded<FixedSeat>),
    } or Verdict, Fact;
}

keywords! {
    /// What a statement of a patch does to the one that it meets, if it does not merge with it.
    Edit { Add, Replace, Remove }
    Singles { Allowed, Forbidden, LastResort }
    Feeding { None, Required, IfPossible }
    GrandSlam { Allowed, Forbidden, LastResort, TakesNothing }
    Lifetime { Lap, Move, Turn, Round, Match }
    MarkTrait { Frozen, Scores, Drains, Skipped }
    Per { PerPlayer, PerHole }
    Stuck { Ends, Passes, Loses, Wins }
    Repetition { Continues, Ends, Draws }
    Endless { NoResult, Loses, Draws, Stops, Forbidden }
    ByScore { MostCaptured, FewestCaptured, Nobody }
    Property { NoDraws, AlwaysEnds }
    Directions { Anticlockwise, Clockwise, EitherOnceEach, EitherOnce, Either, Right, Left }
    Laps { Single, Relay, Next }
    Origin { Sown, Skipped }
    Stores { None, Own, All }
    Into { EmptyHole, OccupiedHole }
    Handful { All, AnyNumber, None }
    Chain { Backward, Forward, Both, Left, Right, None }
    RowEnd { Wraps, Stops }
    Removal { Together, OneByOne }
    LandingSeed { Stays, Taken }
    Sowing { Continues, Stops }
    Taking { Compulsory, Optional }
    Event {
        LastSeed, AnySeed, PassingSeed, Lift, MoveEnd, BeforeDrop, Continuation, EndlessMove, GameStart, RoundStart,
        Position, TurnStart, Stuck, TurnEnd, RoundEnd, BetweenRounds,
    }
    RefillEnd { FromRight, FromLeft, AlongTrack, ByChoice }
    Unfilled { Closed, Open, Lost }
    Remainder { Stored, Placed, Rounded }
    Copies { Mirror, Opposite }
    Verdict { Draw, Loss, NoResult, Undecided, Unfinished }
    Unit { Laps, Seeds, Circuits }
    DropOrder { First, Last, ByChoice }
    Manner { Freely, AtRandom }
    RaceTurns { FirstTurn, EveryTurn }
    Falling { InTurn, Together }
    RaceStarter { FirstToStop, LastToStop, Alternates }
    Cap { Seeds, Holes }
}

impl Keyword {
    /// It is a `reading` or a `choice`, whose block holds options.
    pub fn has_options(self) -> bool {
        matches!(self, Self::Reading | Self::Choice)
    }

    /// Its line begins with what it says, and not with a keyword.
    pub fn is_unwritten(self) -> bool {
        matches!(self, Self::Layout | Self::Sentence)
    }

    /// It declares a name for phrases to use.
    pub fn declares(self) -> bool {
        matches!(self, Self::Param | Self::Define | Self::Seed) || self.declares_register()
    }

    pub fn declares_register(self) -> bool {
        matches!(self, Self::Mark | Self::Counter | Self::Flag | Self::Pointer | Self::Role)
    }

    /// It is a block that acts in play, and that a ruleset may have several of.
    pub fn is_rule(self) -> bool {
        matches!(self, Self::GeneralRule | Self::Capture | Self::Move | Self::Opening | Self::Restrict)
    }

    /// It stays in force as a note to the reader, and changes no rule.
    pub fn is_remark(self) -> bool {
        matches!(self, Self::Omits | Self::Approximates | Self::Unknown | Self::Notation | Self::Answers)
    }

    /// It belongs to its file, and is never among the statements in force.
    pub fn is_about_file(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Game | Aka | Region | Country | Date | Source | Extends | Variant | Reading | Choice | Example | Claim
        )
    }
}

impl Line {
    /// Its text in quotes: a title, a question, a reason or a remark.
    pub fn text(&self) -> Option<&str> {
        use says::*;
        let text = match self {
            Self::Game(Game(text))
            | Self::Region(Region(text))
            | Self::Source(Source(text))
            | Self::Extends(Extends(text))
            | Self::Omits(Omits(text))
            | Self::Approximates(Approximates(text))
            | Self::Example(Example(text)) => Some(text),
            Self::Unknown(Unknown(text))
            | Self::Choice(Choice(text))
            | Self::Reading(Reading(text))
            | Self::Variant(Variant(text))
            | Self::Answer(Answer(text))
            | Self::Move(Move(text))
            | Self::Opening(Opening(text))
            | Self::Restrict(Restrict(text))
            | Self::Capture(Capture(text))
            | Self::GeneralRule(GeneralRule(text))
            | Self::KnownFalse(KnownFalse(text)) => text.as_ref(),
            _ => None,
        };
        text.map(|text| text.0.as_str())
    }

    /// What the declaration of a register says of it.
    pub fn traits(&self) -> &[Trait] {
        use says::*;
        match self {
            Self::Mark(Mark(traits))
            | Self::Counter(Counter(traits))
            | Self::Flag(Flag(traits))
            | Self::Pointer(Pointer(traits))
            | Self::Role(Role(traits)) => traits,
            _ => &[],
        }
    }
}

impl says::To {
    pub fn is_own_store(&self) -> bool {
        matches!(&self.0, Target::PlaceList(places) if matches!(places.alone(), Some(super::phrase::Place::StoreOf(None))))
    }
}

impl says::Board {
    /// The source gives the size only roughly.
    pub fn is_approximate(&self) -> bool {
        use BoardShape::{Circle, Rows};
        matches!(self.0, Circle(RowLength(Some(_), _)) | Rows(_, Columns::RowLength(RowLength(Some(_), _))))
    }
}
