//! Parts of a simulation that are played apart, and put together again exactly.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::report::RuleLabel;
use super::{Counts, Heading, Settings, SimulationReport};
use crate::players::Strategy;
use crate::study::Progress;
use crate::text::{counted, listed, quoted};
use crate::{Game, record};

const FORMAT: &str = "sower-shard";
const VERSION: u32 = 1;
/// Bytes in a shard's file.
pub const FILE_BYTES: usize = 1 << 30;

/// The `number`th of `of` equal parts, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    number: u64,
    of: u64,
}

impl Part {
    pub const WHOLE: Part = Part { number: 1, of: 1 };

    pub fn new(number: u64, of: u64) -> Option<Self> {
        Some(Self { number, of }).filter(|part| part.exists())
    }

    /// The indexes of this part's games.
    pub fn range(self, games: u64) -> Range<u64> {
        let edge = |number: u64| (u128::from(games) * u128::from(number) / u128::from(self.of)) as u64;
        edge(self.number - 1)..edge(self.number)
    }

    fn exists(self) -> bool {
        (1..=self.of).contains(&self.number)
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let part = text.split_once('/').and_then(|(number, of)| Self::new(number.parse().ok()?, of.parse().ok()?));
        part.ok_or_else(|| "write K/N, where K is from 1 to N, as in `3/8`".into())
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.of)
    }
}

/// What a shard's file holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shard {
    format: String,
    version: u32,
    /// The release that played it. Another's players may choose differently.
    sower: String,
    part: Part,
    /// The call compared games, even if there turned out to be only one.
    comparison: bool,
    simulations: Vec<Piece>,
}

/// One game's share of a shard.
#[derive(Debug, Serialize, Deserialize)]
struct Piece {
    /// A hash of the statements in force, in 16 digits. The first release wrote 32 digits, which
    /// hashed its compiled rules and cannot be computed again.
    fingerprint: String,
    heading: Heading,
    counts: Counts,
    /// The indexes of the games still to be played, in order. Only a stopped shard has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    remaining: Vec<Range<u64>>,
}

impl Piece {
    /// Whether the two fingerprints are of one kind.
    fn is_comparable(&self, other: &Self) -> bool {
        self.fingerprint.len() == other.fingerprint.len()
    }

    /// Where the fingerprints are of different kinds, the name of the game stands in for them.
    fn has_same_rules(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.heading, &other.heading);
        let is_same = |(one, other): (&RuleLabel, &RuleLabel)| one.name == other.name && one.reason == other.reason;
        ours.rules.len() == theirs.rules.len()
            && ours.rules.iter().zip(&theirs.rules).all(is_same)
            && if self.is_comparable(other) { self.fingerprint == other.fingerprint } else { ours.game == theirs.game }
    }

    /// How many games are still to be played. `None` if they are not apart and within `whole`.
    fn unplayed(&self, whole: Range<u64>) -> Option<u64> {
        let edges = self.remaining.iter().flat_map(|indexes| [indexes.start, indexes.end]);
        let is_ordered = [whole.start].into_iter().chain(edges).chain([whole.end]).is_sorted();
        is_ordered.then(|| self.remaining.iter().map(|indexes| indexes.end - indexes.start).sum())
    }
}

impl Shard {
    /// A shard of which no game has been played yet.
    pub fn new(part: Part, comparison: bool, starts: &[Game], settings: &Settings) -> Self {
        let piece = |start: &Game| Piece {
            fingerprint: record::fingerprint(&start.ruleset),
            heading: Heading::new(start, settings),
            counts: Counts::new(start.rules()),
            remaining: Some(part.range(settings.games)).into_iter().filter(|games| !games.is_empty()).collect(),
        };
        let (sower, simulations) = (env!("CARGO_PKG_VERSION").into(), starts.iter().map(piece).collect());
        Self { format: FORMAT.into(), version: VERSION, sower, part, comparison, simulations }
    }

    /// Plays the games that remain, or as many as come before `progress` is cancelled.
    pub fn play(&mut self, starts: &[Game], settings: &Settings, progress: &Progress) {
        for (piece, start) in self.simulations.iter_mut().zip(starts) {
            // A shard of the first release goes on as it began.
            let settings = &Settings { max_laps: piece.heading.lap_limit(), ..settings.clone() };
            for indexes in std::mem::take(&mut piece.remaining) {
                if progress.is_cancelled() {
                    piece.remaining.push(indexes);
                    continue;
                }
                let tallied = super::count(start, settings, indexes, progress, None);
                piece.counts.add(&tallied.counts);
                piece.remaining.extend(tallied.remaining);
            }
        }
    }

