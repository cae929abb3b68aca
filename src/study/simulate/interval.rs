//! Estimates from samples, each with its 95% confidence interval.

use serde::{Deserialize, Serialize};

/// The normal distribution's 97.5th percentile.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// An estimate, and the ends of its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// The likeliest value.
    pub estimate: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// The share of `trials` that were `hits`, by Wilson's score interval, which holds up near 0 and 1.
    pub(crate) fn wilson(hits: u64, trials: u64) -> Self {
        Self::share(hits, trials, trials)
    }

    /// As [`Interval::wilson`], where only so many of the trials were `independent`.
    pub(crate) fn share(hits: u64, trials: u64, independent: u64) -> Self {
        if trials == 0 || independent == 0 {
            return Self { estimate: 0.0, low: 0.0, high: 1.0 };
        }
        let (share, count) = (hits as f64 / trials as f64, independent as f64);
        let centre = share + Z * Z / (2.0 * count);
        let spread = Z * (share * (1.0 - share) / count + Z * Z / (4.0 * count * count)).sqrt();
        let scale = 1.0 + Z * Z / count;
        let low = if hits == 0 { 0.0 } else { (centre - spread) / scale };
        let high = if hits == trials { 1.0 } else { (centre + spread) / scale };
        Self { estimate: share, low, high }
    }

    /// The mean of `count` values with this sum and sum of squares, by Student's t. `None` for fewer than two.
    pub(crate) fn mean(count: u64, sum: f64, squares: f64) -> Option<Self> {
        let freedom = count.checked_sub(1).filter(|&freedom| freedom > 0)?;
        let mean = sum / count as f64;
        let variance = ((squares - sum * mean) / freedom as f64).max(0.0);
        let spread = student(freedom) * (variance / count as f64).sqrt();
        Some(Self { estimate: mean, low: mean - spread, high: mean + spread })
    }
}

/// The 97.5th percentile of Student's t: from a table for small samples, and otherwise from a series in 1/n.
fn student(freedom: u64) -> f64 {
    const FIRST: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
    if freedom <= FIRST.len() as u64 {
        return FIRST[freedom as usize - 1];
    }
    let (freedom, square) = (freedom as f64, Z * Z);
    let first = (square + 1.0) / 4.0;
    let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
    let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
    Z * (1.0 + (first + (second + third / freedom) / freedom) / freedom)
}
