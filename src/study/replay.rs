//! Checks recorded games against a ruleset.

use std::cell::OnceCell;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::record::{self, Endless, Notation, Options, Record, Replayed};
use crate::resolve::Selection;
use crate::text::listed;
use crate::{Game, Outcome};

/// Failed games for which other choices are tried.
const SECOND_TRIES: usize = 20;
/// Moves that a line needs before its being legal from the start is taken as a sign.
const TELLING_MOVES: usize = 4;

/// What came of one game.
#[derive(Debug, Serialize)]
pub struct Checked {
    pub ok: bool,
    /// The written moves that were played.
    pub plies: usize,
    pub stores: Vec<u32>,
    pub result: Option<Outcome>,
    /// Its place among the games of the file, from 1.
    pub number: usize,
    pub line: u32,
    pub notation: &'static str,
    pub rows: Vec<Vec<u32>>,
    /// After the last good move.
    pub position: String,
    /// The record's own result, which an unfinished game neither confirms nor refutes.
    pub recorded_result: Option<String>,
    pub endless: Option<Endless>,
    /// How the rules that it was played under differ, if the record says so.
    pub other_rules: Option<String>,
    /// The choices that it was played under, if they are not those that were asked for.
    pub under: Option<String>,
    /// Another notation in which its moves are legal too, and lead to another board.
    pub also_reads_in: Option<&'static str>,
    pub error: Option<Fault>,
    pub tags: Map<String, Value>,
}

#[derive(Debug, Serialize)]
pub struct Fault {
    pub message: String,
    pub line: u32,
    pub column: u32,
    /// Which of the written moves is at fault, from 1, if one is.
    pub ply: Option<usize>,
    #[serde(rename = "move")]
    pub written: Option<String>,
    /// The same ruleset under other choices, where the whole record holds.
    pub holds_under: Vec<String>,
    /// Other notations in which the whole record holds.
    pub holds_in: Vec<&'static str>,
}

pub struct Checker {
    start: Game,
    options: Options,
    /// The start under each other variant and option of the ruleset, taken singly.
    others: OnceCell<Vec<Game>>,
    failures: usize,
}

impl Checker {
    /// Records that give no position begin from `start`.
    pub fn new(start: Game, options: Options) -> Self {
        Self { start, options, others: OnceCell::new(), failures: 0 }
    }

    /// Takes apart each bare list that fails as one game but reads as a game a line, and says
    /// whether there was one. The later lines of a game are hardly ever legal from the start.
    pub fn part_lines(&self, records: &mut Vec<Record>) -> bool {
        let play = |record: &Record| {
            let replayed = record::play(record, &self.start, &self.options);
            (replayed.mistake.is_none(), replayed.moves.len())
        };
        let before = records.len();
        for mut record in std::mem::take(records) {
            let is_bare =
                record.tags.is_empty() && !record.is_numbered && record.boards.is_empty() && record.mistake.is_none();
            let lines = if is_bare { record.lines() } else { Vec::new() };
            if !(2..=record::GAMES.saturating_sub(records.len())).contains(&lines.len()) {
                records.push(record);
                continue;
            }
            let stands_alone = |line: &&Record| matches!(play(line), (true, TELLING_MOVES..));
            let (holds, moves) = play(&record);
            if !holds && 2 * lines[1..].iter().filter(stands_alone).count() >= lines.len() - 1 {
                records.extend(lines);
                continue;
            }
            // Moves that are joined into one word are seldom carried over to another line.
            let is_word_a_line = lines.len() == record.moves.len() && moves > lines.len();
            if holds && is_word_a_line && lines.iter().all(|line| play(line).0) {
                let message = "these lines are legal both as one game and as a game each; \
                    give `--lines`, or put the one game on one line";
                record.report(lines[1].at, message);
            }
            records.push(record);
        }
        records.len() > before
    }

