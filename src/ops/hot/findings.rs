//! From the log's refusals and samples to one row for each method.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashSet;

use super::limits::Limits;
use super::sites::{self, Place, Roots, Site};
use crate::hotspot::{HUGE_METHOD_LIMIT, Verdict};
use crate::jit::{HOT_TOO_BIG, Heat, Log, MethodId, MethodName, Refusal, Samples, SiteCounts};
use crate::ops::join::{Join, Joined, Questions};
use crate::ops::{Context, Error, Filters};

const NEVER_COMPILED: &str = "never compiled";

const HEAT_UNKNOWN: &str = "it may be cold: HotSpot has one reason for all calls of it, and this log has no counts that decide";

#[derive(Default)]
pub(super) struct Findings {
    /// Worst first.
    pub hot: Vec<Finding>,
    pub callers: Vec<Caller>,
    /// Heaviest first.
    pub sampled: Vec<Sampled>,
    /// Huge methods that compiled code can call, with nothing to show that it did.
    pub unproven: Vec<MethodName>,
    /// Sampled methods over the limit that C2 never considered for inlining, heaviest first.
    pub unjudged: Vec<MethodName>,
}

pub(super) struct Finding {
    pub method: Joined,
    /// The lowest `FreqInlineSize` of the JVMs that refused it.
    pub limit: u32,
    pub sites: u64,
    pub refusals: u64,
    pub calls: Option<u64>,
    pub samples: Option<Samples>,
    pub reason: String,
    /// Of its hottest call that was refused for its size.
    pub heat: Heat,
    pub is_interpreted: bool,
    /// The size of the smallest caller, if all are known.
    pub smallest_caller: Option<u32>,
}

pub(super) struct Caller {
    pub callee: MethodName,
    pub site: Site,
    pub counts: SiteCounts,
}

pub(super) struct Sampled {
    pub method: MethodName,
    pub jvm: String,
    pub samples: Samples,
}

impl Finding {
    pub fn verdict(&self) -> Option<Verdict> {
        let by_size = self
            .method
            .name
            .size
            .map(|size| Verdict::of(size, self.limit));
        // The JVM's word counts, whatever its limit was.
        if self.heat.is_finding() {
            by_size.max(Some(Verdict::TooBig))
        } else {
            by_size
        }
    }
}

/// What to look for in a log.
pub(super) struct Search<'a> {
    pub log: &'a Log,
    pub limits: &'a Limits,
    /// Whether every refusal is listed, and not only those of hot calls for the callee's size.
    pub lists_all: bool,
}

/// All that the log says of one method.
struct Evidence {
    method: Joined,
    limit: Option<u32>,
    heat: Heat,
    sites: BTreeMap<Site, SiteCounts>,
    /// Those of the sites that count only if there are no others.
    unprofiled: BTreeSet<Site>,
    /// By the label of the JVM.
    samples: BTreeMap<String, Samples>,
    was_called: bool,
}

impl Evidence {
    fn all_samples(&self) -> Samples {
        let mut total = Samples::default();
        for &samples in self.samples.values() {
            total += samples;
        }
        total
    }

    fn has_run(&self) -> bool {
        self.was_called || !self.samples.is_empty()
    }
}

