//! One game at the terminal: draws the board, asks for moves, and tells what each did.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Participant;
use super::autosave::Autosave;
use super::prompt::Prompt;
use crate::cli::output::{Failure, Stdout, say};
use crate::cli::signals::{self, Response};
use crate::notation::moves;
use crate::players::Strategy;
use crate::players::guest::{Forfeit, Sitting};
use crate::random::Random;
use crate::render::narration::Narrator;
use crate::render::wrapped;
use crate::text::{counted, listed};
use crate::{Error, Game, Player, limits};

const HELP: &str = "\
Type a move: `A3`, or with a direction or a number, `A3:cw` or `store:7`. Or:
  moves        list the legal moves
  hint         give the value of each move, best first
  undo         take back your last move
  board        draw the board again
  position     print the position, for `--position` or an example
  assumptions  list what the ruleset leaves unsaid, and how it is played
  save FILE    keep a record of the game, for `--resume` or `sower replay`
  quit         stop";

pub struct Session {
    game: Game,
    participants: Vec<Participant>,
    /// By seat, the programs that have been asked for a move since one was last taken back.
    sittings: [Option<Box<dyn Sitting>>; limits::PLAYERS as usize],
    seed: u64,
    /// The program that is to act has given no legal move.
    is_forfeited: bool,
    /// Shared with the thread that answers Ctrl-C.
    autosave: Arc<Mutex<Autosave>>,
}

