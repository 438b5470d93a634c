//! How many methods there are of each size.

use crate::class;
use crate::hotspot::{HUGE_METHOD_LIMIT, MAX_INLINE_SIZE};
use crate::report::{Bin, Chart, Histogram};
use crate::scan::{Method, Operation};

/// Counts methods by size. It never decodes an instruction.
#[derive(Debug, Clone, Default)]
pub struct SizeCount {
    /// Whether `<clinit>` counts.
    pub include_clinit: bool,
}

/// The number of methods of each size.
#[derive(Debug, Default)]
pub struct Sizes(Vec<u64>);

impl Sizes {
    #[inline]
    fn add(&mut self, size: u32, count: u64) {
        let size = size as usize;
        if size >= self.0.len() {
            self.0.resize(size + 1, 0);
        }
        self.0[size] += count;
    }

    /// Each size that occurs with its number of methods, smallest first.
    pub fn counts(&self) -> Vec<(u32, u64)> {
        (0..).zip(self.0.iter().copied()).filter(|&(_, count)| count > 0).collect()
    }
}

impl Operation for SizeCount {
    type Tally = Sizes;

    #[inline]
    fn visit_method(&self, sizes: &mut Sizes, method: &Method<'_>) -> Result<(), class::Error> {
        if self.include_clinit || !method.member.is_static_initializer() {
            sizes.add(method.code.size(), 1);
        }
        Ok(())
    }

    fn merge(&self, into: &mut Sizes, from: Sizes) {
        from.counts().into_iter().for_each(|(size, count)| into.add(size, count));
    }
}

/// A histogram with HotSpot's limits marked, which filters `table` by its `size` column.
pub(super) fn chart(counts: &[(u32, u64)], limit: u32, table: &'static str) -> Chart {
    let mut marks = vec![(MAX_INLINE_SIZE, "cold inline"), (HUGE_METHOD_LIMIT, "compile")];
    // A limit as low as 1 is a way to list everything, and no line that HotSpot draws.
    let is_plausible = (MAX_INLINE_SIZE + 1..HUGE_METHOD_LIMIT).contains(&limit);
    marks.insert(1, (if is_plausible { limit } else { crate::hotspot::FREQ_INLINE_SIZE }, "hot inline"));
    let bins = Bin::all(counts, &marks.iter().map(|&(size, _)| size).collect::<Vec<_>>());
    Chart::Histogram(Histogram {
        title: "All methods by size".into(),
        table,
        column: "size",
        unit: "bytes",
        marks,
        bins,
    })
}
