//! Tells which of a log's names mean the same method, and which method of the jars that is.
//!
//! A text log has sizes but no descriptors, and a recording has descriptors but no sizes. A name gets what it lacks
//! from the one overload that fits it: first among those that other files give in full, and then among those in the
//! jars. If the jars lack the method and nothing shows an overload, a size and a descriptor from two files are taken
//! to belong together. Where none fits, or several do, a note says so.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::lookup::Declared;
use crate::jit::{Log, MethodId, MethodName};

/// A method of the log, with all that is known of it.
#[derive(Clone)]
pub(crate) struct Joined {
    /// Equal for all of the log's names for one method.
    pub name: MethodName,
    pub declared: Option<Arc<Declared>>,
    /// Why it is not joined, or not exactly.
    pub note: Option<String>,
    pub is_other_build: bool,
}

/// What tells apart the methods of one class and name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Overload<'a> {
    descriptor: &'a str,
    size: u32,
}

impl<'a> Overload<'a> {
    /// `None` unless the log gives both parts.
    fn logged(method: &'a MethodName) -> Option<Self> {
        Some(Self {
            descriptor: method.descriptor.as_deref()?,
            size: method.size?,
        })
    }

    fn declared(declared: &'a Declared) -> Self {
        Self {
            descriptor: declared.row.descriptor(),
            size: declared.row.size(),
        }
    }

    /// Some profilers leave out the result, so a descriptor need only start alike.
    fn fits_descriptor(self, method: &MethodName) -> bool {
        let descriptor = method.descriptor.as_deref();
        descriptor.is_none_or(|start| self.descriptor.starts_with(start))
    }

    fn fits(self, method: &MethodName) -> bool {
        self.fits_descriptor(method) && method.size.is_none_or(|size| size == self.size)
    }
}

/// What the files and the jars say of the methods of one class and name.
#[derive(Default)]
struct Namesakes<'a> {
    /// Those that some file gives in full.
    logged: BTreeSet<Overload<'a>>,
    descriptors: BTreeSet<&'a str>,
    sizes: BTreeSet<u32>,
    /// In the order of the class path.
    declared: Vec<Arc<Declared>>,
}

impl<'a> Namesakes<'a> {
    /// The descriptor and the size that the files give, if nothing shows an overload.
    fn only_method(&self) -> Option<Overload<'a>> {
        if self.descriptors.len() > 1 || self.sizes.len() > 1 {
            return None;
        }
        Some(Overload {
            descriptor: self.descriptors.first()?,
            size: *self.sizes.first()?,
        })
    }

    fn in_jars(&self) -> impl Iterator<Item = Overload<'_>> {
        self.declared
            .iter()
            .map(|declared| Overload::declared(declared))
    }

    /// The sizes that the jars have for this descriptor, in words.
    fn sizes_in_jars(&self, method: &MethodName) -> String {
        let fitting = self
            .in_jars()
            .filter(|overload| overload.fits_descriptor(method));
        let sizes: BTreeSet<u32> = fitting.map(|overload| overload.size).collect();
        if sizes.is_empty() {
            return "no such overload".to_owned();
        }
        let words: Vec<String> = sizes.iter().map(u32::to_string).collect();
        words.join(" or ")
    }
}

pub(crate) struct Join<'a> {
    log: &'a Log,
    /// By class, and then by name. It has every method of the log.
    namesakes: HashMap<&'a str, HashMap<&'a str, Namesakes<'a>>>,
}

impl<'a> Join<'a> {
    /// `found` is what a [`Lookup`](super::Lookup) found in the jars of `class_path`.
    pub(crate) fn new(log: &'a Log, mut found: Vec<Declared>, class_path: &[PathBuf]) -> Self {
        let mut by_class = HashMap::<&str, HashMap<&str, Namesakes<'_>>>::default();
        for (_, method) in log.methods.iter() {
            let of_class = by_class.entry(&method.class).or_default();
            let namesakes = of_class.entry(&method.name).or_default();
            if let Some(descriptor) = &method.descriptor {
                namesakes.descriptors.insert(descriptor);
            }
            if let Some(size) = method.size {
                namesakes.sizes.insert(size);
            }
            if let Some(overload) = Overload::logged(method) {
                namesakes.logged.insert(overload);
            }
        }

        // As on a class path, the first jar counts; and within one, the newest variant.
        found.sort_by_cached_key(|declared| {
            let root = &declared.row.class.root;
            let position = class_path
                .iter()
                .position(|path| root.jar.file.starts_with(path));
            (position, Reverse(root.release()), declared.row.clone())
        });
        for declared in found {
            let identity = declared.row.identity();
            if let Some(of_class) = by_class.get_mut(identity.class)
                && let Some(namesakes) = of_class.get_mut(identity.name)
            {
                namesakes.declared.push(Arc::new(declared));
            }
        }
        Self {
            log,
            namesakes: by_class,
        }
    }

    pub(super) fn all_declared(&self) -> impl Iterator<Item = &Arc<Declared>> {
        let namesakes = self.namesakes.values().flat_map(HashMap::values);
        namesakes.flat_map(|namesakes| &namesakes.declared)
    }

    pub(super) fn resolve(&self, id: MethodId) -> Joined {
        let mut name = MethodName::clone(&self.log.methods[id]);
        let namesakes = &self.namesakes[name.class.as_str()][name.name.as_str()];
        let is_in_jars = !namesakes.declared.is_empty();

        // What this file lacks may be in another, and that is surer than a jar.
        complete(&mut name, namesakes.logged.iter().copied());
        if !is_in_jars {
            complete(&mut name, namesakes.only_method());
        }
        let candidates = complete(&mut name, namesakes.in_jars());

        let overload = Overload::logged(&name);
        let mut in_jars = namesakes.declared.iter();
        let declared = in_jars.find(|declared| Some(Overload::declared(declared)) == overload);
        let is_other_build = is_in_jars && candidates == 0 && name.size > Some(0);
        let is_ambiguous =
            !is_in_jars && name.descriptor.is_none() && !namesakes.descriptors.is_empty();
        let note = match name.size {
            Some(size) if is_other_build => {
                let sizes = namesakes.sizes_in_jars(&name);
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
            Some(_) if is_ambiguous => Some(
                "it has overloads, so only the jars can match it with what the other files say"
                    .to_owned(),
            ),
            _ => None,
        };
        Joined {
            name,
            declared: declared.cloned(),
            note,
            is_other_build,
        }
    }
}

/// Fills in the descriptor or the size if only one of the `known` fits. Returns how many do.
fn complete<'a>(name: &mut MethodName, known: impl IntoIterator<Item = Overload<'a>>) -> usize {
    let fitting: BTreeSet<_> = known
        .into_iter()
        .filter(|overload| overload.fits(name))
        .collect();
    if fitting.len() == 1
        && let Some(only) = fitting.first()
    {
        name.identity.descriptor = Some(only.descriptor.to_owned());
        name.size = Some(only.size);
    }
    fitting.len()
}