fn locked(autosave: &Mutex<Autosave>) -> MutexGuard<'_, Autosave> {
    autosave.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub fn new(game: Game, participants: Vec<Participant>, seed: u64, autosave: Autosave) -> Self {
        Self {
            game,
            participants,
            sittings: Default::default(),
            seed,
            is_forfeited: false,
            autosave: Arc::new(Mutex::new(autosave)),
        }
    }

    pub fn play(&mut self, max_moves: usize) -> Result<(), Failure> {
        let autosave = self.autosave.clone();
        signals::respond_with(Response::SaveAndExit(Box::new(move || _ = locked(&autosave).save())));
        let played = self.take_turns(max_moves);
        if !locked(&self.autosave).save() {
            return Err(Error::File("the latest moves could not be saved".into()).into());
        }
        played
    }

    fn take_turns(&mut self, max_moves: usize) -> Result<(), Failure> {
        self.introduce()?;
        self.show()?;
        let (mut prompt, mut unattended) = (Prompt::new(), 0);
        loop {
            if self.computer_is_next() && unattended == max_moves {
                return Ok(say(format!("Unfinished after {}.", counted(max_moves, "move")))?);
            }
            match self.computer_move() {
                Ok(None) => {}
                Ok(Some(index)) => {
                    unattended += 1;
                    self.make(index)?;
                    continue;
                }
                Err(Forfeit { reason, .. }) => {
                    self.is_forfeited = true;
                    say(wrapped(&format!("\n{} forfeits the game, because {reason}.", self.game.player()), ""))?;
                }
            }
            unattended = 0;
            let is_over = self.game.state.outcome().is_some() || self.is_forfeited;
            let has_human = self.participants.iter().any(|participant| matches!(participant, Participant::Human));
            if (is_over && !(prompt.is_terminal() && has_human)) || Stdout::is_closed() {
                return Ok(());
            }
            locked(&self.autosave).save();
            let question =
                if is_over { "undo, save FILE or quit> ".into() } else { format!("{}> ", self.game.player()) };
            match prompt.read(&question)? {
                Some(line) if self.obey(&line)? => {}
                _ => return Ok(()),
            }
        }
    }

    /// The move that the computer makes or the lot that falls, unless a person is to act.
    fn computer_move(&mut self) -> Result<Option<usize>, Forfeit> {
        // Each move has its own generator, so that undo does not change what follows.
        let (mut random, seat) = (Random::new(self.seed, self.game.played.len() as u64), self.game.player().index());
        match &self.participants[seat] {
            _ if !self.computer_is_next() => Ok(None),
            Participant::Computer(strategy) if !self.game.is_chance() => {
                let sitting = &mut self.sittings[seat];
                *sitting = sitting.take().or_else(|| strategy.sit());
                match sitting {
                    Some(sitting) => sitting.choose(&self.game, &|| false).map(Some),
                    None => Ok(strategy.choose(&self.game, &mut random)),
                }
            }
            _ => Ok(Some(random.below(self.game.legal.len()))),
        }
    }

    fn introduce(&self) -> io::Result<()> {
        let ruleset = &self.game.ruleset;
        let seats =
            self.game.rules().board.all_seats().zip(&self.participants).map(|(seat, participant)| match participant {
                Participant::Human => format!("{} is a person", Player::at(seat)),
                Participant::Computer(strategy) => format!("{} is the computer ({strategy})", Player::at(seat)),
            });
        say(wrapped(
            &format!("{} ({}). {}. Seed {}.", ruleset.title(), ruleset.name(), listed(seats, "and"), self.seed),
            "",
        ))?;
        let assumed: Vec<&str> = ruleset.compiled.assumptions().iter().map(|question| question.id()).collect();
        if !assumed.is_empty() {
            let text = format!(
                "Played by convention, as the ruleset does not say: {}. Type `assumptions` to see how.",
                assumed.join(", ")
            );
            say(wrapped(&text, ""))?;
        }
        say("Type a move, or `help`.")
    }

    fn show(&self) -> io::Result<()> {
        say(format!("\n{}", self.game))?;
        match self.game.state.outcome().zip(crate::render::prose::outcome(self.game.rules(), &self.game.state)) {
            Some((cause, outcome)) => {
                say(wrapped(&format!("\n{outcome} [{}]", self.game.ruleset.locate(cause.cause)), ""))
            }
            None if self.computer_is_next() => Ok(()),
            None => {
                let names = moves::names(self.game.rules(), &self.game.legal);
                let round =
                    if self.game.rules().rounds { format!("Round {}. ", self.game.round()) } else { String::new() };
                say(wrapped(&format!("{round}{} to play: {}", self.game.player(), moves::summary(&names)), "  "))
            }
        }
    }

    fn computer_is_next(&self) -> bool {
        let is_computers = matches!(self.participants[self.game.player().index()], Participant::Computer(_));
        !self.game.legal.is_empty() && !self.is_forfeited && (is_computers || self.game.is_chance())
    }

    fn make(&mut self, index: usize) -> io::Result<()> {
        let ruleset = self.game.ruleset.clone();
        let actor =
            if self.game.is_chance() { "The lot falls on".into() } else { format!("{} plays", self.game.player()) };
        let mut narrator = Narrator::new(&ruleset.compiled.rules);
        self.game.play_nth(index, &mut narrator);
        locked(&self.autosave).follow(&self.game);
        say(format!("\n{actor} {}.", self.game.played.last().map_or("", |played| &played.name)))?;
        for sentence in narrator.finish(Some(&ruleset)) {
            say(wrapped(&format!("  {sentence}"), "    "))?;
        }
        // Of many lots in a row, only the outcome of the last is worth a board.
        if self.game.is_chance() && self.game.state.to_lay_out(self.game.rules()) > 0 { Ok(()) } else { self.show() }
    }

    /// Carries out a move or a command, and says whether to go on.
    fn obey(&mut self, line: &str) -> io::Result<bool> {
        let (command, argument) = line.split_once(' ').map_or((line, ""), |(command, rest)| (command, rest.trim()));
        // A ruleset may call an option by a command's name, and then the move comes first.
        match (
            moves::find(&self.game.ruleset, &self.game.state, &self.game.legal, line),
            command.to_lowercase().as_str(),
        ) {
            (_, "") => {}
            (Ok(_), _) if self.is_forfeited => say("Refused: the game is over.")?,
            (Ok(index), _) => self.make(index)?,
            (_, "quit" | "exit" | "q") => return Ok(false),
            (_, "help" | "?") => say(HELP)?,
            (_, "moves") => say(wrapped(&moves::names(self.game.rules(), &self.game.legal).join(" "), ""))?,
            (_, "board") => self.show()?,
            (_, "position") => say(self.game.position())?,
            (_, "hint") => self.hint()?,
            (_, "undo") => self.undo()?,
            (_, "assumptions") => self.assumptions()?,
            (_, "save") if argument.is_empty() => say("Name the file: `save FILE`.")?,
            (_, "save") => self.save(argument)?,
            (Err(why), _) => say(wrapped(&format!("Refused: {why}."), "  "))?,
        }
        Ok(true)
    }

    /// Goes back to the latest position in which a person chose.
    fn undo(&mut self) -> io::Result<()> {
        let rules = self.game.rules();
        let by_person = |played: &crate::game::Played| {
            matches!(self.participants[played.before.player().index()], Participant::Human)
                && !played.before.is_chance(rules)
        };
        let Some(latest) = self.game.played.iter().rposition(by_person) else {
            return say("There is no move of yours to undo.");
        };
        say(format!("Taking back {}.", self.game.played[latest].name))?;
        while self.game.played.len() > latest && self.game.undo() {}
        (self.sittings, self.is_forfeited) = (Default::default(), false);
        locked(&self.autosave).follow(&self.game);
        self.show()
    }

    fn hint(&self) -> io::Result<()> {
        let mut values = Strategy::default().values(&self.game);
        values.sort_by_key(|value| std::cmp::Reverse(value.rank));
        let Some(best) = values.first() else { return say("The game is over.") };
        say(format!("Try {}.", best.name))?;
        values.iter().try_for_each(|value| say(format!("  {:10} {value}", value.name)))
    }

    fn assumptions(&self) -> io::Result<()> {
        let assumed = self.game.ruleset.compiled.assumptions();
        if assumed.is_empty() {
            return say("The ruleset leaves nothing to convention.");
        }
        assumed.iter().try_for_each(|question| {
            say(format!("  {:17} {}", question.id(), question.convention().unwrap_or_default()))
        })
    }

    fn save(&self, name: &str) -> io::Result<()> {
        let kept = locked(&self.autosave).keep_in(Path::new(name.trim_matches('"')), &self.game);
        say(match kept {
            Ok(()) => format!("Saved in {name}, which is kept up after every move."),
            Err(error) => format!("Not saved: {error}."),
        })
    }
}
