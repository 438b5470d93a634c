//! How many methods there are of each size.

use super::{Command, Context, Error, Inputs, counter};
use crate::class;
use crate::hotspot::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, MAX_INLINE_SIZE};
use crate::report::{Bin, Chart, Histogram, Report, Table};
use crate::scan::{Method, Operation};

/// Count methods by size
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// Also count static initializers
    #[arg(long)]
    pub include_clinit: bool,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let counts = context
            .scan(
                &self.inputs,
                &SizeCount {
                    include_clinit: self.include_clinit,
                },
            )?
            .counts();
        let total = counter::total(&counts);
        let rows = counts.iter().scan(0, |so_far, &(size, count)| {
            *so_far += count;
            Some((size, count, *so_far))
        });
        let table = Table::of("sizes", rows.collect::<Vec<_>>())
            .integer("size", |row| row.0)
            .integer("count", |row| row.1)
            .bars()
            .percent("percent", total, |row| row.1)
            .percent("cumulative_percent", total, |row| row.2);
        let mut report = Report::new("Methods by size", [table.build()]).count(total, "methods");
        report.charts.push(chart(&counts, "sizes"));
        Ok(report)
    }
}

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
        (0..)
            .zip(self.0.iter().copied())
            .filter(|&(_, count)| count > 0)
            .collect()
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
        from.counts()
            .into_iter()
            .for_each(|(size, count)| into.add(size, count));
    }
}

/// A histogram with HotSpot's limits marked, which filters `table` by its `size` column.
pub(super) fn chart(counts: &[(u32, u64)], table: &'static str) -> Chart {
    let marks = vec![
        (MAX_INLINE_SIZE, "cold inline"),
        (FREQ_INLINE_SIZE, "hot inline"),
        (HUGE_METHOD_LIMIT, "compile"),
    ];
    let bins = Bin::all(
        counts,
        &marks.iter().map(|&(size, _)| size).collect::<Vec<_>>(),
    );
    Chart::Histogram(Histogram {
        title: "All methods by size".into(),
        table,
        column: "size",
        unit: "bytes",
        marks,
        bins,
    })
}
