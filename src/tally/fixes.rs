//! Splits the methods that are over a limit, and keeps the new classes for writing.

use std::path::{Path, PathBuf};

use super::named::Named;
use crate::class::{Error, Member};
use crate::input::{Obstacle, Place};
use crate::jit::BranchProfile;
use crate::rewrite::change::{Deflater, NewClass};
use crate::rewrite::files::Changes;
use crate::rewrite::{Refusal, Split, Task, split_class};
use crate::scan::row::RowParts;
use crate::scan::{Class, Initializers, MethodRow, Operation, append};

pub(crate) struct Fix<'a> {
    pub limit: u32,
    pub initializers: Initializers,
    /// If there are any, no other method is split.
    pub named: &'a [Named<'a>],
    pub drops_signatures: bool,
    pub profile: &'a BranchProfile,
}

/// A method that was over the limit.
pub(crate) struct FixRow {
    pub method: MethodRow,
    pub location: Location,
    pub outcome: Result<Split, Refusal>,
}

/// Where a class is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    pub file: PathBuf,
    /// Of the entries that lead to it; none for a class file.
    offsets: Vec<u64>,
}

impl Location {
    fn new(place: Place<'_>) -> Self {
        let (file, offsets): (&Path, _) = match place {
            Place::File(file) => (&file.path, Vec::new()),
            Place::Entry(jar, _, offset) => (&jar.file, [&jar.nesting[..], &[offset]].concat()),
        };
        Self {
            file: file.to_owned(),
            offsets,
        }
    }
}

#[derive(Default)]
pub(crate) struct Fixes {
    pub rows: Vec<FixRow>,
    classes: Vec<(Location, NewClass)>,
    deflater: Deflater,
}

impl Fixes {
    /// Takes out the new classes, sorted into their files.
    pub(crate) fn take_changes(&mut self) -> Changes {
        let mut changes = Changes::new();
        for (location, class) in self.classes.drain(..) {
            let change = changes.entry(location.file).or_default();
            change.insert(&location.offsets, class);
        }
        changes
    }
}

/// A method to split, if nothing forbids it.
struct Candidate {
    /// Among the methods of its class.
    position: usize,
    row: MethodRow,
}

impl Fix<'_> {
    fn candidates(&self, class: &Class<'_>) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (position, member) in class.file.methods().enumerate() {
            let Some(code) = member.code() else { continue };
            if code.size() <= self.limit || !self.is_chosen(class, &member) {
                continue;
            }
            let row = MethodRow::from_parts(RowParts {
                class: class.origin().clone(),
                name: member.name(),
                descriptor: member.descriptor(),
                size: code.size(),
                line: code.first_line(),
                is_forced_inline: false,
            });
            candidates.push(Candidate { position, row });
        }
        candidates
    }

    fn is_chosen(&self, class: &Class<'_>, member: &Member<'_>) -> bool {
        if self.named.is_empty() {
            return self.initializers.admit(member.name());
        }
        let class = &class.origin().name;
        self.named.iter().any(|named| named.means(class, member))
    }

    /// Why the methods of a class must stay as they are, whatever their code.
    fn refusal(&self, class: &Class<'_>) -> Option<Refusal> {
        match class.root.jar.obstacle {
            Some(Obstacle::Image) => Some(Refusal::Image),
            Some(Obstacle::Damaged) => Some(Refusal::DamagedArchive),
            Some(Obstacle::Signed) if !self.drops_signatures => Some(Refusal::Signed),
            Some(Obstacle::Signed) | None => None,
        }
    }

    fn task(&self, candidate: &Candidate) -> Task<'_> {
        Task {
            position: candidate.position,
            branch_counts: self
                .profile
                .counts(candidate.row.identity(), candidate.row.size()),
        }
    }
}

impl Operation for Fix<'_> {
    type Tally = Fixes;

    fn visit_class(&self, fixes: &mut Fixes, class: &Class<'_>) -> Result<(), Error> {
        let row = |candidate: Candidate, outcome| FixRow {
            method: candidate.row,
            location: Location::new(class.place),
            outcome,
        };
        let candidates = self.candidates(class);
        if candidates.is_empty() {
            return Ok(());
        }
        if let Some(refusal) = self.refusal(class) {
            let kept = candidates
                .into_iter()
                .map(|candidate| row(candidate, Err(refusal)));
            fixes.rows.extend(kept);
            return Ok(());
        }

        let tasks: Vec<_> = candidates
            .iter()
            .map(|candidate| self.task(candidate))
            .collect();
        let mut split = split_class(class.file, &tasks, self.limit);
        if let Some(bytes) = &split.bytes {
            match NewClass::new(class.file.bytes(), bytes, &mut fixes.deflater) {
                Ok(new) => fixes.classes.push((Location::new(class.place), new)),
                Err(_) => split.outcomes.fill(Err(Refusal::NotWritten)),
            }
        }
        let mut malformed = Ok(());
        for (candidate, outcome) in candidates.into_iter().zip(split.outcomes) {
            if let Err(Refusal::Malformed(error)) = outcome {
                malformed = Err(error);
            }
            fixes.rows.push(row(candidate, outcome));
        }
        malformed
    }

    fn merge(&self, into: &mut Fixes, from: Fixes) {
        append(&mut into.rows, from.rows);
        append(&mut into.classes, from.classes);
    }
}
