//! Count sets, such as `<1,3,5>`.

use std::fmt;

/// A set of seed counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CountSet {
    /// Inclusive ranges. An open one ends at `i32::MAX`.
    ranges: Vec<(i32, i32)>,
    even: bool,
    odd: bool,
    /// The members below 64, as bits.
    small: u64,
}

impl CountSet {
    /// `even` is 2, 4 and so on: 0 belongs only where a range holds it.
    pub fn new(ranges: Vec<(i32, i32)>, even: bool, odd: bool) -> Self {
        let mut set = Self { ranges, even, odd, small: 0 };
        set.small = (0..64).filter(|&count| set.search(count)).fold(0, |bits, count| bits | 1 << count);
        set
    }

    pub fn exactly(count: i32) -> Self {
        Self::new(vec![(count, count)], false, false)
    }

    pub fn at_least(count: i32) -> Self {
        Self::new(vec![(count, i32::MAX)], false, false)
    }

    #[inline]
    pub fn contains(&self, count: i32) -> bool {
        if (0..64).contains(&count) { self.small >> count & 1 == 1 } else { self.search(count) }
    }

    /// Whether it is `<even>` or `<odd>`.
    pub fn is_parity(&self) -> bool {
        self.ranges.is_empty() && self.even != self.odd
    }

    /// Its inclusive ranges, if it has no other members.
    pub fn ranges(&self) -> Option<&[(i32, i32)]> {
        (!self.even && !self.odd).then_some(&self.ranges)
    }

    /// Its members, if it is a list of no more than three.
    pub fn few(&self) -> Option<impl Iterator<Item = i32>> {
        let ranges = self.ranges().filter(|it| it.len() <= 3 && it.iter().all(|(low, high)| low == high))?;
        Some(ranges.iter().map(|range| range.0))
    }

    /// The least and the greatest member, if all between them are members too.
    pub fn as_range(&self) -> Option<(i32, i32)> {
        let mut ranges: Vec<_> = self.ranges()?.iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        let (&&first, rest) = ranges.split_first()?;
        rest.iter()
            .try_fold(first, |(low, high), next| (next.0 <= high.saturating_add(1)).then(|| (low, high.max(next.1))))
    }

    #[cold]
    fn search(&self, count: i32) -> bool {
        let by_parity = count > 0 && if count % 2 == 0 { self.even } else { self.odd };
        by_parity || self.ranges.iter().any(|&(low, high)| (low..=high).contains(&count))
    }
}

impl fmt::Display for CountSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ranges = self.ranges.iter().map(|&(low, high)| match high {
            i32::MAX => format!("{low}.."),
            _ if low == high => low.to_string(),
            _ => format!("{low}..{high}"),
        });
        let parities = [(self.even, "even"), (self.odd, "odd")].into_iter().filter(|parity| parity.0);
        let parts: Vec<String> = ranges.chain(parities.map(|parity| parity.1.to_owned())).collect();
        write!(formatter, "<{}>", parts.join(","))
    }
}
