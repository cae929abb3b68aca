//! The attested answers to each open question, as lines of a ruleset.

use crate::authoring::edits::in_block;
use crate::compile::Compiled;
use crate::resolve::Answer;
use crate::resolve::Question;
use crate::syntax::{self, Keyword, Node, vocabulary};

/// How the audit treats a question that a description leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// Recorders omit it though the answers vary, so silence says nothing.
    Serious,
    /// Silence most often means the usual answer.
    Customary,
    /// The other answer renames the players or adds moves, so no record can be held against it.
    Formal,
}

/// A way to answer a question.
#[derive(Clone, Debug)]
pub struct Reply {
    pub meaning: &'static str,
    pub line: String,
    /// The title of the block that the line goes in.
    pub block: Option<String>,
    /// It takes the place of lines that the file has, and cannot simply be added beside them.
    pub replaces: bool,
}

impl Reply {
    /// The line in its block, to be laid over a ruleset.
    pub fn patch(&self) -> String {
        in_block(self.block.as_deref(), &self.line)
    }
}

struct Entry {
    question: Question,
    weight: Weight,
    /// `None` outside any block.
    block: Option<Keyword>,
    /// Each line with its meaning, the convention first.
    replies: &'static [(&'static str, &'static str)],
}

const fn entry(
    question: Question,
    weight: Weight,
    block: Option<Keyword>,
    replies: &'static [(&'static str, &'static str)],
) -> Entry {
    Entry { question, weight, block, replies }
}

use Weight::{Customary, Formal, Serious};

#[rustfmt::skip]
static ENTRIES: &[Entry] = &[
    entry(Question::FirstPlayer, Formal, None, &[("first south", "South moves first"), ("first north", "North moves first")]),
    entry(Question::RaceOrder, Serious, Some(Keyword::Race), &[
        ("seeds fall in turn", "the players drop their seeds in turn, and each last seed is settled as it falls"),
        ("seeds fall together", "every hand drops a seed before any last seed is settled"),
    ]),
    entry(Question::RaceStarter, Serious, Some(Keyword::Race), &[
        ("starter first to stop", "whoever stops first moves next"),
        ("starter last to stop", "whoever stops last moves next"),
    ]),
    entry(Question::StartHole, Customary, Some(Keyword::Move), &[
        ("from own holes", "a move begins from any own hole that has seeds"),
        ("from last of own occupied holes", "a move begins from the rightmost own hole that has seeds"),
    ]),
    entry(Question::LiftAmount, Customary, Some(Keyword::Move), &[
        ("lift all", "all of a hole's seeds are lifted"),
        ("keep 1 unless single", "one seed is left behind"),
        ("lift 9", "nine at most are lifted"),
    ]),
    entry(Question::SingletonMove, Customary, None, &[
        ("singles allowed", "a lone seed may move"),
        ("singles forbidden", "a lone seed may not move"),
        ("singles last resort", "a lone seed moves only when nothing else can"),
    ]),
    entry(Question::OriginOnLap, Serious, Some(Keyword::Sow), &[
        ("origin sown", "the emptied hole is sown like any other"),
        ("origin skipped", "the emptied hole is passed over"),
    ]),
    entry(Question::StoresSown, Customary, Some(Keyword::Sow), &[
        ("stores none", "stores are not sown"),
        ("stores own", "the mover's store is sown"),
        ("stores all", "every store is sown"),
    ]),
    entry(Question::LapContinuation, Serious, Some(Keyword::Sow), &[
        ("laps single", "a move is a single lap"),
        ("laps relay", "the hole where the last seed falls is lifted"),
        ("laps next", "the following hole is lifted"),
    ]),
    entry(Question::EndlessMove, Serious, None, &[
        ("endless move no result", "an endless move stops the game with no result"),
        ("endless move loses", "a player whose move never ends loses"),
    ]),
    entry(Question::CaptureTiming, Serious, Some(Keyword::Capture), &[
        ("on last seed", "only a lap's last seed captures"),
        ("on any seed", "any seed captures"),
    ]),
    entry(Question::CaptureSide, Serious, Some(Keyword::Capture), &[
        ("in any holes", "a capture can be made in any hole"),
        ("in opponent holes", "a capture is made only on the opponent's side"),
        ("in own holes", "a capture is made only on the mover's side"),
    ]),
    entry(Question::LandingSeed, Customary, Some(Keyword::Capture), &[
        ("landing seed stays", "a seed that captures elsewhere stays"),
        ("landing seed taken", "a seed that captures elsewhere is taken too"),
    ]),
    entry(Question::ChainBoundary, Serious, Some(Keyword::Capture), &[
        ("row end wraps", "a chain goes on round the row's end"),
        ("row end stops", "a chain stops at the row's end"),
    ]),
    entry(Question::CaptureOverlap, Serious, Some(Keyword::Capture), &[
        ("removal together", "a chain is found whole, then taken"),
        ("removal one by one", "each hole is taken before the next is looked at"),
    ]),
    entry(Question::CaptureOwner, Serious, Some(Keyword::Capture), &[
        ("by mover", "the mover gets every capture"),
        ("by owner", "the owner of the hole gets the capture"),
    ]),
    entry(Question::CaptureOptional, Formal, Some(Keyword::Capture), &[
        ("taking compulsory", "a capture cannot be declined"),
        ("taking optional", "a capture can be declined"),
    ]),
    entry(Question::GrandSlam, Customary, None, &[
        ("grand slam allowed", "a move may take all the opponent's seeds"),
        ("grand slam takes nothing", "a move that would take them all takes nothing"),
        ("grand slam forbidden", "a move that would take them all is forbidden"),
    ]),
    entry(Question::CapturedFate, Customary, Some(Keyword::Capture), &[
        ("to store", "captured seeds go to the store"),
        ("resow after lap origin", "captured seeds are sown again at once"),
    ]),
    entry(Question::NoMove, Serious, None, &[
        ("stuck ends", "play ends when the player to move has no move"),
        ("stuck passes", "a player with no move passes"),
        ("stuck loses", "a player with no move loses"),
    ]),
    entry(Question::Feeding, Customary, None, &[
        ("feeding none", "there is no duty to feed the opponent"),
        ("feeding if possible", "an opponent with no seeds must be fed, where that is possible"),
        ("feeding required", "a player who cannot feed such an opponent has no move"),
    ]),
    entry(Question::EndCondition, Serious, None, &[
        ("stuck ends", "play goes on for as long as there is a move"),
        ("end when own holes are empty", "play ends when either side is empty"),
        ("end when no holes holding <2..>", "play ends when only lone seeds are left"),
    ]),
    entry(Question::Repetition, Serious, None, &[
        ("repetition continues", "play goes on when a position repeats"),
        ("repetition ends", "play stops when a position repeats, and is scored"),
    ]),
    entry(Question::LeftoverSeeds, Serious, None, &[
        ("leftovers to nobody", "seeds left on the board count for nobody"),
        ("leftovers to owner", "each player takes the seeds left on his side"),
        ("leftovers to last mover", "the last mover takes the seeds left"),
    ]),
    entry(Question::Winner, Serious, None, &[
        ("win most captured", "whoever has captured most wins"),
        ("win last mover", "whoever moved last wins"),
    ]),
    entry(Question::Tie, Customary, None, &[
        ("tie draws", "level scores are a draw"),
        ("tie to last mover", "the last mover wins a tie (no source says so; it shows where ties fall)"),
    ]),
    entry(Question::RoundRemainder, Serious, Some(Keyword::Rounds), &[
        ("remainder stored", "seeds too few to fill a hole stay in the store"),
        ("remainder placed", "seeds too few to fill a hole go in the next hole"),
        ("remainder rounded", "the player with more odd seeds takes the other's"),
    ]),
    entry(Question::RoundStarter, Customary, Some(Keyword::Rounds), &[
        ("starter alternates", "the players begin rounds in turn"),
        ("starter loser", "the loser begins"),
        ("starter winner", "the winner begins"),
    ]),
    entry(Question::SpecialHoles, Serious, Some(Keyword::Rounds), &[
        ("unfilled open", "a hole that cannot be filled stays in play, empty"),
        ("unfilled closed", "a hole that cannot be filled is out of play"),
        ("unfilled lost", "a hole that cannot be filled passes to the opponent"),
    ]),
];

