//! The compiled rules, written back in plain English to hold against the source.
//!
//! The words come from the core, so shorthand and the general rules that it stands for read alike, and say what is
//! played. The statements give the author's names and reasons, and each sentence's line and evidence.

mod conditions;
mod conventions;
mod effects;
mod lists;
mod moves;
mod outcome;
mod page;
mod pictures;
mod places;
mod rules;
mod setting;
mod shorthand;
mod terms;
mod voice;

use std::collections::HashMap;

use serde::Serialize;

use crate::compile::Compiled;
use crate::diagnostic::Span;
use crate::engine::{Action, Event, OriginId, OriginKind, Rules, Seat};
use crate::render::document::Point;
use crate::resolve::{About, Alternative, Answer, Question, Standing};
use crate::study::conventions::can_matter;
use crate::syntax::{self, Evidence, Keyword, Node};
use crate::{Player, Ruleset};
pub use outcome::outcome;
pub use page::{Audience, rule_book, rules_within};
pub use places::named;
use voice::Voice;
pub use voice::capitalised;

/// A rule book.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub name: String,
    #[serde(flatten)]
    pub about: About,
    pub playable: bool,
    /// What can be chosen, and what is in force.
    pub choices: Vec<Alternative>,
    /// None is empty.
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Section {
    #[serde(rename = "id")]
    pub topic: Topic,
    pub title: &'static str,
    pub sentences: Vec<Sentence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Missing,
    Board,
    Words,
    Start,
    Move,
    Sowing,
    Captures,
    Endings,
    Rounds,
    Omitted,
}

/// What one statement, or one convention, comes to. A long rule takes several sentences of English.
#[derive(Clone, Debug, Serialize)]
pub struct Sentence {
    /// Its parts as one paragraph.
    pub text: String,
    pub parts: Vec<Point>,
    /// The author's name for its block, and the reason in its heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// It is a condition of the move above it.
    pub nested: bool,
    /// Another sentence has told it. It is here only to say that it is a convention, or which line states it.
    #[serde(skip)]
    pub is_repeated: bool,
    pub standing: Standing,
    /// The open question that it answers, where it answers just one.
    pub question: Option<Question>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The tags of its lines.
    pub evidence: Vec<Evidence>,
    /// The readings that its lines come from, as `timing=any-seed`.
    pub readings: Vec<String>,
    #[serde(skip)]
    pub span: Option<Span>,
}

impl Topic {
    fn title(self) -> &'static str {
        match self {
            Self::Missing => "What this fragment lacks",
            Self::Board => "The board",
            Self::Words => "Words",
            Self::Start => "The start",
            Self::Move => "A move",
            Self::Sowing => "Sowing",
            Self::Captures => "Captures",
            Self::Endings => "Endings",
            Self::Rounds => "Rounds",
            Self::Omitted => "Where this ruleset departs from its sources",
        }
    }

    fn of_question(question: Question) -> Self {
        match question {
            Question::BoardShape => Self::Board,
            Question::InitialSeeds | Question::FirstPlayer | Question::RaceOrder | Question::RaceStarter => Self::Start,
            Question::StartHole
            | Question::LiftAmount
            | Question::SingletonMove
            | Question::Feeding
            | Question::HiddenCounts => Self::Move,
            Question::SowingPath | Question::OriginOnLap | Question::StoresSown | Question::LapContinuation => {
                Self::Sowing
            }
            Question::NoMove
            | Question::EndCondition
            | Question::EndlessMove
            | Question::Repetition
            | Question::LeftoverSeeds
            | Question::Winner
            | Question::Tie => Self::Endings,
            Question::RoundRemainder | Question::RoundStarter | Question::SpecialHoles => Self::Rounds,
            _ => Self::Captures,
        }
    }
}

/// Whether an event has rules before its last, and each of them may not apply.
fn is_reached_otherwise(rules: &Rules, event: Event) -> bool {
    let earlier = rules.on(event).split_last().map_or(&[][..], |(_, earlier)| earlier);
    !earlier.is_empty() && earlier.iter().all(|rule| !rule.condition.is_true())
}

/// The sentences so far.
struct Book<'r> {
    compiled: &'r Compiled,
    voice: Voice<'r>,
    statements: HashMap<Span, &'r Node>,
    /// For the statements of each block that has a name or a reason, that block, until a sentence has given them.
    untitled: HashMap<Span, &'r Node>,
    sentences: Vec<(Topic, Sentence)>,
    /// Questions whose answers have been told.
    covered: Vec<Question>,
}