    pub fn is_complete(&self) -> bool {
        self.simulations.iter().all(|piece| piece.remaining.is_empty())
    }

    /// How far it has got: `120 of its 500 games`.
    pub fn extent(&self) -> String {
        let (mut played, mut due) = (0, 0);
        for piece in &self.simulations {
            let whole = self.part.range(piece.heading.games);
            (played, due) = (played + u128::from(piece.counts.games), due + u128::from(whole.end - whole.start));
        }
        format!("{played} of its {}", counted(due, "game"))
    }

    /// Takes over the work of `stored`, the shard in the file that this one is to be written to, and
    /// says whether it did. `Err` says why that file must be kept, fit to follow its name.
    pub fn take_over(&mut self, stored: Self) -> Result<bool, String> {
        let is_comparable =
            self.simulations.iter().zip(&stored.simulations).all(|(ours, theirs)| ours.is_comparable(theirs));
        match self.difference(&stored) {
            // The rules may have been edited since, so a finished shard of the first release is played again.
            None if stored.part == self.part && stored.is_complete() && !is_comparable => Ok(false),
            None if stored.part == self.part => {
                self.simulations = stored.simulations;
                Ok(true)
            }
            None => Err(format!("holds shard {} of this simulation; give each shard its own file", stored.part)),
            // This is how a study is run again after an edit.
            Some(_) if stored.is_complete() && stored.part == self.part => Ok(false),
            Some(difference) => Err(format!(
                "holds {}shard {} of another simulation ({difference}); delete it, or name another file",
                if stored.is_complete() { "" } else { "the stopped " },
                stored.part
            )),
        }
    }

    /// Reads a shard, or says what is wrong with it, in words fit to follow its name.
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Stamp {
            format: Option<String>,
            version: Option<u64>,
        }
        let alien = "is not a shard, which is what `sower simulate --shard` writes";
        match serde_json::from_str::<Stamp>(text) {
            Ok(Stamp { format: Some(format), version: Some(version) }) if format == FORMAT => {
                if version != u64::from(VERSION) {
                    return Err(format!(
                        "is in version {version} of the shard format, and this Sower reads version {VERSION}"
                    ));
                }
            }
            Ok(_) => return Err(alien.into()),
            Err(cause) if cause.is_eof() => return Err("is empty or cut short; play that shard again".into()),
            Err(cause) => return Err(format!("{alien}: {cause}")),
        }
        let shard: Self = serde_json::from_str(text).map_err(|cause| format!("is damaged: {cause}"))?;
        let sound = |Piece { heading, counts, .. }: &Piece| {
            (1..=crate::limits::PLAYERS as usize).contains(&heading.players.len())
                && counts.is_sound(heading.players.len(), heading.rules.len())
        };
        if !shard.part.exists() || shard.simulations.is_empty() || !shard.simulations.iter().all(sound) {
            return Err("is damaged: its counts do not add up".into());
        }
        for piece @ Piece { heading, counts, .. } in &shard.simulations {
            let range = shard.part.range(heading.games);
            let unplayed = piece.unplayed(range.clone()).ok_or("is damaged: its remaining games are out of order")?;
            if counts.games != range.end - range.start - unplayed {
                let (due, game) = (counted(range.end - range.start, "game"), &heading.game);
                return Err(format!("has {} of its {due} of {game}; play shard {} again", counts.games, shard.part));
            }
        }
        Ok(shard)
    }

    /// As [`Shard::parse`], for a shard that is to be merged.
    pub fn parse_complete(text: &str) -> Result<Self, String> {
        match Self::parse(text)? {
            shard if shard.is_complete() => Ok(shard),
            shard => Err(format!("was stopped after {}; run its command again to finish it", shard.extent())),
        }
    }

    /// How another shard shows that it is not of the same study.
    fn difference(&self, other: &Self) -> Option<String> {
        fn unlike<T: PartialEq + fmt::Display>(what: &str, ours: T, theirs: T) -> Option<String> {
            (ours != theirs)
                .then(|| format!("{what} {}, not {}", quoted(&theirs.to_string()), quoted(&ours.to_string())))
        }
        let pieces = self.simulations.iter().zip(&other.simulations).map(|(ours, theirs)| {
            let same_rules = ours.has_same_rules(theirs);
            let (ours, theirs) = (&ours.heading, &theirs.heading);
            (!same_rules)
                .then(|| match ours.game == theirs.game {
                    true => format!("it was played under other rules, as if {} had been edited", ours.game),
                    false => format!("it was played under other rules: {}, not {}", theirs.game, ours.game),
                })
                .or_else(|| unlike("it starts from", &ours.position, &theirs.position))
                .or_else(|| unlike("its players are", ours.players.join(" "), theirs.players.join(" ")))
                .or_else(|| unlike("its --rotate is", ours.rotate, theirs.rotate))
                .or_else(|| unlike("its --random-opening is", ours.random_opening, theirs.random_opening))
                .or_else(|| unlike("its --seed is", ours.seed, theirs.seed))
                .or_else(|| unlike("its --games is", ours.games, theirs.games))
                .or_else(|| unlike("its --max-moves is", ours.max_moves, theirs.max_moves))
                .or_else(|| unlike("its --max-laps is", ours.max_laps?, theirs.max_laps?))
                .or_else(|| {
                    let learns = |name: &&String| {
                        name.parse::<Strategy>().is_ok_and(|it| it.training_moves(ours.players.len()).is_some())
                    };
                    let player = ours
                        .players
                        .iter()
                        .find(learns)
                        .filter(|_| ours.max_laps.is_some() != theirs.max_laps.is_some())?;
                    Some(format!("only one is of the first release, in which {} played otherwise", quoted(player)))
                })
        });
        unlike("it was played by Sower", &self.sower, &other.sower)
            .or_else(|| unlike("its number of rulesets is", self.simulations.len(), other.simulations.len()))
            .or_else(|| pieces.flatten().next())
            .or_else(|| unlike("its number of shards is", self.part.of, other.part.of))
    }
}

