//! From the log's refusals and samples to one row for each method.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashMap;

use crate::hotspot::{HUGE_METHOD_LIMIT, Verdict};
use crate::jit::{Compiler, HOT_TOO_BIG, Log, MethodId, MethodName, Reason, Refusal, Samples, SiteCounts};
use crate::ops::join::{Join, Joined, Questions};
use crate::ops::{Context, Error, Filters};

const NEVER_COMPILED: &str = "never compiled";

pub(super) struct Findings {
    /// Worst first.
    pub hot: Vec<Finding>,
    pub callers: Vec<Caller>,
    pub sampled: Vec<(MethodName, Samples)>,
    /// Huge methods that compiled code can call, with nothing to show that it did.
    pub unproven: Vec<MethodName>,
}

pub(super) struct Finding {
    pub method: Joined,
    pub sites: u64,
    pub refusals: u64,
    pub calls: Option<u64>,
    pub samples: Option<Samples>,
    pub reason: String,
    pub is_too_big: bool,
    pub is_interpreted: bool,
    /// The size of the smallest caller, if all are known.
    pub smallest_caller: Option<u32>,
}

pub(super) struct Caller {
    pub callee: MethodName,
    pub caller: Option<MethodName>,
    pub offset: Option<u16>,
    pub reason: Reason,
    pub counts: SiteCounts,
}

impl Finding {
    pub fn verdict(&self, limit: u32) -> Option<Verdict> {
        // The JVM's word counts, whatever its limit was.
        self.method.name.size.map(|size| Verdict::of(size, limit)).max(self.is_too_big.then_some(Verdict::TooBig))
    }
}

type SiteKey = (Option<MethodName>, Option<u16>, Reason);

struct Evidence {
    method: Joined,
    sites: BTreeMap<SiteKey, SiteCounts>,
    samples: Samples,
    was_called: bool,
}

pub(super) fn find(
    context: &mut Context,
    log: &Log,
    jars: (&[PathBuf], &Filters),
    limit: u32,
) -> Result<Findings, Error> {
    let join = Join::new(context, jars, log, questions(log), limit)?;
    let mut evidence = gather(log, &join);
    let packages = jars.1.scanner()?.packages;
    evidence.retain(|name, _| packages.admits_dotted(&name.class));

    let mut sampled: Vec<_> = evidence
        .iter()
        .filter(|(_, seen)| seen.samples.count > 0)
        .map(|(name, seen)| (name.clone(), seen.samples))
        .collect();
    sampled.sort_by_key(|&(_, samples)| Reverse(samples.weight));

    // Without tiers, or with -XX:-DontCompileHugeMethods, a huge method is compiled after all.
    let may_be_huge =
        log.compiled.keys().filter(|&&id| log.methods[id].size.is_none_or(|size| size > HUGE_METHOD_LIMIT));
    let compiled: BTreeSet<MethodName> = may_be_huge.map(|&id| join.resolve(id).name).collect();
    let is_unproven = |seen: &&Evidence| {
        seen.method.name.size > Some(HUGE_METHOD_LIMIT)
            && !seen.was_called
            && seen.samples.count == 0
            && !compiled.contains(&seen.method.name)
    };
    let unproven = evidence.values().filter(is_unproven).map(|seen| seen.method.name.clone()).collect();
    let mut found: Vec<_> =
        evidence.into_values().filter_map(|seen| finding(seen, &compiled, !log.samples.is_empty())).collect();
    found.sort_by_key(|(row, _)| {
        Reverse((
            row.is_too_big || row.is_interpreted,
            row.samples.map(|samples| samples.weight),
            row.is_interpreted,
            row.calls,
            row.sites,
            row.refusals,
            row.method.name.size,
        ))
    });
    for (row, _) in &mut found {
        // Only a recording, which has no sizes, can be joined to a jar that contradicts it.
        let is_guessed = |name: &MethodName| {
            !log.methods
                .iter()
                .any(|(_, other)| other.size.is_some() && other.name == name.name && other.class == name.class)
        };
        if let Some(size) =
            row.method.name.size.filter(|&size| row.is_too_big && size <= limit && is_guessed(&row.method.name))
        {
            row.method.note = Some(format!(
                "the jar has only {size} bytes: it is another build, or the JVM had a lower --freq-inline"
            ));
            (row.method.is_other_build, row.method.declared, row.method.name.size) = (true, None, None);
        }
    }
    let (hot, callers): (_, Vec<Vec<Caller>>) = found.into_iter().unzip();
    Ok(Findings { hot, callers: callers.into_iter().flatten().collect(), sampled, unproven })
}

