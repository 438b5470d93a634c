//! The most called methods.

use super::counter::{self, Reference, ReferenceCounter};
use super::{Command, Context, Error, Inputs};
use crate::class::{self, Bootstraps, Flow, MemberRef, Opcode, Utf8};
use crate::report::{Report, Table};
use crate::scan::{Class, Method, Operation};

/// Count the call sites of each method, by kind of call
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// What to scan.
    #[command(flatten)]
    pub inputs: Inputs,
}

impl Command for Options {
    fn run(&self, context: &mut Context) -> Result<Report, Error> {
        let rows = context.scan(&self.inputs, &CallCount)?.ranked();
        let (sites, callees) = (counter::total(&rows), rows.len() as u64);
        let table = Table::of("calls", rows)
            .text("kind", |row| row.0.0.opcode().mnemonic().into())
            .path("class", |row| row.0.0.class().into())
            .text("method", |row| row.0.method().decode().into())
            .text("descriptor", |row| row.0.descriptor().decode().into())
            .detail(1)
            .integer("count", |row| row.1)
            .path("bootstrap", |row| row.0.bootstrap().into())
            .detail(3)
            .path("target", |row| row.0.target().into())
            .detail(2);
        Ok(Report::new("The most called methods", [table.build()])
            .count(sites, "calls")
            .count(callees, "methods called"))
    }
}

/// A method and the way it is called. For `invokedynamic`, the class is the caller.
#[derive(Debug)]
pub struct Call(pub Reference);

impl Call {
    /// The name of the method or the call site.
    pub fn method(&self) -> Utf8<'_> {
        self.0.name(0)
    }

    /// The descriptor of the method or the call site.
    pub fn descriptor(&self) -> Utf8<'_> {
        self.0.name(1)
    }

    /// The bootstrap method of an `invokedynamic`, with its class.
    pub fn bootstrap(&self) -> Option<String> {
        self.linked(2)
    }

    /// The method that a lambda runs, with its class and descriptor.
    pub fn target(&self) -> Option<String> {
        Some(self.linked(4)? + &self.0.name(6).decode())
    }

    fn linked(&self, position: usize) -> Option<String> {
        let class = (self.0.opcode() == Opcode::INVOKEDYNAMIC).then(|| self.0.name(position))?;
        (!class.0.is_empty()).then(|| class.dotted() + "." + &self.0.name(position + 1).decode())
    }
}

/// Counts call sites by callee.
#[derive(Debug, Clone, Copy)]
pub struct CallCount;

/// The calls seen so far.
#[derive(Debug, Default)]
pub struct Calls {
    names: ReferenceCounter,
    /// The current class's sites by pool index and kind. Each callee is then looked up once for the class.
    sites: Vec<[u32; KINDS]>,
    used: Vec<(u16, Opcode)>,
}

const KINDS: usize = 5;

fn kind_number(opcode: Opcode) -> usize {
    usize::from(opcode.byte() - Opcode::INVOKEVIRTUAL.byte())
}

impl Calls {
    /// The callees with their numbers of call sites, most called first.
    pub fn ranked(self) -> Vec<(Call, u64)> {
        self.names
            .ranked()
            .into_iter()
            .map(|(names, count)| (Call(names), count))
            .collect()
    }
}

impl Operation for CallCount {
    type Tally = Calls;

    #[inline]
    fn visit_method(&self, calls: &mut Calls, method: &Method<'_>) -> Result<(), class::Error> {
        for call in method
            .instructions()?
            .iter()
            .filter(|instruction| instruction.opcode.flow() == Flow::Call)
        {
            let index = method.code.constant(call).unwrap_or(0);
            calls
                .sites
                .resize(calls.sites.len().max(usize::from(index) + 1), [0; KINDS]);
            let sites = &mut calls.sites[usize::from(index)][kind_number(call.opcode)];
            calls
                .used
                .extend((*sites == 0).then_some((index, call.opcode)));
            *sites += 1;
        }
        Ok(())
    }

    fn leave_class(
        &self,
        Calls { names, sites, used }: &mut Calls,
        class: &Class<'_>,
    ) -> Result<(), class::Error> {
        let (pool, mut bootstraps) = (class.file.pool(), None);
        let counted = used.drain(..).map(|(index, opcode)| {
            let count = std::mem::take(&mut sites[usize::from(index)][kind_number(opcode)]).into();
            if opcode != Opcode::INVOKEDYNAMIC {
                let MemberRef {
                    class,
                    name,
                    descriptor,
                } = pool.member(index)?;
                names.add(opcode, class, &[name, descriptor], count);
                return Ok(());
            }
            let (name, descriptor) = pool.call_site(index)?;
            let linkage = bootstraps
                .get_or_insert_with(|| Bootstraps::of(class.file))
                .as_ref()
                .map_err(|error| *error)?
                .linkage(index)?;
            let (bootstrap, target) = (linkage.bootstrap, linkage.target.unwrap_or_default());
            let linked = [
                name,
                descriptor,
                bootstrap.class,
                bootstrap.name,
                target.class,
                target.name,
                target.descriptor,
            ];
            names.add(opcode, class.file.name(), &linked, count);
            Ok(())
        });
        // One bad constant must not leave the other counts behind for the next class.
        counted.fold(Ok(()), Result::and)
    }

    fn merge(&self, into: &mut Calls, from: Calls) {
        into.names.merge(from.names);
    }
}