    pub fn check<'t>(&mut self, number: usize, record: &Record<'t>) -> (Checked, Replayed<'t>) {
        let mut replayed = record::play(record, &self.start, &self.options);
        let mut under = None;
        if let Some(played_on) = self.played_on(record, &replayed) {
            (under, replayed) = (Some(played_on.game.ruleset.name()), played_on);
        }
        let (game, plies) = (&replayed.game, replayed.moves.len());
        self.failures += usize::from(replayed.mistake.is_some());
        let tries_again = self.failures <= SECOND_TRIES;
        let error = replayed.mistake.clone().map(|mistake| {
            let holds_in = if tries_again { self.holds_in(record) } else { Vec::new() };
            let holds_under = if tries_again { self.holds_under(record, &replayed) } else { Vec::new() };
            let flags = holds_in.iter().map(|name| format!("`--notation {name}`"));
            let advice =
                (!holds_in.is_empty()).then(|| format!("; the whole record holds with {}", listed(flags, "or")));
            Fault {
                message: mistake.message + &advice.unwrap_or_default(),
                line: mistake.at.line,
                column: mistake.at.column,
                ply: mistake.written.is_some().then_some(plies + 1),
                written: mistake.written,
                holds_under: holds_under.iter().map(|other| other.game.ruleset.name()).collect(),
                holds_in,
            }
        });
        let checked = Checked {
            ok: error.is_none(),
            plies,
            stores: game.stores(),
            result: game.outcome(),
            number,
            line: record.at.line,
            notation: replayed.notation.name(),
            rows: game.rows(),
            position: game.position(),
            recorded_result: replayed.result.clone(),
            endless: replayed.endless,
            other_rules: replayed.other_rules.clone(),
            under,
            also_reads_in: self.rival_notation(record, &replayed).map(Notation::name),
            error,
            tags: record.tags.iter().map(|tag| (tag.name.to_owned(), tag.value.clone().into())).collect(),
        };
        (checked, replayed)
    }

    /// A test suite is a list of legal moves, which may go on after the winner is known. Such a line
    /// is played under the one choice that lets it, unless the user has made that choice otherwise.
    fn played_on<'t>(&self, record: &Record<'t>, failed: &Replayed) -> Option<Replayed<'t>> {
        let stops_at_move = failed.mistake.as_ref().is_some_and(|mistake| mistake.written.is_some());
        (record.is_suite_line && stops_at_move && failed.game.outcome().is_some()).then_some(())?;
        let mut holding = self.holds_under(record, failed);
        let chosen = &self.start.ruleset.selections;
        holding.retain(|other| chosen.iter().all(|selection| other.game.ruleset.selections.contains(selection)));
        holding.pop().filter(|_| holding.is_empty())
    }

    /// The record under each other choice that it holds under.
    fn holds_under<'t>(&self, record: &Record<'t>, failed: &Replayed) -> Vec<Replayed<'t>> {
        // A choice under which the game goes on does not explain a wrong result. It only hides it.
        let is_about_result = failed.mistake.as_ref().is_some_and(|mistake| mistake.written.is_none())
            && failed.game.outcome().is_some()
            && failed.result.is_some();
        let holds = |other: &Replayed| other.mistake.is_none() && (!is_about_result || other.game.outcome().is_some());
        let others = self.others.get_or_init(|| other_starts(&self.start));
        others.iter().map(|start| record::play(record, start, &self.options)).filter(holds).collect()
    }

    /// Where the record ends if it is read in this notation, unless it fails or names another.
    fn read_in(&self, record: &Record, notation: Notation) -> Option<Game> {
        let options = Options { notation: Some(notation), ..self.options };
        let replayed = (!record.names_notation()).then(|| record::play(record, &self.start, &options))?;
        replayed.mistake.is_none().then_some(replayed.game)
    }

    /// The notations that a failed record holds in: one for each board that they lead to.
    fn holds_in(&self, record: &Record) -> Vec<&'static str> {
        let mut found: Vec<(Notation, Game)> = Vec::new();
        for notation in Notation::ALL {
            let end =
                self.read_in(record, notation).filter(|end| found.iter().all(|(_, other)| other.state != end.state));
            found.extend(end.map(|end| (notation, end)));
        }
        found.iter().map(|(notation, _)| notation.name()).collect()
    }

    /// Sower's names count North's pits from South's left, where most sources count them as they are sown.
    pub fn rival_notation(&self, record: &Record, replayed: &Replayed) -> Option<Notation> {
        let is_guessed = self.options.notation.is_none() && replayed.notation == Notation::Sower;
        let end = (is_guessed && replayed.mistake.is_none()).then(|| self.read_in(record, Notation::SowingOrder))??;
        (end.state != replayed.game.state).then_some(Notation::SowingOrder)
    }
}

fn other_starts(start: &Game) -> Vec<Game> {
    let ruleset = &start.ruleset;
    let is_usual = start.is_usual_start(&start.state);
    let changed = |change: Vec<Selection>| {
        let kept = ruleset.selections.iter().filter(|kept| change.iter().all(|new| new.name != kept.name));
        let other = ruleset.under(kept.chain(&change).cloned().collect()).ok()?;
        if is_usual { Game::new(&other).ok() } else { Game::from_position(&other, &start.position()).ok() }
    };
    ruleset.document.configurations().into_iter().filter_map(changed).collect()
}
