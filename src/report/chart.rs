//! What a format that can draw should draw.

/// A picture of a report's first table, or of the whole that it was chosen from.
#[derive(Debug, Clone)]
pub enum Chart {
    /// How values are spread.
    Histogram(Histogram),
    /// Rows by container and package.
    Treemap(Treemap),
}

/// Counts by value, in bins that grow geometrically.
#[derive(Debug, Clone)]
pub struct Histogram {
    /// The heading.
    pub title: String,
    /// The table whose rows have such values.
    pub table: &'static str,
    /// That table's column with the values.
    pub column: &'static str,
    /// The unit of the values.
    pub unit: &'static str,
    /// Limits to draw, each with its label. Each is the upper end of a bin.
    pub marks: Vec<(u32, &'static str)>,
    /// The bins, from the lowest values up.
    pub bins: Vec<Bin>,
}

/// The number of values from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Bin {
    pub low: u32,
    pub high: u32,
    pub count: u64,
}

/// The rows of a table, counted by one column and then by the package of a class.
#[derive(Debug, Clone)]
pub struct Treemap {
    /// The heading.
    pub title: String,
    /// The table whose rows are counted.
    pub table: &'static str,
    /// The column that makes the outer tiles.
    pub outer: &'static str,
    /// The column of dotted class names, whose packages make the inner tiles.
    pub classes: &'static str,
}

impl Bin {
    /// Sums `(value, count)` pairs into bins that end at round numbers and at each of `marks`.
    pub fn all(counts: &[(u32, u64)], marks: &[u32]) -> Vec<Self> {
        let largest_value = counts.iter().map(|&(value, _)| value).max();
        let past_marks = marks.iter().map(|mark| mark.saturating_add(1)).max();
        let Some(last) = largest_value.max(past_marks) else {
            return Vec::new();
        };

        let mut bins = Vec::new();
        let mut low = 1;
        for high in upper_ends(marks) {
            if low > last {
                break;
            }
            let count = counts
                .iter()
                .filter(|(value, _)| (low..=high).contains(value))
                .map(|(_, count)| count)
                .sum();
            bins.push(Self { low, high, count });
            low = high.saturating_add(1);
        }
        bins
    }
}

/// The marks, and ten round numbers for each power of ten, in rising order.
fn upper_ends(marks: &[u32]) -> Vec<u32> {
    const TENTHS: [u64; 10] = [10, 13, 16, 20, 25, 32, 40, 50, 65, 80];
    let mut ends = marks.to_vec();
    for power in 0..9 {
        for tenths in TENTHS {
            let round = (tenths * 10u64.pow(power) / 10) as u32;
            // A round number next to a mark would leave a sliver of a bin.
            if marks.iter().all(|mark| round.abs_diff(*mark) > mark / 8) {
                ends.push(round);
            }
        }
    }
    ends.retain(|&end| end > 0);
    ends.sort_unstable();
    ends.dedup();
    ends
}

#[cfg(test)]
mod tests {
    use super::Bin;

    #[test]
    fn bins_hold_every_value_and_break_at_the_marks() {
        let counts: Vec<_> = (1..=65_535).map(|value| (value, 1)).collect();
        let bins = Bin::all(&counts, &[35, 325, 8000]);
        assert_eq!(bins.iter().map(|bin| bin.count).sum::<u64>(), 65_535);
        assert!(
            [36, 326, 8001]
                .iter()
                .all(|&low| bins.iter().any(|bin| bin.low == low))
        );
    }
}
