//! Tells which entries of a baseline a scan speaks for.
//!
//! Each entry has a place: its jar or class folder, as a path from the baseline. A scan speaks for all
//! entries of a place that it read whole, and for those of each class that it read, unless they describe
//! another copy of that class. Of all other entries it knows nothing, so they are neither fixed nor gone.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::baseline::Entry;
use super::{repository, sources};
use crate::input::{Jar, library_name};
use crate::ops::Filters;
use crate::replace::real_path;

/// Names the places of one scan.
pub(super) struct Places {
    baseline_folder: PathBuf,
    repository: Option<PathBuf>,
    /// The real paths below which nothing is left out.
    whole_inputs: Vec<PathBuf>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// `None` outside the repository, where paths differ from machine to machine.
    pub name: Option<String>,
    pub is_whole: bool,
}

impl Places {
    pub fn new(baseline: &Path, inputs: &[PathBuf], filters: &Filters) -> Self {
        let mut baseline_folder = real_path(baseline).unwrap_or_default();
        baseline_folder.pop();
        let mut whole_inputs = Vec::new();
        if !is_filtered(filters) {
            whole_inputs.extend(inputs.iter().filter_map(|path| path.canonicalize().ok()));
            whole_inputs.sort_unstable();
        }
        Self {
            repository: repository::root(&baseline_folder).map(Path::to_owned),
            baseline_folder,
            whole_inputs,
        }
    }

    pub fn of(&self, jar: &Jar) -> Place {
        let Ok(file) = Path::new(".").join(&jar.file).canonicalize() else {
            return Place::default();
        };
        let is_whole = file
            .ancestors()
            .any(|path| self.whole_inputs.binary_search(&path.to_owned()).is_ok());
        if self
            .repository
            .as_ref()
            .is_some_and(|root| !file.starts_with(root))
        {
            return Place {
                name: None,
                is_whole,
            };
        }
        let shared = file
            .iter()
            .zip(&self.baseline_folder)
            .take_while(|(a, b)| a == b)
            .count();
        let mut parts = vec!["..".to_owned(); self.baseline_folder.iter().count() - shared];
        parts.extend(
            file.iter()
                .skip(shared)
                .map(|part| part.to_string_lossy().into_owned()),
        );
        match parts.last_mut() {
            Some(last) if file.is_file() => *last = without_version(last),
            Some(_) => {}
            None => parts.push(".".to_owned()),
        }
        let mut name = parts.join("/");
        if jar.is_nested {
            name = format!("{name}!/{}", without_version(jar.file_name()));
        }
        Place {
            name: Some(name),
            is_whole,
        }
    }
}

pub(super) fn is_filtered(filters: &Filters) -> bool {
    !(filters.packages.is_empty()
        && filters.exclude_packages.is_empty()
        && filters.exclude.is_empty())
}

/// `app-tests.jar` for `app-1.2-SNAPSHOT-tests.jar`, so that a release does not rewrite the baseline.
fn without_version(file_name: &str) -> String {
    let Some((stem, extension)) = file_name.rsplit_once('.') else {
        return file_name.to_owned();
    };
    let is_version =
        |word: &str| word.starts_with(|first: char| first.is_ascii_digit()) && word.contains('.');
    let mut words: Vec<_> = stem.split('-').filter(|word| *word != "SNAPSHOT").collect();
    // An earlier number is part of the name: `log4j-1.2-api-2.20.0.jar` lies beside `log4j-api-2.20.0.jar`.
    if let Some(last) = words.iter().rposition(|word| is_version(word)) {
        let first = words[..last]
            .iter()
            .rposition(|word| !is_version(word))
            .map_or(0, |at| at + 1);
        words.drain(first..=last);
    }
    format!("{}.{extension}", words.join("-"))
}

/// A class that was read, of a family that the baseline has.
pub(super) struct Sighting {
    pub class: String,
    pub release: Option<u16>,
    pub place: Place,
}

/// What a scan has read.
#[derive(Default)]
pub(super) struct Coverage {
    pub places: HashSet<Place>,
    pub families: HashMap<Vec<u8>, Vec<Sighting>>,
}

impl Coverage {
    pub fn merge(&mut self, other: Self) {
        self.places.extend(other.places);
        for (family, sightings) in other.families {
            self.families.entry(family).or_default().extend(sightings);
        }
    }

    pub fn has_read_whole(&self, place: Option<&str>) -> bool {
        self.places.contains(&Place {
            name: place.map(str::to_owned),
            is_whole: true,
        })
    }

    /// For each entry, whether the scan speaks for it.
    pub fn covers(&self, known: &[Entry]) -> Vec<bool> {
        let recorded: HashSet<_> = known
            .iter()
            .map(|entry| (entry.family(), entry.place.as_deref()))
            .collect();
        let whole_places = self.places.iter().filter(|place| place.is_whole);
        let whole_files: HashSet<_> = whole_places
            .filter_map(|place| place.name.as_deref())
            .map(outermost)
            .collect();
        let covers_entry = |entry: &Entry| {
            if entry
                .place
                .as_deref()
                .is_some_and(|place| whole_files.contains(outermost(place)))
            {
                return true;
            }
            let family = entry.family();
            self.families
                .get(&family)
                .into_iter()
                .flatten()
                .any(|seen| {
                    // In a whole place, a missing anonymous class has been renumbered or deleted.
                    let is_same_class = seen.release == entry.release
                        && (seen.class == entry.class || seen.place.is_whole);
                    let is_same_copy = match (entry.place.as_deref(), seen.place.name.as_deref()) {
                        (Some(old), Some(new)) if old != new => {
                            is_same_module(old, new)
                                && !recorded.contains(&(family.clone(), Some(new)))
                        }
                        _ => true,
                    };
                    is_same_class && is_same_copy
                })
        };
        known.iter().map(covers_entry).collect()
    }
}

/// The archive on disk for a nested jar, and any other place itself.
fn outermost(place: &str) -> &str {
    place.split_once("!/").map_or(place, |(outer, _)| outer)
}

/// Outside Maven's and Gradle's layouts, only the versions of a library in one folder count as a module.
fn is_same_module(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(Path::new);
    match (sources::module_of(a), sources::module_of(b)) {
        (None, None) => a.parent() == b.parent() && library_of(a) == library_of(b),
        (module_a, module_b) => module_a == module_b,
    }
}

fn library_of(place: &Path) -> &[u8] {
    library_name(place.file_name().unwrap_or_default().as_encoded_bytes())
}

/// Whether two modules compiled these entries' classes, each from its own source. A jar may bundle another's classes.
pub(super) fn are_compiled_apart(a: &Entry, b: &Entry) -> bool {
    fn compiling_module(entry: &Entry) -> Option<&Path> {
        let place = Path::new(entry.place.as_deref()?);
        if place.extension().is_some() {
            None
        } else {
            sources::module_of(place)
        }
    }
    matches!((compiling_module(a), compiling_module(b)), (Some(a), Some(b)) if a != b)
}