/// Adds shards up one by one, so that memory does not grow with their number.
pub struct Merger {
    sum: Shard,
    /// The file that gave each part.
    sources: BTreeMap<u64, String>,
    first: String,
    /// The first file whose fingerprints are not of the kind that `sum` has, and those fingerprints.
    other_kind: Option<(String, Vec<String>)>,
}

impl Merger {
    pub fn new(source: &str, shard: Shard) -> Self {
        Self {
            sources: BTreeMap::from([(shard.part.number, source.to_owned())]),
            sum: shard,
            first: source.to_owned(),
            other_kind: None,
        }
    }

    /// Refuses a shard that is of another study, or that has been added already.
    pub fn add(&mut self, source: &str, shard: &Shard) -> Result<(), String> {
        if let Some(difference) = self.sum.difference(shard) {
            return Err(format!("{source} does not belong with {}: {difference}", self.first));
        }
        if !self.sum.simulations[0].is_comparable(&shard.simulations[0]) {
            let fingerprints: Vec<_> = shard.simulations.iter().map(|piece| piece.fingerprint.clone()).collect();
            let (earlier, expected) = self.other_kind.get_or_insert_with(|| (source.to_owned(), fingerprints.clone()));
            if *expected != fingerprints {
                return Err(format!("{source} does not belong with {earlier}: it was played under other rules"));
            }
        }
        if let Some(earlier) = self.sources.insert(shard.part.number, source.to_owned()) {
            return Err(format!("shard {} is given twice, by {earlier} and by {source}", shard.part));
        }
        for (sum, piece) in self.sum.simulations.iter_mut().zip(&shard.simulations) {
            sum.counts.add(&piece.counts);
            sum.heading.max_laps = sum.heading.max_laps.or(piece.heading.max_laps);
        }
        Ok(())
    }

    /// The reports that one run would have given, and whether it compared games.
    pub fn finish(self) -> Result<(Vec<SimulationReport>, bool), String> {
        const NAMED: usize = 10;
        let of = self.sum.part.of;
        let absent = of - self.sources.len() as u64;
        if absent > 0 {
            let missing = (1..=of).filter(|number| !self.sources.contains_key(number)).take(NAMED);
            let more = (absent > NAMED as u64).then(|| format!("{} more", absent - NAMED as u64));
            let names = listed(missing.map(|number| Part { number, of }.to_string()).chain(more), "and");
            return Err(if absent == 1 {
                format!("shard {names} is missing")
            } else {
                format!("shards {names} are missing")
            });
        }
        let reports = self.sum.simulations.iter().map(|piece| SimulationReport::new(&piece.heading, &piece.counts));
        Ok((reports.collect(), self.sum.comparison))
    }
}
