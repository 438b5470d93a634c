//! Finds the methods that are over their limit.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::baseline::Entry;
use super::coverage::{Coverage, Place, Places, Sighting};
use super::rules::{Matching, Rules};
use crate::class;
use crate::input::Jar;
use crate::ops::MethodRow;
use crate::pairing::{Fingerprints, unnumbered};
use crate::scan::{Class, Method, Operation};

pub(super) struct Offenders<'a> {
    limit: u32,
    rules: &'a Rules,
    include_clinit: bool,
    /// The baseline, sorted.
    known: &'a [Entry],
    /// Its class and method names without numbers. Only methods that share these can be paired.
    families: HashMap<Vec<u8>, HashSet<Vec<u8>>>,
    /// Present if there is a baseline.
    pub places: Option<&'a Places>,
    pub wants_advice: bool,
}

pub(super) struct Offender {
    pub method: MethodRow,
    pub entry: Entry,
    pub limit: u32,
    pub suggestion: Option<String>,
}

#[derive(Default)]
pub(super) struct Found {
    pub offenders: Vec<Offender>,
    /// The namesakes of the baseline's methods that are within their limit. Pairing needs them all.
    pub namesakes: Vec<Entry>,
    pub matching: Matching,
    pub classes: u64,
    pub coverage: Coverage,
    /// The current jar, and its place.
    jar: Option<Arc<Jar>>,
    place: Place,
    /// The family of the current class, if the baseline has it.
    family: Option<Vec<u8>>,
    fingerprints: Fingerprints,
}

impl Found {
    /// The offenders and the namesakes, sorted and distinct.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<_> = self
            .offenders
            .par_iter()
            .map(|offender| &offender.entry)
            .chain(&self.namesakes)
            .cloned()
            .collect();
        entries.par_sort_unstable();
        entries.dedup();
        entries
    }
}

impl<'a> Offenders<'a> {
    pub fn new(limit: u32, rules: &'a Rules, include_clinit: bool, known: &'a [Entry]) -> Self {
        let mut families = HashMap::<_, HashSet<_>>::default();
        for entry in known {
            families
                .entry(entry.family())
                .or_default()
                .insert(unnumbered(entry.name.as_bytes()).into_owned());
        }
        Self {
            limit,
            rules,
            include_clinit,
            known,
            families,
            places: None,
            wants_advice: false,
        }
    }

    fn note_coverage(&self, found: &mut Found, class: &Class<'_>) {
        let Some(places) = self.places else { return };
        let jar = &class.home.jar;
        if !found
            .jar
            .as_ref()
            .is_some_and(|last| Arc::ptr_eq(last, jar))
        {
            found.jar = Some(Arc::clone(jar));
            found.place = places.of(jar);
            found.coverage.places.insert(found.place.clone());
        }
        if let Some(family) = &found.family {
            let sighting = Sighting {
                class: class.origin().name.clone(),
                release: class.home.release(),
                place: found.place.clone(),
            };
            found
                .coverage
                .families
                .entry(family.clone())
                .or_default()
                .push(sighting);
        }
    }

    /// The limit that the method is over, if it counts and is not exempt.
    fn broken_limit(&self, found: &mut Found, method: &Method<'_>) -> Option<u32> {
        let limit = self.rules.broken_limit(
            &mut found.matching,
            &method.member,
            method.code.size(),
            self.limit,
        )?;
        let counts = self.include_clinit || !method.member.is_static_initializer();
        if counts && !method.is_forced_inline() {
            Some(limit)
        } else {
            None
        }
    }
}

impl Operation for Offenders<'_> {
    type Tally = Found;

    fn visit_class(&self, found: &mut Found, class: &Class<'_>) -> Result<(), class::Error> {
        found.classes += 1;
        found.fingerprints.start(class);
        if !self.rules.is_empty() {
            self.rules
                .enter_class(&mut found.matching, &class.file.name().dotted());
        }
        let family = || {
            Some(unnumbered(class.file.name().decode().as_bytes()).into_owned())
                .filter(|family| self.families.contains_key(family))
        };
        found.family = (!self.families.is_empty()).then(family).flatten();
        self.note_coverage(found, class);
        Ok(())
    }

    fn visit_method(&self, found: &mut Found, method: &Method<'_>) -> Result<(), class::Error> {
        let size = method.code.size();
        let broken_limit = self.broken_limit(found, method);
        let names = found
            .family
            .as_ref()
            .and_then(|family| self.families.get(family));
        if broken_limit.is_none()
            && !names.is_some_and(|names| {
                names.contains(&*unnumbered(method.member.name().decode().as_bytes()))
            })
        {
            return Ok(());
        }
        let entry = Entry {
            class: method.class.origin().name.clone(),
            name: method.member.name().decode().into_owned(),
            descriptor: method.member.descriptor().decode().into_owned(),
            release: method.class.home.release(),
            size: broken_limit.map(|_| size),
            fingerprint: found.fingerprints.of(method)?,
            shape: if broken_limit.is_some() && self.places.is_some() {
                Some(found.fingerprints.shape(method)?)
            } else {
                None
            },
            place: found.place.name.clone(),
        };
        let Some(limit) = broken_limit else {
            found.namesakes.push(entry);
            return Ok(());
        };
        // Advice is the slow part, and a method that the baseline has unchanged will not be shown.
        let needs_advice = self.wants_advice && self.known.binary_search(&entry).is_err();
        let advice = if needs_advice {
            method
                .instructions()
                .and_then(|instructions| {
                    crate::advice::Analysis::new(&method.member, method.code, instructions)
                })
                .map(|analysis| analysis.top_suggestion(limit))
        } else {
            Ok(None)
        };
        let suggestion = advice.clone().unwrap_or_default();
        found.offenders.push(Offender {
            method: MethodRow::new(method),
            entry,
            limit,
            suggestion,
        });
        advice.map(drop)
    }

    fn merge(&self, into: &mut Found, from: Found) {
        crate::scan::append(&mut into.offenders, from.offenders);
        into.namesakes.extend(from.namesakes);
        into.matching.merge(&from.matching);
        into.coverage.merge(from.coverage);
        into.classes += from.classes;
    }
}
