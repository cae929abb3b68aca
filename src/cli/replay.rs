//! `sower replay`.

use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Answer;
use super::output::{Failure, json, note, say, warn_of_encoding};
use super::start::Start;
use crate::diagnostic::Source;
use crate::record::{self, Mistake, Notation, Options, Replayed, Scoresheet};
use crate::render::narration::Narrator;
use crate::study::replay::{Checked, Checker};
use crate::text::{counted, listed, printable};
use crate::{Game, files};

pub const SAME_END: &str = "its moves still give its recorded end";
/// Characters shown on each side of a mistake.
const CONTEXT: usize = 36;

/// Check recorded games against the rules, step through them, or turn them into examples
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sower replay oware match.ogn\n  \
    sower replay toguz-kumalak season.pgn --game 12 --step\n  \
    sower replay my.sow notebook.txt --example >> my.sow\n  \
    echo 3 6 9 | sower replay kalah -")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,
    /// A file of one game or many, or `-` for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Only the game with this number, counted from 1
    #[arg(long = "game", value_name = "NUMBER")]
    number: Option<usize>,
    /// The notation, where the moves alone do not show it
    #[arg(long, value_parser = notations())]
    notation: Option<Notation>,
    /// Read each line of moves as a game of its own
    #[arg(long)]
    lines: bool,
    /// Replay a game that was saved under other rules, even if it has no `End` to check them by
    #[arg(long)]
    other_rules: bool,
    /// Tell each move and draw the board after it. On a terminal, Enter goes on
    #[arg(long, group = "form")]
    step: bool,
    /// Write each game as an `example` block for a ruleset
    #[arg(long, group = "form")]
    example: bool,
    /// Write each game as a record in Sower's own format
    #[arg(long, group = "form")]
    record: bool,
    /// Print the results as JSON
    #[arg(long, group = "form")]
    json: bool,
}

fn notations() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(Notation::ALL.map(Notation::name)).try_map(|name| Notation::named(&name).ok_or("unknown"))
}

pub fn run(arguments: &Arguments) -> Answer {
    let options = Options { notation: arguments.notation, other_rules: arguments.other_rules };
    let start = arguments.start.game()?;
    let (source, _) = files::read_file_or_input(&arguments.file, record::FILE_BYTES)?;
    warn_of_encoding(&source);
    let mut records = record::split(&source, start.rules(), arguments.lines)?;
    let mut checker = Checker::new(start, options);
    if checker.part_lines(&mut records) {
        note(format!("note: {} was read as one game a line", source.name));
    }
    if let Some(number) = arguments.number.filter(|number| !(1..=records.len()).contains(number)) {
        let games = counted(records.len(), "game");
        return Err(Failure::Usage(format!("there is no game {number}: {} holds {games}", source.name)));
    }
    let (mut games, mut count, mut failed) = (Vec::new(), 0, 0);
    let mut has_named_rival = false;
    let mut pauses = io::stdin().is_terminal() && io::stdout().is_terminal();
    for (number, record) in (1..).zip(&records).filter(|(number, _)| arguments.number.is_none_or(|it| it == *number)) {
        let (checked, replayed) = checker.check(number, record);
        (count, failed) = (count + 1, failed + usize::from(!checked.ok));
        match &checked.other_rules {
            Some(difference) if arguments.other_rules => note(format!("warning: game {number}: {difference}")),
            Some(difference) if checked.ok => note(format!("note: game {number}: {difference}, but {SAME_END}")),
            _ => {}
        }
        if let Some(rival) = checked.also_reads_in.filter(|_| !std::mem::replace(&mut has_named_rival, true)) {
            warn_of_rival_notation(&format!("game {number}"), rival);
        }
        if arguments.step && !step(&replayed, &mut pauses)? {
            return Ok(failed == 0 && checked.ok);
        }
        let gap = if count > 1 { "\n" } else { "" };
        match &replayed.mistake {
            _ if arguments.json => games.push(checked),
            Some(mistake) if arguments.example || arguments.record => {
                note(refusal(&source, &checked, mistake, &replayed.game));
            }
            Some(mistake) => say(refusal(&source, &checked, mistake, &replayed.game))?,
            None if arguments.example => {
                let name = Path::new(&source.name).file_name().unwrap_or_default().to_string_lossy();
                say(gap.to_owned() + &record::example(&replayed.as_recorded(), &format!("game {number} of {name}")))?;
            }
            None if arguments.record => say(gap.to_owned() + &Scoresheet::of_record(record, &replayed).text())?,
            None => say(summary(&checked))?,
        }
    }
    if arguments.json {
        json(&serde_json::json!({ "games": games }))?;
    } else if count > 1 && !arguments.example && !arguments.record {
        say(format!("{count} games: {} ok, {failed} failed", count - failed))?;
    }
    Ok(failed == 0)
}