fn questions(log: &Log) -> impl Iterator<Item = (MethodId, Questions)> {
    let (advice, calls) = (Questions { advice: true, calls: false }, Questions { advice: false, calls: true });
    let advised = log
        .refusals
        .keys()
        .map(|refusal| refusal.callee)
        .chain(log.huge_callees.keys().chain(log.samples.keys()).copied());
    let has_unnamed_callers = log.refusals.keys().any(|refusal| refusal.caller.is_none());
    let roots = log.compiled.iter().filter(move |&(_, &is_optimised)| is_optimised && has_unnamed_callers);
    let callers = log.refusals.keys().filter_map(|refusal| Some((refusal.caller?, Questions::default())));
    advised.map(move |id| (id, advice)).chain(roots.map(move |(&id, _)| (id, calls))).chain(callers)
}

fn gather(log: &Log, join: &Join<'_>) -> BTreeMap<MethodName, Evidence> {
    let mut evidence = BTreeMap::new();
    let mut about = |id: MethodId, add: &mut dyn FnMut(&mut Evidence)| {
        let method = join.resolve(id);
        add(evidence.entry(method.name.clone()).or_insert(Evidence {
            method,
            sites: BTreeMap::new(),
            samples: Samples::default(),
            was_called: false,
        }));
    };
    let roots = Roots::new(log, join);
    for (refusal, &counts) in &log.refusals {
        let caller = refusal.caller.map(|id| join.resolve(id).name).or_else(|| roots.caller_of(log, refusal));
        about(refusal.callee, &mut |seen| {
            seen.was_called |= refusal.reason.proves_call();
            seen.sites.entry((caller.clone(), refusal.offset, refusal.reason.clone())).or_default().add(counts);
        });
    }
    log.huge_callees.iter().for_each(|(&id, has_run)| about(id, &mut |seen| seen.was_called |= has_run));
    log.samples.iter().for_each(|(&id, &samples)| about(id, &mut |seen| seen.samples += samples));
    evidence
}

fn finding(seen: Evidence, compiled: &BTreeSet<MethodName>, has_samples: bool) -> Option<(Finding, Vec<Caller>)> {
    let Evidence { method, sites, samples, was_called } = seen;
    let is_interpreted = method.name.size > Some(HUGE_METHOD_LIMIT)
        && (was_called || samples.count > 0)
        && !compiled.contains(&method.name);
    if sites.is_empty() && !is_interpreted {
        return None;
    }
    let mut places = BTreeMap::<_, SiteCounts>::new();
    sites.iter().for_each(|((caller, offset, _), &counts)| places.entry((caller, offset)).or_default().add(counts));
    let mut reasons: Vec<&str> =
        sites.keys().map(|(.., reason)| &*reason.text).chain(is_interpreted.then_some(NEVER_COMPILED)).collect();
    reasons.sort_by_key(|&reason| (reason != NEVER_COMPILED, reason != HOT_TOO_BIG, reason));
    reasons.dedup();
    let row = Finding {
        sites: places.len() as u64,
        refusals: places.values().map(|counts| counts.refusals).sum(),
        calls: places.values().filter_map(|counts| counts.calls).reduce(u64::saturating_add),
        samples: has_samples.then_some(samples),
        is_too_big: reasons.contains(&HOT_TOO_BIG),
        reason: reasons.join("; "),
        is_interpreted,
        smallest_caller: places.keys().map(|(caller, _)| caller.as_ref()?.size).min().flatten(),
        method,
    };
    let callers = sites.into_iter().map(|((caller, offset, reason), counts)| Caller {
        callee: row.method.name.clone(),
        caller,
        offset,
        reason,
        counts,
    });
    let mut callers: Vec<_> = callers.collect();
    callers.sort_by_key(|caller| Reverse(caller.counts.calls));
    Some((row, callers))
}

/// A text log does not say which compilation a call belongs to. The jars do, if only one method
/// that C2 compiled has such a call at that offset.
struct Roots<'a>(HashMap<(u16, &'a str), BTreeSet<MethodName>>);

impl<'a> Roots<'a> {
    fn new(log: &Log, join: &'a Join<'_>) -> Self {
        let optimised = log.compiled.iter().filter(|&(_, &is_optimised)| is_optimised).map(|(&id, _)| &log.methods[id]);
        let optimised: BTreeSet<_> = optimised.map(|method| (&*method.class, &*method.name, method.size)).collect();
        let mut by_call = HashMap::<_, BTreeSet<_>>::default();
        for declared in join.all_declared().filter(|declared| {
            optimised.contains(&(&declared.row.class.name, declared.row.name(), Some(declared.row.size())))
        }) {
            let row = &declared.row;
            let name = MethodName {
                class: row.class.name.clone(),
                name: row.name().into(),
                descriptor: Some(row.descriptor().into()),
                size: Some(row.size()),
            };
            for (offset, callee) in &declared.calls {
                by_call.entry((*offset, &**callee)).or_default().insert(name.clone());
            }
        }
        Self(by_call)
    }

    fn caller_of(&self, log: &Log, refusal: &Refusal) -> Option<MethodName> {
        let candidates = self.0.get(&(refusal.offset?, &*log.methods[refusal.callee].name))?;
        candidates.first().filter(|_| candidates.len() == 1 && refusal.reason.compiler == Some(Compiler::C2)).cloned()
    }
}