impl Search<'_> {
    pub fn run(
        &self,
        context: &mut Context,
        paths: &[PathBuf],
        filters: &Filters,
    ) -> Result<Findings, Error> {
        let log = self.log;
        let join = Join::new(context, (paths, filters), log, self.questions())?;
        let mut evidence = self.gather(&join);
        let packages = filters.scanner()?.packages;
        evidence.retain(|name, _| packages.admits_dotted(&name.class));

        // Without tiers, or with -XX:-DontCompileHugeMethods, a huge method is compiled after all.
        let may_be_huge = log.compiled.keys().filter(|&&id| {
            log.methods[id]
                .size
                .is_none_or(|size| size > HUGE_METHOD_LIMIT)
        });
        let compiled: BTreeSet<MethodName> = may_be_huge.map(|&id| join.resolve(id).name).collect();

        let mut findings = Findings {
            unjudged: self.unjudged(&evidence),
            ..Findings::default()
        };
        let mut rows = Vec::new();
        for (name, seen) in evidence {
            for (jvm, &samples) in &seen.samples {
                findings.sampled.push(Sampled {
                    method: name.clone(),
                    jvm: jvm.clone(),
                    samples,
                });
            }
            let is_uncompiled = name.size > Some(HUGE_METHOD_LIMIT) && !compiled.contains(&name);
            let is_interpreted = is_uncompiled && seen.has_run();
            if is_uncompiled && !is_interpreted {
                findings.unproven.push(name);
            }
            let lacks_evidence =
                seen.heat == Heat::Unprofiled && seen.samples.is_empty() && !self.lists_all;
            if is_interpreted || (!seen.sites.is_empty() && !lacks_evidence) {
                rows.push(self.row(seen, is_interpreted));
            }
        }
        findings
            .sampled
            .sort_by_key(|row| Reverse(row.samples.weight));
        rows.sort_by_key(|(row, _)| {
            let heat = if row.is_interpreted {
                Heat::Hot
            } else {
                row.heat
            };
            let weight = row.samples.map(|samples| samples.weight);
            Reverse((
                heat,
                weight,
                row.is_interpreted,
                row.calls,
                row.sites,
                row.refusals,
                row.method.name.size,
            ))
        });
        let sized: HashSet<_> = log
            .methods
            .iter()
            .filter(|(_, method)| method.size.is_some())
            .map(|(_, method)| (&method.class, &method.name))
            .collect();
        for (mut row, callers) in rows {
            if !sized.contains(&(&row.method.name.class, &row.method.name.name)) {
                doubt_small_jar(&mut row);
            }
            findings.hot.push(row);
            findings.callers.extend(callers);
        }
        Ok(findings)
    }

    fn is_listed(&self, refusal: &Refusal) -> bool {
        self.lists_all || refusal.heat > Heat::Cold
    }

    fn questions(&self) -> Vec<(MethodId, Questions)> {
        let log = self.log;
        let advice = |limit| Questions {
            advice_limit: Some(limit),
            calls: false,
        };
        let mut questions = Vec::new();
        let mut has_unnamed_callers = false;
        for refusal in log.refusals.keys() {
            // A recording has no sizes, so only the jars can show that a method which was called is huge.
            if !self.is_listed(refusal) && log.methods[refusal.callee].size.is_some() {
                continue;
            }
            questions.push((refusal.callee, advice(self.limits.of_jvm(refusal.jvm))));
            match refusal.caller {
                Some(caller) => questions.push((caller, Questions::default())),
                None => has_unnamed_callers = true,
            }
        }
        questions.extend(
            log.huge_callees
                .keys()
                .map(|&id| (id, advice(self.limits.usual))),
        );
        for &(jvm, id) in log.samples.keys() {
            let has_own_limit = log.jvms[jvm as usize].decisions > 0;
            questions.push((
                id,
                advice(if has_own_limit {
                    self.limits.of_jvm(jvm)
                } else {
                    self.limits.usual
                }),
            ));
        }
        if has_unnamed_callers {
            let optimised = log
                .compiled
                .iter()
                .filter(|&(_, &is_optimised)| is_optimised);
            questions.extend(optimised.map(|(&id, _)| {
                (
                    id,
                    Questions {
                        advice_limit: None,
                        calls: true,
                    },
                )
            }));
        }
        questions
    }

    fn gather(&self, join: &Join<'_>) -> BTreeMap<MethodName, Evidence> {
        let log = self.log;
        let mut evidence = BTreeMap::new();
        let roots = Roots::new(log, join);
        for (refusal, &counts) in &log.refusals {
            let seen = evidence_of(&mut evidence, join.resolve(refusal.callee));
            seen.was_called |= refusal.reason.proves_call();
            if !self.is_listed(refusal) {
                continue;
            }
            let limit = self.limits.of_jvm(refusal.jvm);
            seen.limit = Some(seen.limit.map_or(limit, |known| known.min(limit)));
            seen.heat = seen.heat.max(refusal.heat);
            let caller = refusal
                .caller
                .map(|id| join.resolve(id).name)
                .or_else(|| roots.caller_of(log, refusal));
            let site = Site {
                place: Place {
                    caller,
                    offset: refusal.offset,
                },
                reason: refusal.reason.clone(),
                jvm: log.jvms[refusal.jvm as usize].label.clone(),
            };
            if refusal.heat == Heat::Unprofiled {
                seen.unprofiled.insert(site.clone());
            }
            seen.sites.entry(site).or_default().add(counts);
        }
        for (&id, &has_run) in &log.huge_callees {
            evidence_of(&mut evidence, join.resolve(id)).was_called |= has_run;
        }
        for (&(jvm, id), &samples) in &log.samples {
            let label = log.jvms[jvm as usize].label.clone();
            *evidence_of(&mut evidence, join.resolve(id))
                .samples
                .entry(label)
                .or_default() += samples;
        }
        evidence
    }

    fn unjudged(&self, evidence: &BTreeMap<MethodName, Evidence>) -> Vec<MethodName> {
        let log = self.log;
        let names = |id: &MethodId| &*log.methods[*id];
        let judged: HashSet<_> = log
            .judged
            .iter()
            .map(names)
            .map(|method| (&method.class, &method.name))
            .collect();
        let called_virtually: HashSet<_> = log
            .virtual_calls
            .iter()
            .map(names)
            .map(|method| &method.name)
            .collect();
        let sizes = self.limits.usual.saturating_add(1)..=HUGE_METHOD_LIMIT;
        let mut unjudged = Vec::new();
        for (name, seen) in evidence {
            let is_never_a_callee = name.name == "<clinit>" || name.name == "main";
            if name.size.is_some_and(|size| sizes.contains(&size))
                && !seen.samples.is_empty()
                && !is_never_a_callee
                && !judged.contains(&(&name.class, &name.name))
                && !called_virtually.contains(&name.name)
            {
                unjudged.push((Reverse(seen.all_samples().weight), name.clone()));
            }
        }
        unjudged.sort();
        unjudged.into_iter().map(|(_, name)| name).collect()
    }

    fn row(&self, seen: Evidence, is_interpreted: bool) -> (Finding, Vec<Caller>) {
        let samples = seen.all_samples();
        let Evidence {
            mut method,
            limit,
            mut heat,
            mut sites,
            unprofiled,
            ..
        } = seen;
        if heat.is_finding() && !self.lists_all {
            sites.retain(|site, _| !unprofiled.contains(site));
        }
        let sites = sites::complete(sites);
        let mut places = BTreeMap::<&Place, SiteCounts>::new();
        for (site, &counts) in &sites {
            places.entry(&site.place).or_default().add(counts);
        }
        let mut reasons: Vec<&str> = sites.keys().map(|site| &*site.reason.text).collect();
        if is_interpreted {
            reasons.push(NEVER_COMPILED);
        }
        reasons.sort_by_key(|&reason| (reason != NEVER_COMPILED, reason != HOT_TOO_BIG, reason));
        reasons.dedup();
        if heat > Heat::Cold && (samples.count > 0 || is_interpreted) {
            heat = Heat::Hot;
        } else if heat == Heat::Unknown {
            method.note.get_or_insert_with(|| HEAT_UNKNOWN.to_owned());
        }
        let row = Finding {
            limit: limit.unwrap_or(self.limits.usual),
            sites: sites::count(&sites),
            refusals: places.values().map(|counts| counts.refusals).sum(),
            calls: places
                .values()
                .filter_map(|counts| counts.calls)
                .reduce(u64::saturating_add),
            samples: if self.log.samples.is_empty() {
                None
            } else {
                Some(samples)
            },
            reason: reasons.join("; "),
            heat,
            is_interpreted,
            smallest_caller: places
                .keys()
                .map(|place| place.caller.as_ref()?.size)
                .min()
                .flatten(),
            method,
        };
        let mut callers: Vec<_> = sites
            .into_iter()
            .map(|(site, counts)| Caller {
                callee: row.method.name.clone(),
                site,
                counts,
            })
            .collect();
        callers.sort_by_key(|caller| Reverse(caller.counts.calls));
        (row, callers)
    }
}

fn evidence_of(evidence: &mut BTreeMap<MethodName, Evidence>, method: Joined) -> &mut Evidence {
    evidence.entry(method.name.clone()).or_insert(Evidence {
        method,
        limit: None,
        heat: Heat::Cold,
        sites: BTreeMap::new(),
        unprofiled: BTreeSet::new(),
        samples: BTreeMap::new(),
        was_called: false,
    })
}

/// A recording has no sizes, so it can be joined to a jar that contradicts it.
fn doubt_small_jar(row: &mut Finding) {
    let method = &mut row.method;
    let Some(size) = method
        .name
        .size
        .filter(|&size| row.heat == Heat::Hot && size <= row.limit)
    else {
        return;
    };
    method.note = Some(format!(
        "the jar has only {size} bytes: it is another build, or the JVM had a lower --freq-inline"
    ));
    method.is_other_build = true;
    method.declared = None;
    method.name.size = None;
}