pub fn explain(ruleset: &Ruleset) -> Explanation {
    let compiled = &*ruleset.compiled;
    let (names, mut untitled) = (terms::names(&compiled.rules, &compiled.definitions), HashMap::new());
    for block in compiled.nodes.iter().filter(|node| node.keyword.is_rule()) {
        block.walk(&mut |line| _ = untitled.insert(line.span, block));
    }
    let (voice, statements) = (Voice::new(&compiled.rules, &names), compiled.statements());
    let mut book = Book { compiled, voice, statements, untitled, sentences: Vec::new(), covered: Vec::new() };
    book.board();
    book.registers();
    book.kinds();
    book.start();
    book.race();
    book.moves();
    book.sowing();
    book.rules(..Event::BetweenRounds);
    book.end_of_sowing();
    book.conventions();
    book.scoring();
    book.rules(Event::BetweenRounds..);
    book.words();
    book.remarks();
    book.sentences
        .sort_by_key(|(topic, sentence)| (*topic, *topic == Topic::Rounds && sentence.standing == Standing::Assumed));
    let sections = book.sentences.chunk_by(|one, next| one.0 == next.0).map(|group| Section {
        topic: group[0].0,
        title: group[0].0.title(),
        sentences: group.iter().map(|(_, sentence)| sentence.clone()).collect(),
    });
    Explanation {
        name: ruleset.name(),
        about: About { title: Some(ruleset.title().into()), ..ruleset.document.about.clone() },
        playable: ruleset.is_playable(),
        choices: compiled.alternatives.clone(),
        sections: sections.collect(),
    }
}

/// What each of these options of a choice does, as a clause, when `chooser` takes it.
pub fn options_in_words<'a>(
    compiled: &Compiled,
    chooser: Seat,
    options: impl Iterator<Item = &'a Action>,
) -> Vec<String> {
    let (rules, names) = (&compiled.rules, terms::names(&compiled.rules, &compiled.definitions));
    let mut voice = Voice { me: Player::at(chooser).to_string(), in_option: true, ..Voice::new(rules, &names) };
    if rules.board.seats == 2 {
        voice.opponent = Player::at(rules.board.after(chooser)).to_string();
    }
    let meaning = |option: &Action| match &option.from {
        _ if option.effects.is_empty() => "play simply goes on".into(),
        Some(_) => voice.binding("the hole chosen").effects(&option.effects),
        None => voice.effects(&option.effects),
    };
    options.map(meaning).collect()
}

