//! Ranks games by how far their characters are from one game's.

use rayon::prelude::*;
use serde::Serialize;

use super::characters::{self, Character, Kind, OTHER};
use super::symmetry::Symmetry;
use super::{Progress, sameness};
use crate::Ruleset;

/// This much weight, half of it differing, is added to every comparison. So games of which little is known are not
/// near each other for that reason, and only the same rules are at 0.
const DOUBT: f64 = 6.0;

pub const CAUTION: &str = "Likeness is no proof of descent or of contact, and nothing here fills a gap in a description. \
    A point on which either source is silent is left out of the comparison, and a line that the editor supplied counts as silence.";

#[derive(Serialize)]
pub struct SimilarReport {
    pub game: String,
    /// Nearest first.
    pub games: Vec<Relative>,
    pub caution: &'static str,
}

#[derive(Serialize)]
pub struct Relative {
    pub name: String,
    /// From 0 to 1.
    pub distance: f64,
    pub differences: Vec<String>,
    pub title: String,
    pub region: Option<String>,
    /// The characters that both sources settle.
    pub compared: usize,
    /// At distance 0, whether it is seen in a mirror or from the other seat.
    pub mirrored: bool,
}

/// The weight of the characters that two games both settle, and of those among them that differ.
#[derive(Default)]
struct Tally {
    compared: usize,
    weight: f64,
    differing: f64,
    differences: Vec<String>,
}

impl Tally {
    fn of(ours: &[Character], theirs: &[Character]) -> Self {
        let mut tally = Self::default();
        let both = || {
            ours.iter().zip(theirs).filter(|(ours, theirs)| {
                ours.known().zip(theirs.known()).is_some_and(|states| states != (OTHER, OTHER))
            })
        };
        let is_count = |it: &Character| matches!(it.kind, Kind::Count(_));
        let either_has = |&(ours, theirs): &(&Character, &Character)| ours.state == "yes" || theirs.state == "yes";
        let counts: Vec<_> = both().filter(|it| is_count(it.0)).filter(either_has).collect();
        if let Some(((first, _), (here, there))) =
            counts.first().zip(characters::counts_in_words(ours).zip(characters::counts_in_words(theirs)))
        {
            let unshared = counts.iter().filter(|(ours, theirs)| ours.state != theirs.state).count();
            tally.add(first, unshared as f64 / counts.len() as f64, (&here, &there));
        }
        for (ours, theirs) in both().filter(|it| !is_count(it.0) && (it.0.kind != Kind::Feature || either_has(it))) {
            tally.add(ours, f64::from(u8::from(ours.unhanded() != theirs.unhanded())), (&ours.state, &theirs.state));
        }
        tally
    }

    fn add(&mut self, character: &Character, share: f64, (here, there): (&str, &str)) {
        self.compared += 1;
        self.weight += character.weight;
        self.differing += character.weight * share;
        let about = character.about;
        let [here, there] = [here, there].map(|state| if state == OTHER { "a special rule" } else { state });
        self.differences.extend(match character.kind {
            _ if here == there => None,
            _ if ["yes", "no"].contains(&there) => {
                Some(format!("{} {about}", if there == "yes" { "has" } else { "lacks" }))
            }
            Kind::Handed if share == 0.0 => Some(format!("is sown {there}, which is not counted")),
            _ => Some(format!("{about}: {there} instead of {here}")),
        });
    }
}

/// Each of the `others` comes with what to call it.
pub fn rank(game: &Ruleset, others: &[(String, Ruleset)]) -> SimilarReport {
    rank_watched(game, others, &Progress::default())
}

/// As [`rank`]. If it is stopped, it ranks the games that it has come to.
pub fn rank_watched(game: &Ruleset, others: &[(String, Ruleset)], progress: &Progress) -> SimilarReport {
    progress.begin("comparing the games", others.len() as u64);
    let ours = characters::of(game);
    let relative = |(name, other): &(String, Ruleset)| {
        let theirs = characters::of(other);
        let (mut tally, same) = (Tally::of(&ours, &theirs), sameness::between([(game, &ours), (other, &theirs)]));
        let distance = (tally.differing + DOUBT / 2.0) / (tally.weight + DOUBT);
        if same.is_some() {
            tally.differences.clear();
        } else if tally.differing == 0.0 {
            tally
                .differences
                .push("differs only where a source is silent, or in rules that are not among the characters".into());
        }
        Relative {
            name: name.clone(),
            distance: if same.is_some() { 0.0 } else { (distance * 1000.0).round() / 1000.0 },
            differences: tally.differences,
            title: other.title().into(),
            region: other.document.about.region.clone(),
            compared: tally.compared,
            mirrored: same.is_some_and(|symmetry| symmetry != Symmetry::Same),
        }
    };
    let wanted = others.par_iter().with_max_len(1).filter(|_| !progress.is_cancelled());
    let mut games: Vec<Relative> = wanted.map(relative).inspect(|_| progress.advance(1)).collect();
    games.sort_by(|one, other| one.distance.total_cmp(&other.distance));
    SimilarReport { game: game.name(), games, caution: CAUTION }
}
