//! What the digest shows of the sources.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::snippet;
use crate::advice::{Place, Suggestion};
use crate::ops::context::Context;
use crate::ops::error::Error;
use crate::report::DigestLine;
use crate::source::{self, Finder, Lookup};
use crate::tally::explain::explained::Explained;

/// A query can match thousands of methods, and nobody reads that much source.
const MOST_METHODS: usize = 20;

/// Looks up the sources of the first methods that have moves.
#[derive(Default)]
pub(super) struct Sources {
    finder: Finder,
    lookups_left: usize,
    has_found_any: bool,
    has_skipped_any: bool,
}

impl Sources {
    pub(super) fn new(context: &Context, roots: &[PathBuf]) -> Result<Self, Error> {
        let mut sources = Self::default();
        for root in roots {
            context.guard(root)?;
            let added = sources.finder.add_root(root);
            added.map_err(|error| Error::at(root, error))?;
        }
        if context.request.shows_digest() {
            sources.lookups_left = MOST_METHODS;
        }
        Ok(sources)
    }

    pub(super) fn look_up(&mut self, explained: &Explained) -> Lookup {
        let Some(evidence) = &explained.evidence else {
            return Lookup::Missing;
        };
        if self.lookups_left == 0 {
            self.has_skipped_any = true;
            return Lookup::Missing;
        }
        self.lookups_left -= 1;
        let lookup = self.finder.find(&explained.method.class, evidence);
        self.has_found_any |= matches!(lookup, Lookup::Found(_));
        lookup
    }

    /// Says so, if the reader would wonder why later methods have no source.
    pub(super) fn closing_remark(&self) -> Option<String> {
        (self.has_found_any && self.has_skipped_any).then(|| {
            format!("Sources are shown only for the first {MOST_METHODS} methods with moves.")
        })
    }
}

/// The source of a suggestion, if it is a move and its source was found.
pub(super) fn of_move(
    explained: &Explained,
    suggestion: &Suggestion,
    lookup: &Lookup,
) -> Vec<DigestLine> {
    let (Lookup::Found(source), Some(evidence), Some(Place::Lines(lines)), true) = (
        lookup,
        &explained.evidence,
        &suggestion.place,
        suggestion.is_move(),
    ) else {
        return Vec::new();
    };
    let lines = usize::from(*lines.start())..=usize::from(*lines.end());
    let marked = source::whole_statements(&source.text, evidence, lines);
    let mut bytes = BTreeMap::new();
    for total in explained.lines() {
        bytes.extend(total.line.map(|line| (line.into(), total.bytes)));
    }
    snippet::lines(source, marked, &bytes, suggestion.signature.as_deref())
}

/// Why a file that was found is not shown.
pub(super) fn refusal(lookup: &Lookup) -> Option<String> {
    match lookup {
        Lookup::Misfit { label } => Some(format!(
            "  source not shown: {label} does not fit this method's line table"
        )),
        Lookup::Unreadable { label, error } => {
            Some(format!("  source not shown: {label}: {error}"))
        }
        Lookup::Found(_) | Lookup::Missing => None,
    }
}
