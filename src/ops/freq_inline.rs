//! The main scan: methods that are too big for HotSpot to inline.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rayon::slice::ParallelSliceMut;

use super::jars::{self, JarTotals};
use super::sizes::{self, SizeCount};
use super::{Command, Context, Error, Inputs, Keep, MethodRow, Plain, why};
use crate::class::{self, Member};
use crate::hotspot::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, Verdict};
use crate::report::{Chart, Report, Table, TableBuilder, Treemap};
use crate::scan::{Method, Operation};

/// The options of the main scan.
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// List methods of N bytes or more
    #[arg(long, value_name = "N", default_value_t = FREQ_INLINE_SIZE)]
    pub freq_inline: u32,

    /// Leave out methods larger than N bytes
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub max_size: Option<u32>,

    /// Also list static initializers, which are never inlined
    #[arg(long, hide_short_help = true)]
    pub include_clinit: bool,

    /// Add each method's bytes by kind, and its best size
    #[arg(long)]
    pub why: bool,

    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        if self.why {
            self.report(context, why::Why(self.freq_inline), why::columns)
        } else {
            self.report(context, Plain, |table| table)
        }
    }
}

impl Options {
    fn report<K: Keep<Row: 'static>>(
        &self,
        context: &mut Context,
        keep: K,
        more_columns: fn(TableBuilder<K::Row>) -> TableBuilder<K::Row>,
    ) -> Result<Report, Error> {
        let (limit, max_size) = (self.freq_inline, self.max_size.unwrap_or(u32::MAX));
        if max_size < limit {
            return Err(Error::new(format_args!(
                "--max-size {max_size} is below --freq-inline {limit}, so no method can match"
            )));
        }
        let selection = Selection {
            sizes: limit..=max_size,
            include_clinit: self.include_clinit,
        };
        let big = FreqInline {
            selection: selection.clone(),
            top: context.rows_wanted("methods"),
            keep,
        };
        let size_count = SizeCount {
            include_clinit: self.include_clinit,
        };
        let (methods, (totals, sizes)) =
            context.scan(&self.inputs, &(big, (JarTotals(selection), size_count)))?;
        let (totals, sizes) = (totals.by_jar(), sizes.counts());

        let sum = |field: fn(&jars::Totals) -> u64| totals.iter().map(field).sum();
        let huge = sizes
            .iter()
            .filter(|(size, _)| *size > HUGE_METHOD_LIMIT)
            .map(|(_, count)| count)
            .sum();
        let range = self
            .max_size
            .map_or(format!("{limit} bytes or more"), |max| {
                format!("{limit} to {max} bytes")
            });
        let has_forced = methods
            .iter()
            .any(|row| row.as_ref().verdict(limit) == Verdict::Forced);
        let mut report = Report::new(
            "Methods too big to inline",
            [more_columns(table(methods, limit)).build()],
        )
        .count(sum(|jar| jar.listed), format!("methods of {range}"))
        .count(huge, "never compiled")
        .count(sum(|jar| jar.methods), "methods scanned")
        .count(sum(|jar| jar.classes), "classes")
        .count(totals.len() as u64, "jars");
        report.terms = Verdict::meanings(limit);
        if has_forced {
            report.terms.insert(0, Verdict::forced_meaning());
        }
        report.advice = ADVICE;
        report.charts = vec![
            sizes::chart(&sizes, "methods"),
            Chart::Treemap(Treemap {
                title: "Listed methods by jar and package".into(),
                table: "methods",
                outer: "jar",
                classes: "class",
            }),
        ];
        report.tables.push(jars::table(totals));
        report.tables.push(
            Table::of("sizes", sizes)
                .integer("size", |row| row.0)
                .integer("methods", |row| row.1)
                .build(),
        );
        Ok(report)
    }
}

const ADVICE: &str = "Size matters only where a method is hot, and most big methods never are, so profile first. \
    For each hot one, `jarscan explain Class.method app.jar` says which asserts, error messages or logging to move \
    into methods of their own. `jarscan check` then keeps it small.";

/// Which methods to list.
#[derive(Debug, Clone)]
pub struct Selection {
    /// The sizes to list, in bytes.
    pub sizes: RangeInclusive<u32>,
    /// Whether `<clinit>` counts.
    pub include_clinit: bool,
}

impl Selection {
    /// Whether this method counts at all, whatever its size.
    #[inline]
    pub(super) fn counts(&self, member: &Member<'_>) -> bool {
        self.include_clinit || !member.is_static_initializer()
    }

    #[inline]
    pub(super) fn lists(&self, method: &Method<'_>) -> bool {
        self.sizes.contains(&method.code.size()) && self.counts(&method.member)
    }
}

/// Gathers a row for each selected method, in no order.
#[derive(Debug, Clone)]
pub struct FreqInline<K = Plain> {
    /// Which methods to gather.
    pub selection: Selection,
    /// If only this many of the largest are needed, others may be dropped to save memory.
    pub top: Option<usize>,
    /// What to keep of each.
    pub keep: K,
}

impl FreqInline {
    /// Gathers every method of `limit` bytes or more, except static initializers. It decodes no instruction.
    pub fn new(limit: u32) -> Self {
        Self {
            selection: Selection {
                sizes: limit..=u32::MAX,
                include_clinit: false,
            },
            top: None,
            keep: Plain,
        }
    }
}

impl<K: Keep> Operation for FreqInline<K> {
    type Tally = Vec<K::Row>;

    #[inline]
    fn visit_method(
        &self,
        rows: &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        if self.selection.lists(method) && self.top != Some(0) {
            let row = self.keep.keep(method);
            let fault = self.keep.fault(&row);
            rows.push(row);
            fault?;
            if let Some(top) = self.top.filter(|&top| rows.len() / 2 > top.max(1024)) {
                rows.select_nth_unstable_by(top, |a, b| rank(a.as_ref()).cmp(&rank(b.as_ref())));
                // The one row too many shows that there were more.
                rows.truncate(top + 1);
            }
        }
        Ok(())
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        crate::scan::append(into, from);
    }
}

/// Largest first, with a total order on ties.
pub(super) fn rank(row: &MethodRow) -> (Reverse<u32>, &MethodRow) {
    (Reverse(row.size()), row)
}

/// The `methods` table, largest first.
pub fn table<R: AsRef<MethodRow> + Send + Sync + 'static>(
    mut rows: Vec<R>,
    limit: u32,
) -> TableBuilder<R> {
    rows.par_sort_unstable_by(|a, b| rank(a.as_ref()).cmp(&rank(b.as_ref())));
    columns(Table::of("methods", rows), limit, R::as_ref).method_details(R::as_ref)
}

/// `class`, `method`, `size`, `over_by` and `verdict`.
pub(super) fn columns<R: Send + Sync + 'static>(
    table: TableBuilder<R>,
    limit: u32,
    method: fn(&R) -> &MethodRow,
) -> TableBuilder<R> {
    table
        .method_name(method)
        .integer("size", move |row| method(row).size())
        .integer("over_by", move |row| {
            method(row).size().saturating_sub(limit)
        })
        .detail(3)
        .text("verdict", move |row| {
            method(row).verdict(limit).label().into()
        })
}
