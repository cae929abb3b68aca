//! Sets several accounts of a game side by side, question by question.

mod compare;
mod graft;

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Progress;
use super::characters::{self, Character};
use super::topics::{self, Topic, Topics};
use crate::resolve::{Question, Standing};
use crate::{Game, Ruleset};
use compare::{Comparison, Pair};

/// The witnesses of one collation. Each is compared with every other.
pub const WITNESSES: usize = 12;

#[derive(Serialize)]
pub struct Collation {
    pub games: Vec<String>,
    pub points: Vec<Point>,
    pub interrupted: bool,
}

#[derive(Serialize)]
pub struct Point {
    pub id: String,
    pub verdict: Verdict,
    /// One for each witness.
    pub answers: Vec<Answer>,
    pub question: String,
    /// How the lines were compared, where they are not the same.
    pub remark: Option<&'static str>,
    pub exhibit: Option<Exhibit>,
}

/// How several accounts stand on one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// All say the same.
    Agree,
    /// Two say things that play differently.
    Contradict,
    /// Some are silent, and the others agree.
    Partial,
    /// None says anything.
    Silent,
}

#[derive(Serialize)]
pub struct Answer {
    pub game: String,
    /// `None` if the witness is silent.
    pub line: Option<String>,
    /// What the editor supplied.
    pub supplied: Option<String>,
    /// The witness says that it does not know.
    pub unknown: bool,
    pub at: Option<String>,
    /// What its tags name: `wiki 2`, `dlp`.
    pub cited: Vec<String>,
    #[serde(rename = "quotations")]
    pub sentences: Vec<Sentence>,
}

#[derive(Serialize, PartialEq)]
pub struct Sentence {
    pub source: String,
    pub number: i32,
    pub text: String,
}

/// Play that shows a contradiction: the first witness's game, as it is and with the second's lines on the point.
/// For the board and the start, it is the two starts.
#[derive(Serialize)]
pub struct Exhibit {
    pub games: [String; 2],
    pub moves: Vec<String>,
    pub positions: [String; 2],
    #[serde(skip)]
    pub before: Option<Game>,
    #[serde(skip)]
    pub after: [Game; 2],
}

struct Witness<'a> {
    name: &'a str,
    ruleset: &'a Ruleset,
    topics: Topics<'a>,
    characters: Vec<Character>,
}

impl Exhibit {
    fn of(witnesses: [&Witness; 2], mut games: [Game; 2], moves: Vec<String>) -> Option<Self> {
        for game in &mut games {
            moves.iter().try_for_each(|name| game.play(name)).ok()?;
        }
        let mut before = games[0].clone();
        let (before, positions) = (before.undo().then_some(before), games.each_ref().map(Game::position));
        Some(Self { games: witnesses.map(|it| it.name.to_owned()), moves, positions, before, after: games })
    }
}

impl Witness<'_> {
    fn answer(&self, topic: &Topic) -> Answer {
        let (compiled, statements) = (&self.ruleset.compiled, self.topics.attested(topic));
        let editors: Vec<_> = self.topics.on(topic).iter().copied().filter(|it| !it.is_attested()).collect();
        let [line, supplied] =
            [&statements, &editors].map(|lines| (!lines.is_empty()).then(|| topics::in_one_line(lines)));
        let (mut sentences, mut cited) = (Vec::new(), Vec::new());
        for statement in &statements {
            statement.node.walk(&mut |line| {
                let Some(evidence) = line.evidence() else { return };
                cited.extend(Some(evidence.citation()).filter(|citation| !cited.contains(citation)));
                let source = self.ruleset.document.about.cited(&evidence.source, line.span.file);
                for said in evidence.sentences.iter().filter_map(|&number| source?.sentence(number)) {
                    let sentence =
                        Sentence { source: evidence.source.clone(), number: said.number, text: said.text.clone() };
                    sentences.extend((!sentences.contains(&sentence)).then_some(sentence));
                }
            });
        }
        let is_unknown =
            |it: &crate::resolve::Answer| it.standing == Standing::Unknown && Topic::Question(it.question) == *topic;
        Answer {
            game: self.name.into(),
            line,
            supplied,
            unknown: compiled.answers.iter().any(is_unknown),
            at: statements.first().map(|first| compiled.sources.locate(first.node.span)),
            cited,
            sentences,
        }
    }
}

