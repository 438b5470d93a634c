//! What an upgrade changed.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Command, Context, Error, Filters, MethodRow};
use crate::class::{self, Utf8};
use crate::hotspot::{FREQ_INLINE_SIZE, Verdict};
use crate::pairing::{Candidate, Fingerprints, Identity, find_moves, pair, pair_moved, unnumbered};
use crate::report::{Report, Table};
use crate::scan::{Class, ClassOrigin, Method, Operation};

/// Show which methods crossed a limit between two builds
#[derive(Debug, Clone, clap::Args)]
#[command(after_long_help = "Examples:\n  jarscan diff old.jar new.jar")]
pub struct Options {
    /// The older jar or folder
    pub old: PathBuf,

    /// The newer jar or folder
    pub new: PathBuf,

    /// The largest size that is within the limit
    #[arg(long, value_name = "N", default_value_t = FREQ_INLINE_SIZE)]
    pub freq_inline: u32,

    /// Show every change of size, also within the limit
    #[arg(long)]
    pub all: bool,

    /// Also compare static initializers
    #[arg(long)]
    pub include_clinit: bool,

    /// What to leave out.
    #[command(flatten)]
    pub filters: Filters,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let mut classes = Vec::new();
        for (is_new, path) in [(false, &self.old), (true, &self.new)] {
            let inventory = Inventory {
                is_new,
                options: self,
            };
            let found = context
                .scan_paths(std::slice::from_ref(path), &self.filters, &inventory)?
                .classes;
            if found.is_empty() {
                return Err(Error::at(path, "there is no class here to compare"));
            }
            crate::scan::append(&mut classes, found);
        }
        classes.par_sort_unstable_by(|a, b| a.family.cmp(&b.family));
        let mut rows: Vec<Row> = classes
            .par_chunk_by(|a, b| a.family == b.family)
            .filter(|family| !is_on_one_side(family))
            .flat_map_iter(|family| self.compare(family, &[]))
            .collect();
        crate::scan::append(&mut rows, self.compare_unmatched(&classes));
        // Freeing the records takes as long as comparing them, so it happens beside the rest.
        rayon::spawn(|| drop(classes));
        let limit = self.freq_inline;
        rows.par_sort_unstable_by(|a, b| a.rank(limit).cmp(&b.rank(limit)));

        let counts = Change::ALL.map(|change| {
            (
                rows.iter().filter(|row| row.change == change).count() as u64,
                change.label().to_owned(),
            )
        });
        let table = Table::of("changes", rows)
            .text("change", |row| row.change.label().into())
            .method_name(|row| &row.method)
            .integer("old_size", |row| row.old_size)
            .integer("new_size", |row| row.new_size)
            .integer("delta", Row::delta)
            .text("verdict", move |row| {
                row.new_size
                    .map(|_| row.method.verdict(limit).label())
                    .into()
            })
            .detail(3)
            .method_details(|row| &row.method)
            .text("old_method", |row| row.old_method.as_ref().into())
            .detail(7);
        Ok(Report {
            headline: counts.into(),
            ..Report::new("Changes in method size", [table.build()])
        })
    }
}

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Crossed,
    Added,
    Grew,
    Shrank,
    Fixed,
    Removed,
}

impl Change {
    const ALL: [Self; 6] = [
        Self::Crossed,
        Self::Added,
        Self::Grew,
        Self::Shrank,
        Self::Fixed,
        Self::Removed,
    ];

    fn of([old, new]: [Option<u32>; 2], burdens: [Option<u32>; 2], limit: u32) -> Self {
        let standing = |size| Verdict::of(size, limit).max(Verdict::AtLimit);
        match burdens.into() {
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            (Some(old), Some(new)) if standing(new) > standing(old) => Self::Crossed,
            (Some(old), Some(new)) if standing(new) < standing(old) => Self::Fixed,
            _ if new > old => Self::Grew,
            _ => Self::Shrank,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Crossed => "crossed",
            Self::Added => "added",
            Self::Grew => "grew",
            Self::Shrank => "shrank",
            Self::Fixed => "fixed",
            Self::Removed => "removed",
        }
    }
}

struct Row {
    change: Change,
    /// The new method, or the old one if it was removed.
    method: MethodRow,
    old_size: Option<u32>,
    new_size: Option<u32>,
    /// The old class, name and descriptor, if they were different.
    old_method: Option<String>,
}

impl Row {
    fn delta(&self) -> i64 {
        i64::from(self.new_size.unwrap_or(0)) - i64::from(self.old_size.unwrap_or(0))
    }

