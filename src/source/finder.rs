//! Finds the file that a method was compiled from.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::evidence::Evidence;
use super::fit::fits;
use super::places;
use super::root::Root;
use super::text::Text;
use crate::scan::ClassOrigin;

/// How many files of one name are tried in one root.
const MOST_CANDIDATES: usize = 16;

/// Looks in the roots that it was given, then near the class. Each root is opened once.
#[derive(Default)]
pub(crate) struct Finder {
    given: Vec<PathBuf>,
    /// `None` for a place that holds nothing readable.
    opened: HashMap<PathBuf, Option<Root>>,
}

/// A file that fits a method.
pub(crate) struct Source {
    pub label: String,
    pub text: Text,
}

/// What a search came to.
pub(crate) enum Lookup {
    Found(Source),
    Misfit { label: String },
    Unreadable { label: String, error: io::Error },
    Missing,
}

impl Finder {
    /// Adds a folder or an archive to look in first.
    pub(crate) fn add_root(&mut self, path: &Path) -> io::Result<()> {
        self.opened.insert(path.to_owned(), Some(Root::open(path)?));
        self.given.push(path.to_owned());
        Ok(())
    }

    /// The first file that fits or, failing that, what is wrong with the first that was tried.
    pub(crate) fn find(&mut self, class: &ClassOrigin, evidence: &Evidence) -> Lookup {
        let mut outcome = Lookup::Missing;
        let Some(wanted) = Wanted::of(class) else {
            return outcome;
        };
        for place in self.given.iter().chain(&places::near(&class.root.jar)) {
            let root = self.opened.entry(place.clone());
            let Some(root) = root.or_insert_with(|| Root::open(place).ok()) else {
                continue;
            };
            match wanted.find_in(root, evidence) {
                found @ Lookup::Found(_) => return found,
                failure => outcome.note(failure),
            }
        }
        outcome
    }
}

impl Lookup {
    /// Keeps the first failure.
    fn note(&mut self, failure: Self) {
        if matches!(self, Self::Missing) {
            *self = failure;
        }
    }
}

/// The source file that a class names.
struct Wanted<'a> {
    name: &'a str,
    package: &'a str,
    /// The package's folders and the name.
    usual_path: String,
}

impl<'a> Wanted<'a> {
    fn of(class: &'a ClassOrigin) -> Option<Self> {
        let name = class.source_file.as_deref()?.rsplit(['/', '\\']).next();
        let name = name.filter(|name| !name.is_empty())?;
        let (package, usual_path) = match class.name.rsplit_once('.') {
            Some((package, _)) => (package, format!("{}/{name}", package.replace('.', "/"))),
            None => ("", name.to_owned()),
        };
        Some(Self {
            name,
            package,
            usual_path,
        })
    }

    fn find_in(&self, root: &Root, evidence: &Evidence) -> Lookup {
        let mut candidates = root.files_named(self.name, &self.usual_path);
        candidates.sort_by_key(|candidate| !self.is_usual(&candidate.label));
        let mut outcome = Lookup::Missing;
        for candidate in candidates.into_iter().take(MOST_CANDIDATES) {
            let bytes = candidate.read();
            let label = candidate.label;
            match bytes.map(|bytes| Text::new(bytes, self.name.ends_with(".java"))) {
                Ok(text) if !self.is_usual(&label) && text.package() != self.package => {}
                Ok(text) if fits(&text, evidence) => return Lookup::Found(Source { label, text }),
                Ok(_) => outcome.note(Lookup::Misfit { label }),
                Err(error) => outcome.note(Lookup::Unreadable { label, error }),
            }
        }
        outcome
    }

    /// Whether a file lies in the folders of the package. Any other has to declare the package.
    fn is_usual(&self, label: &str) -> bool {
        !self.package.is_empty() && Path::new(label).ends_with(&self.usual_path)
    }
}
