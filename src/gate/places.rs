//! Names the jars and class folders that entries come from.
//!
//! A place is a path from the baseline, with no version in a jar's name, so it is the same on every machine and
//! after a release.

use std::path::{Path, PathBuf};

use super::repository;
use super::sources::module_of;
use crate::input::{Jar, library_name};
use crate::replace::real_path;

/// Names the places of one scan.
pub(crate) struct Places {
    baseline_folder: PathBuf,
    repository: Option<PathBuf>,
    /// The real paths below which nothing is left out, sorted.
    whole_inputs: Vec<PathBuf>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// `None` outside the repository, where paths differ from machine to machine.
    pub name: Option<String>,
    /// Whether the scan read all of it.
    pub is_whole: bool,
}

impl Places {
    /// `unfiltered_inputs` are those that the scan reads with nothing left out.
    pub(crate) fn new(baseline: &Path, unfiltered_inputs: &[PathBuf]) -> Self {
        let mut baseline_folder = real_path(baseline).unwrap_or_default();
        baseline_folder.pop();
        let mut whole_inputs: Vec<_> = unfiltered_inputs
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        whole_inputs.sort_unstable();
        Self {
            repository: repository::root(&baseline_folder).map(Path::to_owned),
            baseline_folder,
            whole_inputs,
        }
    }

    pub(super) fn of(&self, jar: &Jar) -> Place {
        // The current folder has an empty path here.
        let Ok(file) = Path::new(".").join(&jar.file).canonicalize() else {
            return Place::default();
        };
        let is_whole_input =
            |path: &Path| self.whole_inputs.binary_search(&path.to_owned()).is_ok();
        let is_whole = file.ancestors().any(is_whole_input);
        let is_outside = self
            .repository
            .as_ref()
            .is_some_and(|root| !file.starts_with(root));
        if is_outside {
            return Place {
                name: None,
                is_whole,
            };
        }
        let mut name = self.path_from_baseline(&file);
        if jar.is_nested {
            name = format!("{name}!/{}", without_version(jar.file_name()));
        }
        Place {
            name: Some(name),
            is_whole,
        }
    }

    fn path_from_baseline(&self, file: &Path) -> String {
        let side_by_side = file.iter().zip(&self.baseline_folder);
        let shared = side_by_side.take_while(|(a, b)| a == b).count();
        let steps_up = self.baseline_folder.iter().count() - shared;
        let mut parts = vec!["..".to_owned(); steps_up];
        for part in file.iter().skip(shared) {
            parts.push(part.to_string_lossy().into_owned());
        }
        match parts.last_mut() {
            Some(last) if file.is_file() => *last = without_version(last),
            Some(_) => {}
            None => parts.push(".".to_owned()),
        }
        parts.join("/")
    }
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

/// The archive on disk for a nested jar, and any other place itself.
pub(super) fn outermost(place: &str) -> &str {
    place.split_once("!/").map_or(place, |(outer, _)| outer)
}

/// Outside Maven's and Gradle's layouts, only the versions of a library in one folder count as a module.
pub(super) fn is_same_module(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(Path::new);
    match (module_of(a), module_of(b)) {
        (None, None) => a.parent() == b.parent() && library_of(a) == library_of(b),
        (module_a, module_b) => module_a == module_b,
    }
}

fn library_of(place: &Path) -> &[u8] {
    library_name(place.file_name().unwrap_or_default().as_encoded_bytes())
}

/// Whether two modules compiled the classes of these places, each from its own source.
pub(super) fn are_compiled_apart(a: Option<&str>, b: Option<&str>) -> bool {
    match (a.and_then(compiling_module), b.and_then(compiling_module)) {
        (Some(a), Some(b)) => a != b,
        _ => false,
    }
}

/// Only a class folder has one: a jar may bundle another module's classes.
fn compiling_module(place: &str) -> Option<&Path> {
    let place = Path::new(place);
    if place.extension().is_some() {
        return None;
    }
    module_of(place)
}
