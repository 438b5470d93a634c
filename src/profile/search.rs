//! From the log's refusals and samples to one finding for each method.
//!
//! A search first says what it needs from the jars. With those joined, it gathers the refusals, calls and samples of
//! each method under its full name. A method is a finding if C2 refused a call of it that may have been hot, or if it
//! is too big to compile and is known to have run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::evidence::{Evidence, Weighing};
use super::findings::{Finding, Findings, Sampled};
use super::join::{Join, Joined};
use super::limits::Limits;
use super::lookup::{Lookup, Questions};
use super::sites::{Place, Roots, Site, optimised_methods};
use crate::class::Utf8;
use crate::hotspot::HUGE_METHOD_LIMIT;
use crate::jit::{Heat, Log, MethodName, Refusal};
use crate::scan::{Initializers, Packages};

/// What to look for in a log.
pub(crate) struct Search<'a> {
    pub log: &'a Log,
    pub limits: &'a Limits,
    /// Whether every refusal is listed, and not only those of hot calls for the callee's size.
    pub lists_all: bool,
}

type EvidenceByMethod = BTreeMap<MethodName, Evidence>;

impl<'a> Search<'a> {
    /// What to find out from the jars.
    pub(crate) fn lookup(&self) -> Lookup<'a> {
        let log = self.log;
        let mut lookup = Lookup::with_profile(log);
        let mut has_unnamed_callers = false;
        for refusal in log.refusals.keys() {
            let callee = &log.methods[refusal.callee];
            // A recording has no sizes, so only the jars can show that a method which was called is huge.
            if !self.is_listed(refusal) && callee.size.is_some() {
                continue;
            }
            lookup.ask(
                callee,
                Questions::advice(self.limits.hit_by(refusal, callee.size)),
            );
            match refusal.caller {
                Some(caller) => lookup.ask(&log.methods[caller], Questions::WHERE),
                None => has_unnamed_callers = true,
            }
        }
        for &id in log.huge_callees.keys() {
            lookup.ask(&log.methods[id], Questions::advice(self.limits.usual));
        }
        for &(jvm, id) in log.samples.keys() {
            let has_own_limit = log.jvms[jvm as usize].decisions > 0;
            let limit = if has_own_limit {
                self.limits.of_jvm(jvm)
            } else {
                self.limits.usual
            };
            lookup.ask(&log.methods[id], Questions::advice(limit));
        }
        if has_unnamed_callers {
            for method in optimised_methods(log) {
                lookup.ask(method, Questions::CALLS);
            }
        }
        lookup
    }

    /// The findings in these packages. `join` has the answers to [`Self::lookup`].
    pub(crate) fn findings(&self, join: &Join<'_>, packages: &Packages) -> Findings {
        let mut evidence = self.gather(join);
        evidence.retain(|name, _| packages.admits_dotted(&name.class));
        let mut findings = Findings {
            sampled: sampled(&evidence),
            unjudged: self.unjudged(&evidence),
            ..Findings::default()
        };

        let weighing = Weighing {
            lists_all: self.lists_all,
            usual_limit: self.limits.usual,
            has_samples: !self.log.samples.is_empty(),
        };
        let compiled = self.compiled_though_maybe_huge(join);
        for (name, mut seen) in evidence {
            let is_uncompiled = name.size > Some(HUGE_METHOD_LIMIT) && !compiled.contains(&name);
            seen.is_interpreted = is_uncompiled && seen.has_run();
            if is_uncompiled && !seen.is_interpreted {
                findings.unproven.push(name);
            }
            if let Some(finding) = seen.into_finding(weighing) {
                findings.hot.push(finding);
            }
        }
        findings
            .hot
            .sort_by_key(|finding| Reverse(finding.severity()));
        self.doubt_small_jars(&mut findings.hot);
        findings
    }

    fn is_listed(&self, refusal: &Refusal) -> bool {
        self.lists_all || refusal.heat > Heat::Cold || self.limits.asks_about(refusal)
    }

    fn gather(&self, join: &Join<'_>) -> EvidenceByMethod {
        let log = self.log;
        let mut evidence = BTreeMap::new();
        let roots = Roots::new(log, join);
        for (refusal, &counts) in &log.refusals {
            let seen = evidence_of(&mut evidence, join.resolve(refusal.callee));
            seen.was_called |= refusal.reason.proves_call();
            if !self.is_listed(refusal) {
                continue;
            }
            let caller = match refusal.caller {
                Some(id) => Some(join.resolve(id).name),
                None => roots.caller_of(log, refusal),
            };
            let site = Site {
                place: Place {
                    caller,
                    offset: refusal.offset,
                },
                reason: refusal.reason.clone(),
                jvm: log.jvms[refusal.jvm as usize].label.clone(),
            };
            seen.add_refusal(site, counts, refusal.heat, self.limits.of_jvm(refusal.jvm));
        }
        for (&id, &has_run) in &log.huge_callees {
            evidence_of(&mut evidence, join.resolve(id)).was_called |= has_run;
        }
        for (&(jvm, id), &samples) in &log.samples {
            let label = log.jvms[jvm as usize].label.clone();
            let seen = evidence_of(&mut evidence, join.resolve(id));
            *seen.samples.entry(label).or_default() += samples;
        }
        evidence
    }

    /// Without tiers, or with -XX:-DontCompileHugeMethods, a huge method is compiled after all.
    fn compiled_though_maybe_huge(&self, join: &Join<'_>) -> BTreeSet<MethodName> {
        let mut compiled = BTreeSet::new();
        for &id in self.log.compiled.keys() {
            let size = self.log.methods[id].size;
            if size.is_none_or(|size| size > HUGE_METHOD_LIMIT) {
                compiled.insert(join.resolve(id).name);
            }
        }
        compiled
    }

    fn unjudged(&self, evidence: &EvidenceByMethod) -> Vec<MethodName> {
        let log = self.log;
        let judged: HashSet<_> = log
            .judged
            .iter()
            .map(|&id| class_and_name(&log.methods[id]))
            .collect();
        let called_virtually: HashSet<_> = log
            .virtual_calls
            .iter()
            .map(|&id| &log.methods[id].name)
            .collect();
        let sizes = self.limits.usual.saturating_add(1)..=HUGE_METHOD_LIMIT;
        let mut unjudged = Vec::new();
        for (method, seen) in evidence {
            if method.size.is_some_and(|size| sizes.contains(&size))
                && !seen.samples.is_empty()
                && can_be_a_callee(&method.name)
                && !judged.contains(&class_and_name(method))
                && !called_virtually.contains(&method.name)
            {
                unjudged.push((Reverse(seen.all_samples().weight), method));
            }
        }
        unjudged.sort();
        unjudged
            .into_iter()
            .map(|(_, method)| method.clone())
            .collect()
    }

    /// A recording has no sizes, so it can be joined to a jar that contradicts it.
    fn doubt_small_jars(&self, findings: &mut [Finding]) {
        let mut sized_in_log = HashSet::default();
        for (_, method) in self.log.methods.iter() {
            if method.size.is_some() {
                sized_in_log.insert(class_and_name(method));
            }
        }
        for finding in findings {
            let method = &mut finding.method;
            if !sized_in_log.contains(&class_and_name(&method.name))
                && finding.heat == Heat::Hot
                && let Some(size) = method.name.size
                && size <= finding.limit
            {
                method.note = Some(format!(
                    "the jar has only {size} bytes: it is another build, or the JVM had a lower --freq-inline"
                ));
                method.is_other_build = true;
                method.declared = None;
                method.name.size = None;
            }
        }
    }
}

fn class_and_name(method: &MethodName) -> (&str, &str) {
    (&method.class, &method.name)
}

fn can_be_a_callee(name: &str) -> bool {
    name != "main" && Initializers::LeftOut.admit(Utf8(name.as_bytes()))
}

fn evidence_of(evidence: &mut EvidenceByMethod, method: Joined) -> &mut Evidence {
    evidence
        .entry(method.name.clone())
        .or_insert_with(|| Evidence::new(method))
}

/// Heaviest first.
fn sampled(evidence: &EvidenceByMethod) -> Vec<Sampled> {
    let mut sampled = Vec::new();
    for (method, seen) in evidence {
        for (jvm, &samples) in &seen.samples {
            sampled.push(Sampled {
                method: method.clone(),
                jvm: jvm.clone(),
                samples,
            });
        }
    }
    sampled.sort_by_key(|row| Reverse(row.samples.weight));
    sampled
}
