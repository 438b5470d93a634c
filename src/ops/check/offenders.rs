//! Finds the methods that are over their limit.

use std::collections::BTreeSet;

use super::baseline::Entry;
use super::config::{Reach, Rule};
use crate::class;
use crate::ops::MethodRow;
use crate::pairing::Fingerprints;
use crate::scan::{Class, Method, Operation};

pub(super) struct Offenders<'a> {
    pub limit: u32,
    pub rules: &'a [Rule],
    pub include_clinit: bool,
    /// The baseline, sorted.
    pub known: &'a [Entry],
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
    /// Methods of the baseline that are now within their limit, so that no other can take their place.
    pub mended: Vec<Entry>,
    pub used_rules: BTreeSet<usize>,
    pub classes: u64,
    /// For the current class: the rules that may apply, and its entries in the baseline.
    rules: Vec<(usize, Reach)>,
    known: std::ops::Range<usize>,
    fingerprints: Fingerprints,
}

impl Offenders<'_> {
    /// `None` if the method is exempt.
    fn limit_of(&self, found: &mut Found, method: &Method<'_>) -> Option<u32> {
        let (mut decided, mut qualified) = (None, None);
        for &(number, reach) in &found.rules {
            let rule = &self.rules[number];
            let matches = reach == Reach::All || {
                let name = qualified
                    .get_or_insert_with(|| [&method.class.origin().name, ".", &method.member.name().decode()].concat());
                rule.matches_method(name, &method.member.descriptor().decode())
            };
            if matches {
                found.used_rules.insert(number);
                decided.get_or_insert(rule.limit);
            }
        }
        decided.unwrap_or(Some(self.limit))
    }
}

impl Operation for Offenders<'_> {
    type Tally = Found;

    fn visit_class(&self, found: &mut Found, class: &Class<'_>) -> Result<(), class::Error> {
        found.classes += 1;
        found.fingerprints.start(class);
        if !self.rules.is_empty() || !self.known.is_empty() {
            let name = class.file.name().dotted();
            found.rules.clear();
            found.rules.extend(
                self.rules.iter().map(|rule| rule.reach(&name)).enumerate().filter(|&(_, reach)| reach != Reach::None),
            );
            let start = self.known.partition_point(|entry| entry.class < name);
            found.known = start..start + self.known[start..].iter().take_while(|entry| entry.class == name).count();
        }
        Ok(())
    }

    fn visit_method(&self, found: &mut Found, method: &Method<'_>) -> Result<(), class::Error> {
        let size = method.code.size();
        let counts = |_: &u32| self.include_clinit || !method.member.is_static_initializer();
        let passed = self.limit_of(found, method).filter(|&limit| size > limit).filter(counts);
        let known = &self.known[found.known.clone()];
        if passed.is_none() && known.is_empty() {
            return Ok(());
        }
        let (name, descriptor) = (method.member.name().decode(), method.member.descriptor().decode());
        let first = known.partition_point(|entry| (&*entry.name, &*entry.descriptor) < (&*name, &*descriptor));
        let namesake = known
            .get(first)
            .filter(|entry| entry.name == name && entry.descriptor == descriptor && entry.fingerprint.is_none());
        if passed.is_none() && namesake.is_none() {
            return Ok(());
        }
        let entry = Entry {
            class: method.class.origin().name.clone(),
            name: name.into_owned(),
            descriptor: descriptor.into_owned(),
            release: method.class.home.release(),
            size,
            fingerprint: found.fingerprints.of(method)?,
        };
        let Some(limit) = passed else {
            found.mended.push(entry);
            return Ok(());
        };
        // Advice is the slow part, and a method that the baseline has unchanged will not be shown.
        let plan = (self.wants_advice && known.binary_search(&entry).is_err())
            .then(|| method.analysis()?.top_suggestion(limit))
            .transpose();
        let suggestion = plan.clone().ok().flatten().flatten();
        found.offenders.push(Offender { method: MethodRow::new(method), entry, limit, suggestion });
        plan.map(drop)
    }

    fn merge(&self, into: &mut Found, from: Found) {
        crate::ops::append(&mut into.offenders, from.offenders);
        into.mended.extend(from.mended);
        into.used_rules.extend(from.used_rules);
        into.classes += from.classes;
    }
}
