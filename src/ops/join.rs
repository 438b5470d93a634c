//! Finds the methods that a log names in the jars, and tells which of its names mean the same method.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Context, Error, Filters, MethodRow};
use crate::class::{self, Flow};
use crate::input::ClassNames;
use crate::jit::{Log, MethodId, MethodName};
use crate::scan::{Method, Operation};

/// What to find out about the methods of one name.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Questions {
    /// The size that advice should get them within.
    pub advice_limit: Option<u32>,
    /// Where they call the methods that need advice.
    pub calls: bool,
}

/// A method in a jar.
pub(super) struct Declared {
    pub row: MethodRow,
    pub suggestion: Option<String>,
    /// The offset and the callee's name of each such call.
    pub calls: Vec<(u16, String)>,
}

/// A method of the log, with all that is known of it.
#[derive(Clone)]
pub(super) struct Joined {
    /// Equal for all of the log's names for one method.
    pub name: MethodName,
    pub declared: Option<Arc<Declared>>,
    /// Why it is not joined, or not exactly.
    pub note: Option<String>,
    pub is_other_build: bool,
}

type Name<'a> = (&'a str, &'a str);

pub(super) struct Join<'a> {
    log: &'a Log,
    logged: HashMap<Name<'a>, BTreeSet<(&'a str, u32)>>,
    halves: HashMap<Name<'a>, Halves<'a>>,
    declared: HashMap<(String, String), Vec<Arc<Declared>>>,
}

/// What the files say of the methods of one name. A text log has only sizes, and a recording only descriptors.
#[derive(Default)]
struct Halves<'a> {
    descriptors: BTreeSet<&'a str>,
    sizes: BTreeSet<u32>,
}

impl<'a> Halves<'a> {
    /// The descriptor and the size, if nothing shows an overload.
    fn only_method(&self) -> Option<(&'a str, u32)> {
        if self.descriptors.len() > 1 || self.sizes.len() > 1 {
            return None;
        }
        Some((*self.descriptors.first()?, *self.sizes.first()?))
    }
}

impl<'a> Join<'a> {
    /// Scans `paths`, if there are any, for the `wanted` methods.
    pub fn new(
        context: &mut Context,
        (paths, filters): (&[PathBuf], &Filters),
        log: &'a Log,
        wanted: impl IntoIterator<Item = (MethodId, Questions)>,
    ) -> Result<Self, Error> {
        let mut lookup = Lookup {
            wanted: HashMap::default(),
            advised: HashSet::default(),
        };
        for (
            id,
            Questions {
                advice_limit,
                calls,
            },
        ) in wanted
        {
            let method = &log.methods[id];
            let questions = lookup
                .wanted
                .entry(&method.class)
                .or_default()
                .entry(&method.name)
                .or_default();
            questions.advice_limit = questions.advice_limit.into_iter().chain(advice_limit).min();
            questions.calls |= calls;
            if advice_limit.is_some() {
                lookup.advised.insert(&method.name);
            }
        }
        let names = ClassNames::Exactly(
            lookup
                .wanted
                .keys()
                .map(|class| {
                    class
                        .rsplit('.')
                        .next()
                        .unwrap_or(class)
                        .as_bytes()
                        .to_vec()
                })
                .collect(),
        );
        let mut found = if paths.is_empty() {
            Vec::new()
        } else {
            context.scan_named(paths, filters, names, &lookup)?
        };
        // As on a class path, the first jar counts; and within one, the newest variant.
        let place = |declared: &Declared| {
            let home = &declared.row.class.home;
            (
                paths
                    .iter()
                    .position(|path| home.jar.file.starts_with(path)),
                std::cmp::Reverse(home.release()),
                declared.row.clone(),
            )
        };
        found.sort_by_cached_key(place);

        let mut join = Self {
            log,
            logged: HashMap::default(),
            halves: HashMap::default(),
            declared: HashMap::default(),
        };
        for declared in found {
            join.declared
                .entry((
                    declared.row.class.name.clone(),
                    declared.row.name().to_owned(),
                ))
                .or_default()
                .push(Arc::new(declared));
        }
        for (_, method) in log.methods.iter() {
            let halves = join
                .halves
                .entry((&method.class, &method.name))
                .or_default();
            halves.descriptors.extend(method.descriptor.as_deref());
            halves.sizes.extend(method.size);
            if let Some(complete) = method.descriptor.as_deref().zip(method.size) {
                join.logged
                    .entry((&method.class, &method.name))
                    .or_default()
                    .insert(complete);
            }
        }
        Ok(join)
    }

    pub fn all_declared(&self) -> impl Iterator<Item = &Arc<Declared>> {
        self.declared.values().flatten()
    }