impl<'r> Book<'r> {
    fn nodes(&self) -> &'r [Node] {
        &self.compiled.nodes
    }

    fn statement(&self, keyword: Keyword) -> Option<&'r Node> {
        syntax::find(self.nodes(), keyword)
    }

    fn lacks(&self, question: Question) -> bool {
        self.compiled.missing.contains(&question)
    }

    /// With no span, it is a convention.
    fn add(&mut self, topic: Topic, span: Option<Span>, text: String) {
        self.add_parts(topic, span, vec![text.into()]);
    }

    fn latest(&mut self) -> &mut Sentence {
        let last = self.sentences.len() - 1;
        &mut self.sentences[last].1
    }

    fn answer(&self, question: Question) -> Option<&'r Answer> {
        self.compiled.answers.iter().find(|answer| answer.question == question)
    }

    fn add_parts(&mut self, topic: Topic, span: Option<Span>, parts: Vec<Point>) {
        let block = span.and_then(|span| self.untitled.get(&span).copied());
        block.into_iter().for_each(|block| block.walk(&mut |line| _ = self.untitled.remove(&line.span)));
        // The sentence of a move gives its name.
        let name = block.filter(|it| !it.name.is_empty() && !matches!(it.keyword, Keyword::Move | Keyword::Opening));
        let (name, reason) = (name.map(|block| block.name.clone()), block.and_then(Node::quoted).map(str::to_owned));
        let (mut evidence, mut readings) = (Vec::new(), Vec::new());
        if let Some(node) = span.and_then(|span| self.statements.get(&span)) {
            node.walk(&mut |line| {
                evidence.extend(line.evidence().filter(|found| !evidence.contains(*found)).cloned());
                let via = line.via.as_ref().filter(|via| via.keyword == Keyword::Reading);
                let reading = via.and_then(|via| self.compiled.alternatives.iter().find(|it| it.name == via.name));
                let reading = reading.and_then(|it| Some(format!("{}={}", it.name, it.chosen.as_ref()?)));
                readings.extend(reading.filter(|found| !readings.contains(found)));
            });
        }
        let standing = match span {
            None => Standing::Assumed,
            Some(_) if readings.is_empty() => Standing::Stated,
            Some(_) => Standing::Disputed,
        };
        let sources = &self.compiled.sources;
        let (file, line) = (span.map(|span| sources.file(span).name.clone()), span.map(|span| sources.line(span)));
        let (text, nested, is_repeated) = (lists::flattened(&parts, None), false, false);
        self.sentences.push((
            topic,
            Sentence {
                text,
                parts,
                name,
                reason,
                nested,
                is_repeated,
                standing,
                question: None,
                file,
                line,
                evidence,
                readings,
                span,
            },
        ));
    }

    fn by_origin(&mut self, topic: Topic, origin: OriginId, text: String) {
        self.add(topic, self.voice.rules.origin(origin).span, text);
    }

    /// Tells the answer to a question, if it arises in this game.
    fn by_question(&mut self, topic: Topic, question: Question, text: String) {
        let Some(answer) = self.answer(question) else { return };
        self.covered.push(question);
        let is_assumed = self.compiled.rests_on_convention(answer);
        if !answer.is_overridden && (!is_assumed || can_matter(self.voice.rules, question)) {
            self.answered(topic, question, answer.span.filter(|_| !is_assumed), text);
        }
    }

    fn answered(&mut self, topic: Topic, question: Question, span: Option<Span>, text: String) {
        self.add(topic, span, text);
        self.latest().question = Some(question);
    }

    fn rules(&mut self, events: impl std::ops::RangeBounds<Event>) {
        let rules = self.voice.rules;
        for event in Event::ALL.into_iter().filter(|event| events.contains(event)) {
            for rule in rules.on(event) {
                let (topic, parts, origin) = (
                    rules::topic(rules, event, rule),
                    rules::tell(&self.voice, event, rule),
                    rules.origin(rule.origin),
                );
                let text = lists::flattened(&parts, None);
                match origin.kind {
                    _ if text.is_empty() => {}
                    // These close their events in every game, whether or not play can get to them.
                    OriginKind::Stuck if origin.span.is_none() => self.by_convention(topic, Question::NoMove, text),
                    OriginKind::EndlessMove if origin.span.is_none() && is_reached_otherwise(rules, event) => {
                        self.add(topic, None, format!("Otherwise, {}", lists::uncapitalised(&text)))
                    }
                    OriginKind::EndlessMove if origin.span.is_none() => {
                        self.by_convention(topic, Question::EndlessMove, text)
                    }
                    // A move is played ahead only as far as a choice, and as if there were no race.
                    OriginKind::EndlessMove if rules.forbids_endless_moves() => {
                        let mut in_move = Event::ALL.into_iter().filter(|it| it.in_move()).flat_map(|it| rules.on(it));
                        if rules.race.is_some() || in_move.any(|rule| rule.choice.is_some()) {
                            let text = "If a move that was allowed goes on for ever all the same, the game stops with no result.";
                            self.add(topic, origin.span, text.into());
                        }
                    }
                    OriginKind::Starter if origin.span.is_none() => {
                        self.by_convention(topic, Question::RoundStarter, text)
                    }
                    _ => self.add_parts(topic, origin.span, parts),
                }
            }
        }
    }

    /// Tells a convention, unless a rule of the file's own has settled its question.
    fn by_convention(&mut self, topic: Topic, question: Question, text: String) {
        if self.compiled.assumptions().contains(&question) {
            self.by_question(topic, question, text);
        }
    }

    /// What is missing, unknown, left out or approximated.
    fn remarks(&mut self) {
        let quoted = |node: &Node| node.quoted().map(str::to_owned);
        let unknown =
            |question: Question| syntax::all(self.nodes(), Keyword::Unknown).find(|node| node.name == question.id());
        let mut questions: Vec<_> =
            self.compiled.missing.iter().map(|&question| (question, unknown(question))).collect();
        let admitted =
            self.compiled.answers.iter().filter(|it| it.standing == Standing::Unknown && !self.lacks(it.question));
        questions.extend(admitted.map(|answer| (answer.question, unknown(answer.question))));
        for (question, line) in questions {
            let topic = if self.lacks(question) { Topic::Missing } else { Topic::of_question(question) };
            let (reply, standing) = match line.map(quoted) {
                None => ("The ruleset does not say.".into(), Standing::Missing),
                Some(None) => ("The source does not know.".into(), Standing::Unknown),
                Some(Some(why)) => (format!("The source does not know: {why}."), Standing::Unknown),
            };
            self.answered(topic, question, line.map(|line| line.span), format!("{} {reply}", question.text()));
            self.latest().standing = standing;
        }
        for node in self.nodes() {
            let lead = match node.keyword {
                Keyword::Omits => "Left out",
                Keyword::Approximates => "Approximated",
                _ => continue,
            };
            self.add(Topic::Omitted, Some(node.span), format!("{lead}: {}.", quoted(node).unwrap_or_default()));
        }
    }
}