    fn rank(&self, limit: u32) -> impl Ord {
        let worst =
            Verdict::of(self.old_size.max(self.new_size).unwrap_or(0), limit).max(Verdict::AtLimit);
        (
            worst == Verdict::AtLimit,
            self.change,
            Reverse((worst, self.delta().abs())),
            &self.method,
            self.old_size,
            &self.old_method,
        )
    }
}

fn is_on_one_side(family: &[ClassRecord]) -> bool {
    family.iter().all(|class| class.is_new == family[0].is_new)
}

fn candidate<'a>(family: &&'a [ClassRecord]) -> Candidate<'a> {
    Candidate::new(
        family
            .iter()
            .flat_map(ClassRecord::methods)
            .map(|(identity, _)| identity),
    )
}

impl Options {
    fn matters(&self, size: u32) -> bool {
        self.all || Verdict::of(size, self.freq_inline) > Verdict::AtLimit
    }

    /// Compares the classes whose names only one side has. `classes` are sorted by family.
    fn compare_unmatched(&self, classes: &[ClassRecord]) -> Vec<Row> {
        let (appeared, missing): (Vec<_>, Vec<_>) = classes
            .par_chunk_by(|a, b| a.family == b.family)
            .filter(|family| {
                is_on_one_side(family) && family.iter().any(|class| self.matters(class.largest))
            })
            .partition(|family| family[0].is_new);
        let old_candidates: Vec<_> = missing.par_iter().map(candidate).collect();
        let new_candidates: Vec<_> = appeared.par_iter().map(candidate).collect();
        let mut unclaimed = appeared;
        let mut comparisons = Vec::new();
        for (family, partner) in missing
            .into_iter()
            .zip(find_moves(&old_candidates, &new_candidates))
        {
            let moved_to = partner.map(|at| std::mem::take(&mut unclaimed[at]));
            comparisons.push((family, moved_to.unwrap_or_default()));
        }
        comparisons.extend(unclaimed.into_iter().map(|family| (family, &[][..])));
        comparisons
            .into_par_iter()
            .flat_map_iter(|(family, moved_to)| self.compare(family, moved_to))
            .collect()
    }

