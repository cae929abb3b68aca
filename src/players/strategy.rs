//! A computer player as users name it: `random`, `hard`, `alphabeta:depth=6`, `mcts:time=2s`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::guest::{Guest, Sitting};
use super::habit::Habit;
use crate::resolve::Selection;
use crate::text::{closest, listed, quoted};

/// The named levels from weakest to strongest, each with the nodes that it gives the default player.
const LEVELS: [(&str, u64); 4] = [("easy", 30), ("medium", 1_000), ("hard", 100_000), ("expert", 2_000_000)];

/// Alpha-beta recurses up to four times for each step of depth, so this bounds its stack.
pub(super) const DEEPEST: u32 = 100;
const DEFAULT_NODES: u64 = 20_000;
/// The time that a guest has for a move, unless it is given another.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// From so many nodes a move, the default player first learns the game by about so many moves against itself.
const TRAINING: [(u64, u64); 3] = [(10_000, 1_500_000), (100_000, 8_000_000), (1_000_000, 60_000_000)];
const METHODS: [(&str, Method); 9] = [
    ("random", Method::Random),
    ("greedy", Method::Greedy),
    ("leftmost", Method::Habit(Habit::Leftmost)),
    ("rightmost", Method::Habit(Habit::Rightmost)),
    ("fullest", Method::Habit(Habit::Fullest)),
    ("emptiest", Method::Habit(Habit::Emptiest)),
    ("alphabeta", Method::AlphaBeta),
    ("mcts", Method::Mcts),
    ("default", Method::Default),
];

/// A way of choosing moves, and how long it may think. It displays as it is parsed.
///
/// Parsing never gives a guest, so no text from a file or a request can start a program.
#[derive(Clone)]
pub struct Strategy {
    name: String,
    pub(super) method: Method,
    pub(super) limits: Limits,
    guest: Option<Arc<dyn Guest>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Random,
    Greedy,
    Habit(Habit),
    AlphaBeta,
    Mcts,
    /// Whichever search suits the number of seats.
    Default,
}

/// Thought about one move stops at the first of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
}

impl Strategy {
    /// The player that takes each legal move with equal chance.
    pub fn random() -> Self {
        Self { name: "random".into(), method: Method::Random, ..Self::default() }
    }

    /// A player whose moves come from [`Strategy::sit`]. Sower makes only those that are drawn by lot.
    pub fn guest(name: String, guest: Arc<dyn Guest>) -> Self {
        Self { name, guest: Some(guest), ..Self::random() }.with_patience(PATIENCE)
    }

    /// Sets the time that a guest has for each move.
    pub fn with_patience(mut self, time: Duration) -> Self {
        if self.is_guest() {
            self.limits.time = Some(time);
        }
        self
    }

    /// Gives a guest another name. Each of Sower's own is known by the one that it is parsed from.
    pub fn renamed(mut self, name: String) -> Self {
        if self.is_guest() {
            self.name = name;
        }
        self
    }

    pub fn is_guest(&self) -> bool {
        self.guest.is_some()
    }

    /// Says why a guest cannot play at all.
    pub fn prepare(&self) -> Result<(), String> {
        self.guest.as_ref().map_or(Ok(()), |guest| guest.prepare())
    }

    /// Seats a guest at a new game.
    pub fn sit(&self) -> Option<Box<dyn Sitting>> {
        Some(self.guest.clone()?.sit(self.limits.time?))
    }

    pub fn is_random(&self) -> bool {
        self.method == Method::Random && !self.is_guest()
    }

    /// The moves of self-play from which it learns to judge the positions of a game with so many seats, if it does.
    pub fn training_moves(&self, seats: usize) -> Option<u64> {
        let nodes = self
            .limits
            .nodes
            .or(self.limits.time.map(|_| u64::MAX))
            .filter(|_| self.method == Method::Default && seats == 2)?;
        TRAINING.iter().rfind(|level| nodes >= level.0).map(|level| level.1)
    }

    /// Whether the same seed gives the same moves, as it does unless it is a guest or the clock is a limit.
    pub fn is_repeatable(&self) -> bool {
        self.limits.time.is_none()
    }
}

/// The opponent that is fit for any ruleset.
impl Default for Strategy {
    fn default() -> Self {
        let limits = Limits { nodes: Some(DEFAULT_NODES), ..Limits::default() };
        Self { name: "default".into(), method: Method::Default, limits, guest: None }
    }
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.starts_with("cmd:") {
            return Err("another program cannot be seated here".into());
        }
        let mut parts = Selection::parse_all(text);
        // Limits alone are the default player's.
        let name = match parts.first() {
            Some(Selection { value: None, .. }) => parts.remove(0).name.replace('-', ""),
            Some(_) => "default".into(),
            None => String::new(),
        };
        let level = LEVELS.iter().find(|level| level.0 == name);
        let method = match METHODS.iter().find(|method| method.0 == name) {
            Some(method) => method.1,
            None if level.is_some() => Method::Default,
            None => return Err(unknown(&name)),
        };
        if matches!(method, Method::Random | Method::Greedy | Method::Habit(_)) && !parts.is_empty() {
            return Err(format!("`{name}` does not search, so it takes no limits"));
        }
        let mut limits = Limits { nodes: level.map(|level| level.1), ..Limits::default() };
        for part in &parts {
            limits.set(part)?;
        }
        if method == Method::Greedy {
            limits.depth = Some(0);
        } else if limits == Limits::default() {
            limits.nodes = Some(DEFAULT_NODES);
        }
        Ok(Self { name: Selection::join(&name, &parts), method, limits, guest: None })
    }
}

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        let guest = |it: &Self| it.guest.as_ref().map(|guest| Arc::as_ptr(guest).addr());
        self.name == other.name && guest(self) == guest(other)
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(formatter)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

impl Limits {
    fn set(&mut self, limit: &Selection) -> Result<(), String> {
        let value = limit.value.as_deref().unwrap_or_default();
        let number = value.replace('_', "").parse::<u64>().ok().filter(|&number| number > 0);
        let wrong = |wanted: &str| format!("{} needs {wanted}", quoted(&limit.to_string()));
        match limit.name.as_str() {
            "depth" => {
                let depth = number.filter(|&depth| depth <= DEEPEST.into());
                self.depth = Some(depth.ok_or_else(|| wrong(&format!("a whole number from 1 to {DEEPEST}")))? as u32);
            }
            "nodes" => self.nodes = Some(number.ok_or_else(|| wrong("a whole number from 1 up"))?),
            "time" => self.time = Some(parse_duration(value)?),
            name => return Err(format!("{} is no limit; a player takes `depth`, `nodes` and `time`", quoted(name))),
        }
        Ok(())
    }
}

fn unknown(name: &str) -> String {
    let names = || METHODS.iter().map(|method| method.0).chain(LEVELS.iter().map(|level| level.0));
    match closest(name, names()) {
        Some(close) => format!("there is no player called {}; did you mean `{close}`?", quoted(name)),
        None => format!("there is no player called {}; choose {}", quoted(name), listed(names().map(quoted), "or")),
    }
}

/// Reads `200ms`, `1.5s`, `10m` or `2h`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
    let split = units.iter().find_map(|&(unit, seconds)| Some((text.strip_suffix(unit)?, seconds)));
    let (number, unit) = split.unwrap_or((text, 1.0));
    let duration = number.trim().parse::<f64>().ok().and_then(|number| Duration::try_from_secs_f64(number * unit).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| format!("{} is not a length of time, such as `200ms`, `1.5s`, `10m` or `2h`", quoted(text)))
}
