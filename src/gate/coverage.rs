//! Tells which entries of a baseline a scan speaks for.
//!
//! Each entry has a place: its jar or class folder, as a path from the baseline. A scan speaks for all
//! entries of a place that it read whole, and for those of each class that it read, unless they describe
//! another copy of that class. Of all other entries it knows nothing, so they are neither fixed nor gone.

use foldhash::{HashMap, HashSet};

use super::entry::Entry;
use super::places::{Place, is_same_module, outermost};
use crate::class::Utf8;
use crate::scan::Initializers;

/// A class that was read, of a family that the baseline has.
pub(super) struct Sighting {
    pub class: String,
    pub release: Option<u16>,
    pub place: Place,
}

/// Each family of the baseline with each place that it has there.
type RecordedPlaces<'a> = HashSet<(Vec<u8>, Option<&'a str>)>;

impl Sighting {
    /// Whether the entry, which is of the same family, describes what was read.
    fn speaks_for(&self, entry: &Entry, recorded: &RecordedPlaces<'_>) -> bool {
        // In a whole place, a missing anonymous class has been renumbered or deleted.
        let is_same_class = self.class == entry.identity.class || self.place.is_whole;
        if !is_same_class || self.release != entry.release {
            return false;
        }
        match (entry.place.as_deref(), self.place.name.as_deref()) {
            (Some(old), Some(new)) if old != new => {
                is_same_module(old, new) && !recorded.contains(&(entry.family(), Some(new)))
            }
            _ => true,
        }
    }
}

/// What a scan has read.
#[derive(Default)]
pub(crate) struct Coverage {
    places: HashSet<Place>,
    families: HashMap<Vec<u8>, Vec<Sighting>>,
}

impl Coverage {
    pub(super) fn add_place(&mut self, place: Place) {
        self.places.insert(place);
    }

    pub(super) fn add_sighting(&mut self, family: Vec<u8>, sighting: Sighting) {
        self.families.entry(family).or_default().push(sighting);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.places.extend(other.places);
        for (family, sightings) in other.families {
            self.families.entry(family).or_default().extend(sightings);
        }
    }

    pub(super) fn has_seen(&self, family: &[u8]) -> bool {
        self.families.contains_key(family)
    }

    pub(super) fn has_read_whole(&self, place: Option<&str>) -> bool {
        self.places.contains(&Place {
            name: place.map(str::to_owned),
            is_whole: true,
        })
    }

    /// The entries that the scan says nothing about, in their order.
    pub(crate) fn unscanned(&self, known: &[Entry], initializers: Initializers) -> Vec<Entry> {
        let recorded: RecordedPlaces<'_> = known
            .iter()
            .map(|entry| (entry.family(), entry.place.as_deref()))
            .collect();
        let whole_places = self.places.iter().filter(|place| place.is_whole);
        let whole_files: HashSet<_> = whole_places
            .filter_map(|place| place.name.as_deref())
            .map(outermost)
            .collect();

        let mut unscanned = Vec::new();
        for entry in known {
            let file = entry.place.as_deref().map(outermost);
            let is_covered = file.is_some_and(|file| whole_files.contains(file))
                || self.has_read_class(entry, &recorded);
            if !is_covered || !initializers.admit(Utf8(entry.identity.name.as_bytes())) {
                unscanned.push(entry.clone());
            }
        }
        unscanned
    }

    fn has_read_class(&self, entry: &Entry, recorded: &RecordedPlaces<'_>) -> bool {
        let Some(sightings) = self.families.get(&entry.family()) else {
            return false;
        };
        sightings
            .iter()
            .any(|seen| seen.speaks_for(entry, recorded))
    }
}
