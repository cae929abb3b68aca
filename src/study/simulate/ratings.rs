//! Elo ratings from the results of pairs of players, by the Bradley-Terry model.

use super::Interval;
use super::interval::Z;

/// A player who is this far ahead is expected to take `e` points for each of the other's.
const ELO_SCALE: f64 = 400.0 / std::f64::consts::LN_10;
/// Newton's method settles in far fewer steps.
const STEPS: usize = 200;

/// The games between two players, who are given by their indexes.
pub struct Pairing {
    pub players: [usize; 2],
    pub games: f64,
    /// Those of the first.
    pub points: f64,
}

/// The likeliest ratings with a mean of 0. Every pair must be given. Each is credited with one draw more than it
/// played, so that a player who won every game has a finite rating.
pub fn rate(players: usize, pairings: &[Pairing]) -> Vec<Interval> {
    let (mut strengths, mut covariance) = (vec![0.0_f64; players], Vec::new());
    // Only differences of strength are known. Adding this to the information pins the mean, and is taken off below.
    let pin = 1.0 / players as f64;
    for _ in 0..STEPS {
        let (mut surplus, mut information) = (vec![0.0; players], vec![vec![pin; players]; players]);
        for &Pairing { players: [one, other], games, points } in pairings {
            let (games, points) = (games + 1.0, points + 0.5);
            let chance = 1.0 / (1.0 + (strengths[other] - strengths[one]).exp());
            for (player, rival, sign) in [(one, other, 1.0), (other, one, -1.0)] {
                surplus[player] += sign * (points - games * chance);
                information[player][player] += games * chance * (1.0 - chance);
                information[player][rival] -= games * chance * (1.0 - chance);
            }
        }
        covariance = inverse(information);
        let step = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(cell, surplus)| cell * surplus).sum::<f64>();
        let steps: Vec<f64> = covariance.iter().map(step).collect();
        let longest = steps.iter().fold(1.0_f64, |longest, step| longest.max(step.abs()));
        strengths.iter_mut().zip(steps).for_each(|(strength, step)| *strength += step / longest);
    }
    // Rounding hides the last digits of `exp`, which differ between platforms. Adding 0 turns -0 into 0.
    let elo = |strength: f64| (10.0 * ELO_SCALE * strength).round() / 10.0 + 0.0;
    let interval = |(player, &strength): (usize, &f64)| {
        let spread = Z * (covariance[player][player] - pin).max(0.0).sqrt();
        Interval { estimate: elo(strength), low: elo(strength - spread), high: elo(strength + spread) }
    };
    strengths.iter().enumerate().map(interval).collect()
}

/// By Gauss-Jordan elimination in place. The matrix is positive definite, so no pivot is 0.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[at][at], 1.0);
        let scaled: Vec<f64> = matrix[at].iter().map(|cell| cell / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&scaled).for_each(|(cell, scaled)| *cell -= factor * scaled);
        }
        matrix[at] = scaled;
    }
    matrix
}

#[cfg(feature = "self-test")]
pub mod tests {
    use super::{Pairing, rate};

    fn ratings(players: usize, results: &[([usize; 2], f64, f64)]) -> Vec<[f64; 2]> {
        let pairings: Vec<_> =
            results.iter().map(|&(players, games, points)| Pairing { players, games, points }).collect();
        rate(players, &pairings).iter().map(|it| [it.estimate, (it.high - it.estimate).round()]).collect()
    }

    /// With the extra draw it is 75 points of 100, and 400 log10(3) is 190.8. The difference has a standard error of
    /// 173.7 / sqrt(100 * 3/16) = 40.1, and each rating has half of that.
    pub fn two_ratings_are_as_worked_on_paper() {
        assert_eq!(ratings(2, &[([0, 1], 99.0, 74.5)]), [[95.4, 39.0], [-95.4, 39.0]]);
        // 400 log10(2,000,001) is 2520.4.
        assert_eq!(ratings(2, &[([0, 1], 1e6, 1e6)])[0][0], 1260.2);
    }

    /// Odds of 3 to 1, 3 to 1 and 9 to 1 fit the model exactly. Three equals, with 25 units of information a pair,
    /// each have a variance of (2/3) / 75, and 1.96 * 173.7 times its root is 32.
    pub fn three_ratings_are_as_worked_on_paper() {
        let ladder = ratings(3, &[([0, 1], 99.0, 74.5), ([1, 2], 99.0, 74.5), ([0, 2], 99.0, 89.5)]);
        assert_eq!(ladder.iter().map(|it| it[0]).collect::<Vec<_>>(), [190.8, 0.0, -190.8]);
        assert_eq!(ratings(3, &[([0, 1], 99.0, 49.5), ([1, 2], 99.0, 49.5), ([0, 2], 99.0, 49.5)]), [[0.0, 32.0]; 3]);
    }
}
