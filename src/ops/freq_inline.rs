//! The main scan: methods that are too big for HotSpot to inline.

use rayon::slice::ParallelSliceMut;

use super::charts::size_histogram;
use super::command::Command;
use super::context::Context;
use super::error::Error;
use super::inputs::Inputs;
use crate::advice::Purpose;
use crate::hotspot::{FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, Verdict};
use crate::report::{Chart, Priority, Report, Role, Table, TableBuilder, Treemap};
use crate::scan::{Initializers, MakeRow, MethodRow, Plain};
use crate::tally::big_methods::largest_first;
use crate::tally::jar_totals::{JarCount, JarTotals};
use crate::tally::sizes::{SizeClass, SizeCount};
use crate::tally::why::{AnalysedRow, Why};

pub use crate::tally::big_methods::FreqInline;
pub use crate::tally::selection::Selection;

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
    fn empty_report(&self) -> Report {
        if self.why {
            self.report(Gathered::<AnalysedRow>::nothing())
        } else {
            self.report(Gathered::<MethodRow>::nothing())
        }
    }

    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let report = if self.why {
            let why = Why {
                limit: self.freq_inline,
            };
            self.report(self.gather(context, why)?)
        } else {
            self.report(self.gather(context, Plain)?)
        };
        Ok(report)
    }
}

const ADVICE: &str = "Size matters only where a method is hot, and most big methods never are, so profile first. \
    For each hot one, `jarscan explain Class.method app.jar` says which asserts, error messages or logging to move \
    into methods of their own. `jarscan check` then keeps it small.";

/// What one pass over the inputs finds.
struct Gathered<R> {
    methods: Vec<R>,
    jars: Vec<JarTotals>,
    sizes: Vec<SizeClass>,
}

impl<R> Gathered<R> {
    fn nothing() -> Self {
        Self {
            methods: Vec::new(),
            jars: Vec::new(),
            sizes: Vec::new(),
        }
    }
}

impl Options {
    fn selection(&self) -> Result<Selection, Error> {
        let limit = self.freq_inline;
        let max_size = self.max_size.unwrap_or(u32::MAX);
        if max_size < limit {
            return Err(Error::new(format_args!(
                "--max-size {max_size} is below --freq-inline {limit}, so no method can match"
            )));
        }
        Ok(Selection {
            sizes: limit..=max_size,
            initializers: Initializers::included_if(self.include_clinit),
        })
    }

    fn gather<K: MakeRow>(
        &self,
        context: &mut Context,
        make_row: K,
    ) -> Result<Gathered<K::Row>, Error> {
        let selection = self.selection()?;
        let big_methods = FreqInline {
            selection: selection.clone(),
            top: context.request.rows_wanted("methods"),
            make_row,
        };
        let size_count = SizeCount {
            initializers: selection.initializers,
        };
        let all_three = (big_methods, (JarCount { selection }, size_count));
        let (methods, (jars, sizes)) = context.scan(&self.inputs, &all_three)?;
        Ok(Gathered {
            methods,
            jars: jars.ranked(),
            sizes: sizes.classes(),
        })
    }

    fn report<R: Row>(&self, gathered: Gathered<R>) -> Report {
        let Gathered {
            methods,
            jars,
            sizes,
        } = gathered;
        let limit = self.freq_inline;
        let mut report = self.headline(&jars, &sizes);
        report.terms = Verdict::meanings(limit);
        if methods
            .iter()
            .any(|row| row.as_ref().verdict(limit) == Verdict::Forced)
        {
            report.terms.insert(0, Verdict::forced_meaning());
        }
        report.advice = ADVICE;
        report.charts = vec![
            size_histogram(&sizes, "methods"),
            Chart::Treemap(Treemap {
                title: "Listed methods by jar and package".into(),
                table: "methods",
                outer: "jar",
                classes: "class",
            }),
        ];
        report.tables = vec![
            methods_table(methods, limit),
            jars_table(jars),
            sizes_table(sizes),
        ];
        report
    }

    /// A report with its title and its counts alone.
    fn headline(&self, jars: &[JarTotals], sizes: &[SizeClass]) -> Report {
        let limit = self.freq_inline;
        let listed = match self.max_size {
            Some(max) => format!("methods of {limit} to {max} bytes"),
            None => format!("methods of {limit} bytes or more"),
        };
        let huge = sizes.iter().filter(|class| class.size > HUGE_METHOD_LIMIT);
        Report::new("Methods too big to inline", [])
            .count(jars.iter().map(|jar| jar.listed).sum(), listed)
            .count(huge.map(|class| class.methods).sum(), "never compiled")
            .count(jars.iter().map(|jar| jar.methods).sum(), "methods scanned")
            .count(jars.iter().map(|jar| jar.classes).sum(), "classes")
            .count(jars.len() as u64, "jars")
    }
}

/// A row of the `methods` table.
trait Row: AsRef<MethodRow> + Send + Sync + Sized + 'static {
    /// Adds the columns that only this kind of row has.
    fn own_columns(table: TableBuilder<Self>) -> TableBuilder<Self> {
        table
    }
}

impl Row for MethodRow {}

impl Row for AnalysedRow {
    fn own_columns(mut table: TableBuilder<Self>) -> TableBuilder<Self> {
        for purpose in Purpose::ALL {
            table = table
                .integer(column_name(purpose), move |row| {
                    row.breakdown.map(|breakdown| breakdown.of(purpose))
                })
                .priority(Priority::VeryHigh);
        }
        table.integer("size_after", |row| row.size_after)
    }
}

fn column_name(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Assert => "assert",
        Purpose::ThrowPath => "throw_path",
        Purpose::Handler => "handler",
        Purpose::Logging => "logging",
        Purpose::SwitchTable => "switch_table",
        Purpose::Inlined => "inlined",
        Purpose::Other => "other",
    }
}

fn methods_table<R: Row>(mut methods: Vec<R>, limit: u32) -> Table {
    methods.par_sort_unstable_by(|a, b| largest_first(a.as_ref(), b.as_ref()));
    let table = Table::of("methods", methods)
        .method_name(R::as_ref)
        .size_and_verdict(limit, R::as_ref)
        .method_details(R::as_ref);
    R::own_columns(table).build()
}

fn jars_table(jars: Vec<JarTotals>) -> Table {
    Table::of("jars", jars)
        .path("jar", |row| (&row.jar.label).into())
        .role(Role::Jar)
        .path("artifact", |row| row.jar.artifact.as_ref().into())
        .priority(Priority::Highest)
        .integer("classes", |row| row.classes)
        .integer("methods", |row| row.methods)
        .integer("listed", |row| row.listed)
        .integer("largest", |row| row.largest)
        .build()
}

fn sizes_table(sizes: Vec<SizeClass>) -> Table {
    Table::of("sizes", sizes)
        .integer("size", |row| row.size)
        .integer("methods", |row| row.methods)
        .build()
}