pub fn warn_of_rival_notation(game: &str, rival: &str) {
    note(format!(
        "warning: {game} was read with row B numbered from South's left. If North's pits are numbered as they \
         are sown, the board differs. Say which with the tag `[Notation \"{rival}\"]` or `[Notation \"sower\"]`, \
         or with `sower replay --notation {rival}`"
    ));
}

fn summary(checked: &Checked) -> String {
    let (number, moves) = (checked.number, counted(checked.plies, "move"));
    let under = checked.under.as_ref().map_or(String::new(), |choices| format!(" under `{choices}`"));
    let mut text = format!("game {number}: ok{under}, {moves} in {} notation. ", checked.notation);
    if let Some(endless) = checked.endless {
        let (laps, seeds) = (counted(endless.laps, "lap"), counted(endless.seeds, "seed"));
        text += &format!("Move {} never ends: it repeats after {laps} ({seeds}). ", endless.ply);
    }
    let stores = checked.stores.iter().map(u32::to_string).collect::<Vec<_>>().join("-");
    text + &match (&checked.result, &checked.recorded_result) {
        (Some(outcome), _) => outcome.to_string(),
        (None, Some(recorded)) => format!("Unfinished (stores {stores}), so the result `{recorded}` is not checked."),
        (None, None) => format!("Unfinished (stores {stores})."),
    }
}

/// The mistake in its line, the board as it stood, and what to try.
fn refusal(source: &Source, checked: &Checked, mistake: &Mistake, game: &Game) -> String {
    let Mistake { at, message, written } = mistake;
    let message = checked.error.as_ref().map_or(message, |fault| &fault.message);
    let which = if written.is_some() { format!(" at move {}", checked.plies + 1) } else { String::new() };
    let mut text =
        format!("game {}: failed{which}\n  {}:{}:{}: {message}\n", checked.number, source.name, at.line, at.column);
    let (before, after) = source.text.split_at(at.offset as usize);
    let in_line = |character: &char| !matches!(character, '\n' | '\r');
    let mut lead: Vec<char> = before.chars().rev().take_while(in_line).take(CONTEXT).collect();
    lead.extend((at.column as usize > CONTEXT + 1).then_some('…'));
    let lead = printable(&lead.into_iter().rev().collect::<String>());
    let mut rest = after.chars().take_while(in_line);
    let shown: String = rest.by_ref().take(CONTEXT).collect();
    let indent = " ".repeat(unicode_width::UnicodeWidthStr::width(lead.as_str()));
    let carets = "^".repeat(written.as_ref().map_or(1, |written| written.chars().count().clamp(1, CONTEXT)));
    text += &format!("    {lead}{shown}{}\n    {indent}{carets}\n", if rest.next().is_some() { "…" } else { "" });
    if written.is_some() || checked.plies > 0 {
        text.extend(game.to_string().lines().map(|line| format!("  {line}\n")));
        text.extend(game.outcome().is_none().then(|| format!("  {} to move\n", game.player())));
    }
    if let Some(fault) = checked.error.as_ref().filter(|fault| !fault.holds_under.is_empty()) {
        let names = listed(fault.holds_under.iter().map(|name| format!("`{name}`")), "and");
        text += &format!("  help: the whole record holds under {names}\n");
    }
    if checked.other_rules.as_ref() == Some(message) {
        text += "  help: name the rules that it was played under, or give `--other-rules` to try it under these\n";
    } else if checked.other_rules.as_ref().is_some_and(|difference| message.starts_with(difference)) {
        text += "  help: name the rules that it was played under, or delete its `End` and give `--other-rules`\n";
    }
    text
}

/// Tells the good moves one by one. `false` if the reader has had enough.
fn step(replayed: &Replayed, pauses: &mut bool) -> Result<bool, Failure> {
    let (mut game, ruleset) = (replayed.game.clone(), &replayed.game.ruleset);
    game.reset();
    say(game.to_string())?;
    let mut played = replayed.game.played.iter();
    for (number, &(written, count)) in (1..).zip(&replayed.moves) {
        if *pauses {
            note("Enter for the next move, `all` for the rest, `q` to quit");
            match io::stdin().lock().lines().next().transpose()?.as_deref().map(str::trim) {
                None | Some("q" | "quit") => return Ok(false),
                Some(answer) => *pauses = !answer.starts_with('a'),
            }
        }
        let (player, mut narrator) = (game.player(), Narrator::new(replayed.game.rules()));
        let names: Vec<&str> = played.by_ref().take(count).map(|played| played.name.as_str()).collect();
        names.iter().try_for_each(|name| game.play_observed(name, &mut narrator))?;
        let meant =
            if replayed.notation == Notation::Sower { String::new() } else { format!(" ({})", names.join(" ")) };
        say(format!("\nMove {number}: {player} plays {}{meant}", written.text))?;
        for sentence in narrator.finish(Some(ruleset)) {
            say(format!("  {sentence}"))?;
        }
        say(game.to_string())?;
    }
    Ok(true)
}