    pub fn resolve(&self, id: MethodId) -> Joined {
        let logged = &self.log.methods[id];
        let mut name = MethodName::clone(logged);
        let overloads = self
            .declared
            .get(&(name.class.clone(), name.name.clone()))
            .map_or(&[][..], Vec::as_slice);
        let halves = self
            .halves
            .get(&(&*logged.class, &*logged.name))
            .filter(|_| overloads.is_empty());
        let logged = self
            .logged
            .get(&(&*logged.class, &*logged.name))
            .into_iter()
            .flatten()
            .copied();
        // What this file lacks may be in another, and that is surer than a jar.
        complete(&mut name, logged);
        complete(&mut name, halves.and_then(Halves::only_method).into_iter());
        let has_unmatched_half =
            name.descriptor.is_none() && halves.is_some_and(|known| !known.descriptors.is_empty());
        let candidates = complete(
            &mut name,
            overloads
                .iter()
                .map(|declared| (declared.row.descriptor(), declared.row.size())),
        );

        let is_it = |declared: &&Arc<Declared>| {
            (Some(declared.row.descriptor()), Some(declared.row.size()))
                == (name.descriptor.as_deref(), name.size)
        };
        let declared = overloads.iter().find(is_it).cloned();
        let namesakes: BTreeSet<_> = overloads
            .iter()
            .filter(|other| {
                name.descriptor
                    .as_ref()
                    .is_none_or(|own| other.row.descriptor().starts_with(own))
            })
            .map(|other| other.row.size())
            .collect();
        let is_other_build = candidates == 0 && name.size > Some(0) && !overloads.is_empty();
        let note = match name.size {
            Some(size) if is_other_build => {
                let sizes = if namesakes.is_empty() {
                    "no such overload".to_owned()
                } else {
                    namesakes
                        .iter()
                        .map(u32::to_string)
                        .collect::<Vec<_>>()
                        .join(" or ")
                };
                Some(format!(
                    "the log has {size} bytes and the jar has {sizes}: the jar is another build, or the code was instrumented"
                ))
            }
            Some(_) if candidates > 1 => Some(format!(
                "{candidates} overloads have this size, and the log has no descriptors"
            )),
            None if candidates > 1 => Some(format!(
                "the jars have {candidates} versions of it, and the log has no size"
            )),
            Some(_) if has_unmatched_half => Some(
                "it has overloads, so only the jars can match it with what the other files say"
                    .to_owned(),
            ),
            _ => None,
        };
        Joined {
            name,
            declared,
            note,
            is_other_build,
        }
    }
}

/// Fills in the descriptor or the size if only one of the `known` fits. Returns how many do.
fn complete<'a>(name: &mut MethodName, known: impl Iterator<Item = (&'a str, u32)>) -> usize {
    let fits = |&(descriptor, size): &(&str, u32)| {
        name.descriptor
            .as_ref()
            .is_none_or(|own| descriptor.starts_with(own))
            && name.size.is_none_or(|own| own == size)
    };
    let fitting: BTreeSet<_> = known.filter(fits).collect();
    if let (Some(&(descriptor, size)), 1) = (fitting.first(), fitting.len()) {
        (name.descriptor, name.size) = (Some(descriptor.to_owned()), Some(size));
    }
    fitting.len()
}

struct Lookup<'a> {
    wanted: HashMap<&'a str, HashMap<&'a str, Questions>>,
    advised: HashSet<&'a str>,
}

impl Operation for Lookup<'_> {
    type Tally = Vec<Declared>;

    fn visit_method(
        &self,
        found: &mut Vec<Declared>,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        let Some(questions) = self
            .wanted
            .get(&*method.class.origin().name)
            .and_then(|names| names.get(&*method.member.name().decode()))
        else {
            return Ok(());
        };
        let advice = match questions.advice_limit {
            Some(limit) if method.code.size() > limit => method
                .instructions()
                .and_then(|instructions| {
                    crate::advice::Analysis::new(&method.member, method.code, instructions)
                })
                .map(|analysis| analysis.top_suggestion(limit)),
            _ => Ok(None),
        };
        let suggestion = advice.clone().unwrap_or_default();
        let instructions = if questions.calls {
            method.instructions()?
        } else {
            &[]
        };
        let calls = instructions
            .iter()
            .filter(|instruction| instruction.opcode.flow() == Flow::Call)
            .filter_map(|call| {
                let name = method
                    .class
                    .file
                    .pool()
                    .member(method.code.constant(call)?)
                    .ok()?
                    .name
                    .decode();
                self.advised
                    .contains(&*name)
                    .then(|| (call.offset, name.into_owned()))
            });
        found.push(Declared {
            row: MethodRow::new(method),
            suggestion,
            calls: calls.collect(),
        });
        advice.map(drop)
    }

    fn merge(&self, into: &mut Vec<Declared>, from: Vec<Declared>) {
        crate::scan::append(into, from);
    }
}