fn find(question: Question) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.question == question)
}

pub fn weight(question: Question) -> Weight {
    find(question).map_or(Serious, |entry| entry.weight)
}

/// The ways to answer a question, the convention first. There are none if the rules cannot decide it.
pub fn replies(compiled: &Compiled, answer: &Answer) -> Vec<Reply> {
    let Some(entry) = find(answer.question) else { return Vec::new() };
    let block = entry.block.and_then(|keyword| match keyword {
        Keyword::Capture => answer.block.clone(),
        _ => vocabulary::WORDS.iter().find(|word| word.keyword == Some(keyword)).map(|word| word.spelling.to_owned()),
    });
    // The last answer to each of these needs a second player.
    let is_cut =
        compiled.rules.board.seats == 1 && matches!(answer.question, Question::FirstPlayer | Question::StoresSown);
    let is_of_rule = |node: &&Node| answer.question == Question::ChainBoundary && Some(node.title()) == block;
    if let Some(rule) = syntax::all(&compiled.nodes, Keyword::GeneralRule).find(is_of_rule) {
        let lines =
            |stops| syntax::all(&rule.children, Keyword::Then).map(move |line| with_row_end(&line.text(), stops));
        let reply = |(stops, &(_, meaning))| Reply {
            meaning,
            line: lines(stops).collect::<Vec<_>>().join("; "),
            block: block.clone(),
            replaces: true,
        };
        return [false, true].into_iter().zip(entry.replies).map(reply).collect();
    }
    let replies = entry.replies[..entry.replies.len() - usize::from(is_cut)].iter();
    replies
        .map(|&(line, meaning)| Reply { meaning, line: line.into(), block: block.clone(), replaces: false })
        .collect()
}

/// A line of effects, with `in the row` after each `run` if they are to stop at the row's end.
fn with_row_end(line: &str, stops: bool) -> String {
    let mut words: Vec<&str> = line.split(' ').collect();
    for at in (0..words.len()).rev().filter(|_| stops) {
        if let ["run", "forward" | "backward" | "left" | "right", rest @ ..] = &words[at..] {
            let end = at + if let ["by", _, ..] = rest { 4 } else { 2 };
            words.insert(end, "in the row");
        }
    }
    words.join(" ")
}
