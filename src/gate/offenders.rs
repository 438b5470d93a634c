//! Finds the methods that are over their limit.
//!
//! The same pass gathers what a comparison with the baseline needs: the methods within their limit that could be
//! taken for one of its entries, and the places and classes that were read.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::coverage::{Coverage, Sighting};
use super::entry::Entry;
use super::places::{Place, Places};
use super::rules::{Matching, Rules};
use crate::class::{self, Identity};
use crate::hotspot::HUGE_METHOD_LIMIT;
use crate::input::Jar;
use crate::pairing::{Fingerprints, unnumbered};
use crate::remedy;
use crate::scan::{self, Class, Initializers, Method, MethodRow, Operation};

/// What makes a method an offender.
#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    /// For the methods that no rule matches.
    pub limit: u32,
    pub rules: &'a Rules,
    pub initializers: Initializers,
}

pub(crate) struct Offenders<'a> {
    policy: Policy<'a>,
    /// The baseline, sorted.
    known: &'a [Entry],
    /// Its class and method names without numbers. Only methods that share these can be paired.
    families: HashMap<Vec<u8>, HashSet<Vec<u8>>>,
    /// Present if there is a baseline.
    places: Option<&'a Places>,
    pub wants_advice: bool,
}

pub(crate) struct Offender {
    pub method: MethodRow,
    pub entry: Entry,
    pub limit: u32,
    pub suggestion: Option<String>,
}

#[derive(Default)]
pub(crate) struct Found {
    pub offenders: Vec<Offender>,
    /// The namesakes of the baseline's methods that are within their limit. Pairing needs them all.
    namesakes: Vec<Entry>,
    pub matching: Matching,
    pub classes: u64,
    pub coverage: Coverage,
    current: Current,
}

/// Where one thread is in the scan.
#[derive(Default)]
struct Current {
    jar: Option<Arc<Jar>>,
    place: Place,
    /// The family of the class, if the baseline has it.
    family: Option<Vec<u8>>,
    fingerprints: Fingerprints,
}

impl Found {
    /// The offenders and the namesakes, sorted and distinct.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let of_offenders = self.offenders.par_iter().map(|offender| &offender.entry);
        let mut entries: Vec<_> = of_offenders.chain(&self.namesakes).cloned().collect();
        entries.par_sort_unstable();
        entries.dedup();
        entries
    }
}

impl<'a> Offenders<'a> {
    pub(crate) fn new(policy: Policy<'a>, known: &'a [Entry], places: Option<&'a Places>) -> Self {
        let mut families = HashMap::<_, HashSet<_>>::default();
        for entry in known {
            let name = unnumbered(entry.identity.name.as_bytes()).into_owned();
            families.entry(entry.family()).or_default().insert(name);
        }
        Self {
            policy,
            known,
            families,
            places,
            wants_advice: false,
        }
    }

    /// The class's family, if the baseline has it.
    fn known_family(&self, class: &Class<'_>) -> Option<Vec<u8>> {
        if self.families.is_empty() {
            return None;
        }
        let family = unnumbered(class.file.name().decode().as_bytes()).into_owned();
        if self.families.contains_key(&family) {
            Some(family)
        } else {
            None
        }
    }

    fn note_coverage(&self, found: &mut Found, class: &Class<'_>) {
        let Some(places) = self.places else { return };
        let Found {
            current, coverage, ..
        } = found;
        let jar = &class.root.jar;
        let is_same_jar = current
            .jar
            .as_ref()
            .is_some_and(|last| Arc::ptr_eq(last, jar));
        if !is_same_jar {
            current.jar = Some(Arc::clone(jar));
            current.place = places.of(jar);
            coverage.add_place(current.place.clone());
        }
        if let Some(family) = &current.family {
            let sighting = Sighting {
                class: class.origin().name.clone(),
                release: class.root.release(),
                place: current.place.clone(),
            };
            coverage.add_sighting(family.clone(), sighting);
        }
    }

    /// The limit that the method is over, if it counts and is not exempt.
    fn broken_limit(&self, matching: &mut Matching, method: &Method<'_>) -> Option<u32> {
        let Policy {
            limit,
            rules,
            initializers,
        } = self.policy;
        let broken = rules.broken_limit(matching, &method.member, method.code.size(), limit)?;
        if !initializers.admit(method.member.name()) || method.is_forced_inline() {
            return None;
        }
        Some(broken)
    }

    /// Whether the baseline has a method of this name, but for the compiler's numbers.
    fn is_namesake(&self, current: &Current, method: &Method<'_>) -> bool {
        let Some(family) = &current.family else {
            return false;
        };
        let name = method.member.name().decode();
        self.families[family].contains(&*unnumbered(name.as_bytes()))
    }

    fn entry(
        &self,
        current: &mut Current,
        method: &Method<'_>,
        is_offender: bool,
    ) -> Result<Entry, class::Error> {
        let mut entry = Entry {
            identity: Identity {
                class: method.class.origin().name.clone(),
                name: method.member.name().decode().into_owned(),
                descriptor: method.member.descriptor().decode().into_owned(),
            },
            release: method.class.root.release(),
            size: None,
            fingerprint: current.fingerprints.of(method)?,
            shape: None,
            place: current.place.name.clone(),
        };
        if is_offender {
            entry.size = Some(method.code.size());
            if self.places.is_some() {
                entry.shape = Some(current.fingerprints.shape(method)?);
            }
        }
        Ok(entry)
    }

    fn advise(&self, offender: &mut Offender, method: &Method<'_>) -> Result<(), class::Error> {
        // Advice is the slow part, and a method that the baseline has unchanged will not be shown.
        if self.wants_advice && self.known.binary_search(&offender.entry).is_err() {
            // Trying a split takes too long for every offender, but huge ones are few.
            offender.suggestion = if method.code.size() > HUGE_METHOD_LIMIT {
                remedy::headline(method, None, offender.limit)?
            } else {
                remedy::analyse(method, None)?.top_suggestion(offender.limit)
            };
        }
        Ok(())
    }
}

impl Operation for Offenders<'_> {
    type Tally = Found;

    fn visit_class(&self, found: &mut Found, class: &Class<'_>) -> Result<(), class::Error> {
        found.classes += 1;
        found.current.fingerprints.start(class);
        let rules = self.policy.rules;
        if !rules.is_empty() {
            rules.enter_class(&mut found.matching, &class.file.name().dotted());
        }
        found.current.family = self.known_family(class);
        self.note_coverage(found, class);
        Ok(())
    }

    fn visit_method(&self, found: &mut Found, method: &Method<'_>) -> Result<(), class::Error> {
        let Some(limit) = self.broken_limit(&mut found.matching, method) else {
            if self.is_namesake(&found.current, method) {
                found
                    .namesakes
                    .push(self.entry(&mut found.current, method, false)?);
            }
            return Ok(());
        };
        let mut offender = Offender {
            method: MethodRow::new(method),
            entry: self.entry(&mut found.current, method, true)?,
            limit,
            suggestion: None,
        };
        // Code that cannot be analysed is a problem, and an offender all the same.
        let outcome = self.advise(&mut offender, method);
        found.offenders.push(offender);
        outcome
    }

    fn merge(&self, into: &mut Found, from: Found) {
        scan::append(&mut into.offenders, from.offenders);
        into.namesakes.extend(from.namesakes);
        into.matching.merge(&from.matching);
        into.coverage.merge(from.coverage);
        into.classes += from.classes;
    }
}