/// Each game comes with what to call it.
pub fn run(games: &[(String, Ruleset)], progress: &Progress) -> Collation {
    let witnesses: Vec<Witness> = games
        .par_iter()
        .map(|(name, ruleset)| Witness {
            name,
            ruleset,
            topics: Topics::of(&ruleset.compiled),
            characters: characters::of(ruleset),
        })
        .collect();
    let indexes: Vec<(usize, usize)> =
        (0..games.len()).flat_map(|other| (0..other).map(move |one| (one, other))).collect();
    let pairs: Vec<Pair> =
        indexes.par_iter().map(|&(one, other)| Pair::new(&witnesses[one], &witnesses[other])).collect();
    let asked = games.iter().flat_map(|(_, ruleset)| &ruleset.compiled.answers).map(|it| Topic::Question(it.question));
    let topics: BTreeSet<Topic> =
        witnesses.iter().flat_map(|it| it.topics.statements.keys().cloned()).chain(asked).collect();
    progress.begin("comparing the witnesses", topics.len() as u64);
    let point = |topic: &Topic| {
        let answers: Vec<Answer> = witnesses.iter().map(|witness| witness.answer(topic)).collect();
        let speaks = |at: usize| answers[at].line.is_some();
        let speaking = indexes.iter().zip(&pairs).filter(|&(&(one, other), _)| speaks(one) && speaks(other));
        let found = weightiest(speaking.map(|(_, pair)| pair.compare(topic, progress)));
        progress.advance(1);
        Point::new(topic, answers, found)
    };
    let points = topics.par_iter().map(point).collect();
    Collation { games: games.iter().map(|it| it.0.clone()).collect(), points, interrupted: progress.is_cancelled() }
}

/// The first contradiction, or else the comparison that most needs a remark.
fn weightiest(comparisons: impl Iterator<Item = Comparison>) -> Comparison {
    let mut found = Comparison::Same;
    for comparison in comparisons {
        match (&found, &comparison) {
            (_, Comparison::Different(_)) => return comparison,
            (Comparison::Same, _) | (_, Comparison::Untried) => found = comparison,
            _ => {}
        }
    }
    found
}

impl Point {
    fn new(topic: &Topic, answers: Vec<Answer>, found: Comparison) -> Self {
        let verdict = match answers.iter().filter(|answer| answer.line.is_some()).count() {
            0 => Verdict::Silent,
            _ if matches!(found, Comparison::Different(_) | Comparison::Untried) => Verdict::Contradict,
            speaking if speaking < answers.len() => Verdict::Partial,
            _ => Verdict::Agree,
        };
        let (remark, exhibit) = match found {
            Comparison::Same => (None, None),
            Comparison::Alike => {
                (Some("they are worded differently, and no play was found that tells them apart"), None)
            }
            Comparison::SameCharacters => {
                (Some("their characters are the same, but neither's lines can be played in the other's game"), None)
            }
            Comparison::Mirrored => (Some("one is the other seen in a mirror, or from the other seat"), None),
            Comparison::Different(Err(why)) => (Some(why), None),
            Comparison::Different(Ok(exhibit)) => (None, Some(*exhibit)),
            Comparison::Untried => {
                (Some("only the wording was compared, as neither's lines can be played in the other's game"), None)
            }
        };
        let (id, question) = match topic {
            Topic::Question(question) => (question.id().into(), Question::text(*question).into()),
            Topic::Other(title) => (title.replace(' ', "-"), format!("What of `{title}`?")),
        };
        Self { id, verdict, answers, question, remark, exhibit }
    }
}
