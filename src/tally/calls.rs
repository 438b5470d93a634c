//! Call sites by callee.
//!
//! While a class is visited, its sites are counted by pool index, which needs no name. Each callee is then looked up
//! once, when the class is left.

use super::counter::Counted;
use super::reference::{Reference, ReferenceCounter};
use crate::class::{self, Bootstraps, ClassFile, Flow, MemberRef, Opcode, Utf8};
use crate::scan::{Class, Method, Operation};

/// A method and the way it is called.
#[derive(Debug)]
pub(crate) struct Call {
    /// Its names are the method's name and descriptor, or those of a [`DynamicSite`], which start with the same two.
    reference: Reference,
}

impl Call {
    pub(crate) fn opcode(&self) -> Opcode {
        self.reference.opcode()
    }

    /// The class of the method, dotted. For `invokedynamic`, it is the caller's.
    pub(crate) fn class(&self) -> &str {
        self.reference.class()
    }

    /// The name of the method or the call site.
    pub(crate) fn method(&self) -> Utf8<'_> {
        self.reference.names().next().unwrap_or_default()
    }

    /// The descriptor of the method or the call site.
    pub(crate) fn descriptor(&self) -> Utf8<'_> {
        self.reference.names().nth(1).unwrap_or_default()
    }

    /// The bootstrap method of an `invokedynamic`, with its class.
    pub(crate) fn bootstrap(&self) -> Option<String> {
        let site = self.dynamic_site()?;
        qualified(site.bootstrap_class, site.bootstrap_name)
    }

    /// The method that a lambda runs, with its class and descriptor.
    pub(crate) fn target(&self) -> Option<String> {
        let target = self.dynamic_site()?.target;
        Some(qualified(target.class, target.name)? + &target.descriptor.decode())
    }

    fn dynamic_site(&self) -> Option<DynamicSite<'_>> {
        if self.opcode() != Opcode::INVOKEDYNAMIC {
            return None;
        }
        DynamicSite::from_names(self.reference.names())
    }
}

fn qualified(class: Utf8<'_>, method: Utf8<'_>) -> Option<String> {
    if class.0.is_empty() {
        return None;
    }
    Some(class.dotted() + "." + &method.decode())
}

/// What tells one `invokedynamic` from another.
struct DynamicSite<'a> {
    name: Utf8<'a>,
    descriptor: Utf8<'a>,
    bootstrap_class: Utf8<'a>,
    bootstrap_name: Utf8<'a>,
    /// Its names are empty unless the site makes a lambda.
    target: MemberRef<'a>,
}

impl<'a> DynamicSite<'a> {
    fn to_names(&self) -> [Utf8<'a>; 7] {
        [
            self.name,
            self.descriptor,
            self.bootstrap_class,
            self.bootstrap_name,
            self.target.class,
            self.target.name,
            self.target.descriptor,
        ]
    }

    fn from_names(mut names: impl Iterator<Item = Utf8<'a>>) -> Option<Self> {
        Some(Self {
            name: names.next()?,
            descriptor: names.next()?,
            bootstrap_class: names.next()?,
            bootstrap_name: names.next()?,
            target: MemberRef {
                class: names.next()?,
                name: names.next()?,
                descriptor: names.next()?,
            },
        })
    }
}

/// Counts call sites by callee.
pub(crate) struct CallCount;

/// The five invoke instructions have consecutive opcodes.
const KINDS: usize = 5;

/// A callee within one class.
#[derive(Debug, Clone, Copy)]
struct Callee {
    pool_index: u16,
    opcode: Opcode,
}

impl Callee {
    #[inline]
    fn kind(self) -> usize {
        usize::from(self.opcode.byte() - Opcode::INVOKEVIRTUAL.byte())
    }
}

/// The calls seen so far.
#[derive(Debug, Default)]
pub(crate) struct Calls {
    by_name: ReferenceCounter,
    /// The current class's sites by pool index and kind.
    sites: Vec<[u32; KINDS]>,
    /// The entries of `sites` that are not zero.
    callees: Vec<Callee>,
}

impl Calls {
    /// The callees with their numbers of call sites, most called first.
    pub(crate) fn ranked(self) -> Vec<Counted<Call>> {
        let rows = self.by_name.ranked().into_iter();
        rows.map(|row| row.map(|reference| Call { reference }))
            .collect()
    }

    #[inline]
    fn add_site(&mut self, callee: Callee) {
        let index = usize::from(callee.pool_index);
        if index >= self.sites.len() {
            self.sites.resize(index + 1, [0; KINDS]);
        }
        let sites = &mut self.sites[index][callee.kind()];
        if *sites == 0 {
            self.callees.push(callee);
        }
        *sites += 1;
    }
}

impl Operation for CallCount {
    type Tally = Calls;

    #[inline]
    fn visit_method(&self, calls: &mut Calls, method: &Method<'_>) -> Result<(), class::Error> {
        for instruction in method.instructions()? {
            if instruction.opcode.flow() == Flow::Call {
                calls.add_site(Callee {
                    pool_index: method.code.constant(instruction).unwrap_or(0),
                    opcode: instruction.opcode,
                });
            }
        }
        Ok(())
    }

    fn leave_class(&self, calls: &mut Calls, class: &Class<'_>) -> Result<(), class::Error> {
        let mut lookup = Lookup {
            file: class.file,
            bootstraps: None,
        };
        let mut outcome = Ok(());
        for callee in calls.callees.drain(..) {
            let sites = &mut calls.sites[usize::from(callee.pool_index)][callee.kind()];
            let count = std::mem::take(sites).into();
            // The loop goes on after a bad constant, which must not leave counts behind for the next class.
            outcome = outcome.and(lookup.count(callee, count, &mut calls.by_name));
        }
        outcome
    }

    fn merge(&self, into: &mut Calls, from: Calls) {
        into.by_name.merge(from.by_name);
    }
}

/// Finds the names of one class's callees.
struct Lookup<'a> {
    file: &'a ClassFile<'a>,
    /// Read for the first `invokedynamic`.
    bootstraps: Option<Result<Bootstraps<'a>, class::Error>>,
}

impl<'a> Lookup<'a> {
    fn count(
        &mut self,
        callee: Callee,
        count: u64,
        by_name: &mut ReferenceCounter,
    ) -> Result<(), class::Error> {
        if callee.opcode == Opcode::INVOKEDYNAMIC {
            let names = self.dynamic_site(callee.pool_index)?.to_names();
            by_name.add(callee.opcode, self.file.name(), &names, count);
        } else {
            let method = self.file.pool().member(callee.pool_index)?;
            let names = [method.name, method.descriptor];
            by_name.add(callee.opcode, method.class, &names, count);
        }
        Ok(())
    }

    fn dynamic_site(&mut self, pool_index: u16) -> Result<DynamicSite<'a>, class::Error> {
        let (name, descriptor) = self.file.pool().call_site(pool_index)?;
        let linkage = match self
            .bootstraps
            .get_or_insert_with(|| Bootstraps::of(self.file))
        {
            Ok(bootstraps) => bootstraps.linkage(pool_index)?,
            Err(error) => return Err(*error),
        };
        Ok(DynamicSite {
            name,
            descriptor,
            bootstrap_class: linkage.bootstrap.class,
            bootstrap_name: linkage.bootstrap.name,
            target: linkage.target.unwrap_or_default(),
        })
    }
}
