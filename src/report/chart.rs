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
        const STEPS: [u64; 10] = [10, 13, 16, 20, 25, 32, 40, 50, 65, 80];
        let round =
            (0..9).flat_map(|power| STEPS.map(|step| (step * 10u64.pow(power) / 10) as u32));
        // A round number next to a mark would leave a sliver of a bin.
        let round = round.filter(|edge| marks.iter().all(|mark| edge.abs_diff(*mark) > mark / 8));
        let mut edges: Vec<u32> = round
            .chain(marks.iter().copied())
            .filter(|&edge| edge > 0)
            .collect();
        edges.sort_unstable();
        edges.dedup();

        let last = counts
            .iter()
            .map(|&(value, _)| value)
            .chain(marks.iter().map(|mark| mark.saturating_add(1)))
            .max();
        let lows = [1]
            .into_iter()
            .chain(edges.iter().map(|edge| edge.saturating_add(1)));
        let bins = lows
            .zip(&edges)
            .take_while(|&(low, _)| Some(low) <= last)
            .map(|(low, &high)| {
                let inside = counts
                    .iter()
                    .filter(|(value, _)| (low..=high).contains(value));
                Self {
                    low,
                    high,
                    count: inside.map(|(_, count)| count).sum(),
                }
            });
        bins.collect()
    }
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