    /// `moved_to` is the family under its new name, and empty unless it has one.
    fn compare(&self, family: &[ClassRecord], moved_to: &[ClassRecord]) -> Vec<Row> {
        let is_unchanged = matches!(family, [a, b] if a.is_new != b.is_new && a.methods == b.methods && a.texts == b.texts);
        if !family.iter().any(|class| self.matters(class.largest)) || is_unchanged {
            return Vec::new();
        }
        let [old, new] = [false, true].map(|is_new| {
            let classes = family
                .iter()
                .chain(moved_to)
                .filter(|class| class.is_new == is_new);
            classes
                .flat_map(ClassRecord::methods)
                .unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let pair_methods = if moved_to.is_empty() {
            pair
        } else {
            pair_moved
        };
        let rows = pair_methods(&old.0, &new.0)
            .into_iter()
            .filter_map(|(before, after)| {
                let (before, after) = (
                    before.map(|at| (&old.0[at], old.1[at])),
                    after.map(|at| (&new.0[at], new.1[at])),
                );
                let (old_size, new_size) = (
                    before.map(|method| method.0.size),
                    after.map(|method| method.0.size),
                );
                let [old_burden, new_burden] =
                    [before, after].map(|side| side.map(|(_, (_, record))| record.burden()));
                let (shown, (class, record)) = after.or(before).filter(|_| {
                    old_size != new_size && self.matters(old_burden.max(new_burden).unwrap_or(0))
                })?;
                let renamed = before.map(|method| method.0).filter(|old| {
                    (old.class, old.name, old.descriptor)
                        != (shown.class, shown.name, shown.descriptor)
                });
                Some(Row {
                    change: Change::of(
                        [old_size, new_size],
                        [old_burden, new_burden],
                        self.freq_inline,
                    ),
                    method: MethodRow::from_parts(
                        Arc::clone(class),
                        &Utf8(shown.name).decode(),
                        &Utf8(shown.descriptor).decode(),
                        shown.size,
                        record.line,
                        record.is_forced_inline,
                    ),
                    old_size,
                    new_size,
                    old_method: renamed.map(|old| {
                        [
                            old.class,
                            ".",
                            &Utf8(old.name).decode(),
                            &Utf8(old.descriptor).decode(),
                        ]
                        .concat()
                    }),
                })
            });
        rows.collect()
    }
}

/// Keeps every method, since a small one may be the partner of a big one.
struct Inventory<'a> {
    is_new: bool,
    options: &'a Options,
}

/// A class's methods in few allocations: the two sides of a large upgrade have millions.
struct ClassRecord {
    /// The name without numbers. Methods pair within one family, unless it has moved.
    family: Box<[u8]>,
    is_new: bool,
    origin: Arc<ClassOrigin>,
    largest: u32,
    methods: Box<[MethodRecord]>,
    /// Each method's name and descriptor, one after another.
    texts: Box<[u8]>,
    /// One for each method that has a shape. Most classes have none.
    shapes: Box<[u32]>,
}

#[derive(Clone, Copy, PartialEq)]
struct MethodRecord {
    name_length: u16,
    descriptor_length: u16,
    size: u16,
    line: Option<u16>,
    /// Zero unless `has_fingerprint`. An `Option` would make each record larger.
    fingerprint: u32,
    has_fingerprint: bool,
    has_shape: bool,
    is_forced_inline: bool,
}

impl MethodRecord {
    /// The size as it counts against the limit: nothing, for a method that is inlined whatever its size.
    fn burden(&self) -> u32 {
        if self.is_forced_inline {
            0
        } else {
            self.size.into()
        }
    }
}

impl ClassRecord {
    fn methods(&self) -> impl Iterator<Item = (Identity<'_>, (&Arc<ClassOrigin>, &MethodRecord))> {
        let (mut texts, home) = (&*self.texts, &self.origin.home);
        let shared = Identity {
            class: &self.origin.name,
            release: home.release(),
            jar: home.jar.file_name(),
            ..Identity::default()
        };
        let mut shapes = self.shapes.iter().copied();
        self.methods.iter().map(move |method| {
            let shape = if method.has_shape {
                shapes.next()
            } else {
                None
            };
            let fingerprint = method.has_fingerprint.then_some(method.fingerprint);
            let mut next = |length: u16| texts.split_off(..length.into()).unwrap_or_default();
            let (name, descriptor) = (next(method.name_length), next(method.descriptor_length));
            (
                Identity {
                    name,
                    descriptor,
                    size: method.size.into(),
                    fingerprint,
                    shape,
                    ..shared
                },
                (&self.origin, method),
            )
        })
    }
}

#[derive(Default)]
struct Records {
    classes: Vec<ClassRecord>,
    methods: Vec<MethodRecord>,
    texts: Vec<u8>,
    shapes: Vec<u32>,
    fingerprints: Fingerprints,
}

impl Operation for Inventory<'_> {
    type Tally = Records;

    fn visit_class(&self, records: &mut Records, class: &Class<'_>) -> Result<(), class::Error> {
        records.fingerprints.start(class);
        Ok(())
    }

    fn visit_method(&self, records: &mut Records, method: &Method<'_>) -> Result<(), class::Error> {
        if self.options.include_clinit || !method.member.is_static_initializer() {
            let (name, descriptor) = (method.member.name().0, method.member.descriptor().0);
            let fingerprint = records.fingerprints.of(method)?;
            let has_shape = self.options.matters(method.code.size());
            if has_shape {
                records.shapes.push(records.fingerprints.shape(method)?);
            }
            records.methods.push(MethodRecord {
                name_length: name.len() as u16,
                descriptor_length: descriptor.len() as u16,
                size: method.code.size() as u16,
                line: method.code.first_line(),
                fingerprint: fingerprint.unwrap_or(0),
                has_fingerprint: fingerprint.is_some(),
                has_shape,
                is_forced_inline: method.is_forced_inline(),
            });
            records.texts.extend_from_slice(name);
            records.texts.extend_from_slice(descriptor);
        }
        Ok(())
    }

    fn leave_class(
        &self,
        Records {
            classes,
            methods,
            texts,
            shapes,
            ..
        }: &mut Records,
        class: &Class<'_>,
    ) -> Result<(), class::Error> {
        classes.push(ClassRecord {
            family: unnumbered(class.file.name().0).into(),
            is_new: self.is_new,
            origin: Arc::clone(class.origin()),
            largest: methods
                .iter()
                .map(|method| method.size.into())
                .max()
                .unwrap_or(0),
            methods: methods[..].into(),
            texts: texts[..].into(),
            shapes: shapes[..].into(),
        });
        methods.clear();
        texts.clear();
        shapes.clear();
        Ok(())
    }

    fn merge(&self, into: &mut Records, from: Records) {
        crate::scan::append(&mut into.classes, from.classes);
    }
}
