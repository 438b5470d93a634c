//! The pictures that several commands share.

use crate::hotspot::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, MAX_INLINE_SIZE};
use crate::report::{Bin, Chart, Histogram};
use crate::tally::sizes::SizeClass;

/// A histogram with HotSpot's limits marked, which filters `table` by its `size` column.
pub(super) fn size_histogram(sizes: &[SizeClass], table: &'static str) -> Chart {
    let marks = [
        (MAX_INLINE_SIZE, "cold inline"),
        (FREQ_INLINE_SIZE, "hot inline"),
        (HUGE_METHOD_LIMIT, "compile"),
    ];
    let limits = marks.map(|(size, _)| size);
    let counts: Vec<_> = sizes
        .iter()
        .map(|class| (class.size, class.methods))
        .collect();
    Chart::Histogram(Histogram {
        title: "All methods by size".into(),
        table,
        column: "size",
        unit: "bytes",
        marks: marks.into(),
        bins: Bin::all(&counts, &limits),
    })
}
