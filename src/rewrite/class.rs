//! Splits the chosen methods of one class.
//!
//! The class that comes out is read again from its bytes, and each method that was written is checked against what
//! its original assumed. If one fails, the class is made again without it.

use std::collections::BTreeMap;

use super::encode::{LONGEST_ROUTINE, encode};
use super::kotlin::InlineCode;
use super::refusal::Refusal;
use super::split::Splitter;
use super::workshop::Workshop;
use crate::class::write::{NewMethod, write_class};
use crate::class::{ClassFile, Code, Index, Lines, Member, access};
use crate::flow::{self, Flaw, KnownSubtypes, Lifted, Symbols};
use crate::hotspot::BranchCounts;

/// The first class version in which an interface can have private methods.
const PRIVATE_INTERFACE_METHODS: u16 = 52;

/// What stays of a statement that sets a final field, when its value has moved.
const FINAL_WRITE_BYTES: u32 = 8;

/// A method to split.
#[derive(Debug, Clone, Copy)]
pub struct Task<'a> {
    /// Its position among the methods of its class.
    pub position: usize,
    /// How often the branch at each offset was taken and not taken, if a run has shown that.
    pub branch_counts: Option<&'a BranchCounts>,
}

/// What a method has become.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Split {
    /// Its own bytes.
    pub size: u32,
    /// How many helpers it has.
    pub helpers: usize,
    /// The bytes of the largest.
    pub largest_helper: u32,
}

/// What has become of a class.
#[derive(Debug)]
pub struct SplitClass {
    /// `None` if no method has changed.
    pub bytes: Option<Vec<u8>>,
    /// One for each task.
    pub outcomes: Vec<Result<Split, Refusal>>,
}

/// Brings the methods of `tasks`, and the helpers that they get, within `limit` bytes.
pub fn split_class(class: &ClassFile<'_>, tasks: &[Task<'_>], limit: u32) -> SplitClass {
    let mut refusals: Vec<Option<Refusal>> = refuse_kotlin_inline(class, tasks);
    loop {
        let attempt = Attempt::make(class, tasks, &mut refusals, limit.min(LONGEST_ROUTINE));
        let failed = attempt.failed_tasks(class);
        if failed.is_empty() {
            let mut outcomes: Vec<_> = refusals
                .into_iter()
                .map(|refusal| Err(refusal.unwrap_or(Refusal::FailedCheck)))
                .collect();
            for written in &attempt.written {
                outcomes[written.task] = Ok(written.split);
            }
            return SplitClass {
                bytes: attempt.bytes,
                outcomes,
            };
        }
        for task in failed {
            refusals[task] = Some(if attempt.bytes.is_some() {
                Refusal::FailedCheck
            } else {
                Refusal::ClassFull
            });
        }
    }
}

fn refuse_kotlin_inline(class: &ClassFile<'_>, tasks: &[Task<'_>]) -> Vec<Option<Refusal>> {
    let methods: Vec<Member<'_>> = class.methods().collect();
    let inline_code = InlineCode::of(class);
    let mut refusals = vec![None; tasks.len()];
    for (task, refusal) in tasks.iter().zip(&mut refusals) {
        if inline_code.includes(&methods[task.position]) {
            *refusal = Some(Refusal::KotlinInline);
        }
    }
    refusals
}

struct Attempt {
    bytes: Option<Vec<u8>>,
    written: Vec<Written>,
}

/// A method that was split.
struct Written {
    task: usize,
    split: Split,
    /// Its position and those of its helpers among the methods of the new class.
    positions: Vec<usize>,
    subtypes: KnownSubtypes,
}

struct NewMethods {
    code: Vec<u8>,
    helpers: Vec<NewMethod>,
    split: Split,
    subtypes: KnownSubtypes,
}

impl Attempt {
    /// Tries the tasks that have no refusal, and gives one to those that fail.
    fn make(
        class: &ClassFile<'_>,
        tasks: &[Task<'_>],
        refusals: &mut [Option<Refusal>],
        limit: u32,
    ) -> Self {
        let methods: Vec<Member<'_>> = class.methods().collect();
        let mut workshop = Workshop::new(class);
        let (mut codes, mut helpers, mut written) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (number, task) in tasks.iter().enumerate() {
            if refusals[number].is_some() {
                continue;
            }
            let mark = workshop.pool.mark();
            match split_method(
                &mut workshop,
                &methods[task.position],
                task.branch_counts,
                limit,
            ) {
                Ok(new) => {
                    let first_helper = methods.len() + helpers.len();
                    let positions = [task.position]
                        .into_iter()
                        .chain(first_helper..first_helper + new.helpers.len())
                        .collect();
                    written.push(Written {
                        task: number,
                        split: new.split,
                        positions,
                        subtypes: new.subtypes,
                    });
                    codes.insert(task.position, new.code);
                    helpers.extend(new.helpers);
                }
                Err(refusal) => {
                    workshop.pool.go_back(mark);
                    refusals[number] = Some(refusal);
                }
            }
        }
        let bytes = if written.is_empty() {
            None
        } else {
            write_class(class, &workshop.pool, &codes, &helpers).ok()
        };
        Self { bytes, written }
    }

    fn failed_tasks(&self, original: &ClassFile<'_>) -> Vec<usize> {
        let mut index = Index::default();
        let parsed = self
            .bytes
            .as_ref()
            .and_then(|bytes| ClassFile::parse(bytes, &mut index).ok());
        let Some(class) = parsed.filter(|class| class.name() == original.name()) else {
            return self.written.iter().map(|written| written.task).collect();
        };
        let methods: Vec<Member<'_>> = class.methods().collect();
        let mut symbols = Symbols::new(&class);
        let mut failed = Vec::new();
        for written in &self.written {
            if !written
                .positions
                .iter()
                .all(|&position| is_valid(&methods[position], &written.subtypes, &mut symbols))
            {
                failed.push(written.task);
            }
        }
        failed
    }
}

fn lift<'a>(
    method: &Member<'a>,
    code: &Code<'a>,
    symbols: &mut Symbols<'a>,
) -> Result<Lifted, Flaw> {
    let mut instructions = Vec::new();
    code.decode(&mut instructions)?;
    flow::lift(method, code, &instructions, symbols)
}

fn is_valid<'a>(method: &Member<'a>, subtypes: &KnownSubtypes, symbols: &mut Symbols<'a>) -> bool {
    let Some(code) = method.code() else {
        return false;
    };
    let verified =
        lift(method, &code, symbols).and_then(|lifted| flow::verify(&lifted.routine, symbols));
    verified.is_ok_and(|verified| subtypes.prove(&verified, symbols))
}

fn split_method<'a>(
    workshop: &mut Workshop<'a>,
    method: &Member<'a>,
    counts: Option<&BranchCounts>,
    limit: u32,
) -> Result<NewMethods, Refusal> {
    let class = workshop.class;
    let is_interface = class.access() & access::INTERFACE != 0;
    if is_interface && class.version() < PRIVATE_INTERFACE_METHODS {
        return Err(Refusal::OldInterface);
    }
    if is_interface && class.methods().all(|method| method.name() == "<clinit>") {
        return Err(Refusal::FirstMethod);
    }
    let code = method.code().ok_or(Refusal::Stuck(0))?;
    let Lifted {
        mut routine,
        declares_frames,
    } = lift(method, &code, &mut workshop.symbols)?;
    let verified = flow::verify(&routine, &mut workshop.symbols)?;
    let subtypes = KnownSubtypes::new(&verified, &workshop.symbols);
    let final_writes = flow::pin(&mut routine, class);
    flow::estimate(&mut routine, counts);
    workshop.passing.learn_from(&routine, &workshop.symbols);
    workshop.start_method();

    let mut splitter = Splitter {
        workshop,
        method,
        limit,
        helpers: Vec::new(),
    };
    let routine = splitter.split(routine).map_err(|refusal| match refusal {
        Refusal::Stuck(size)
            if final_writes * FINAL_WRITE_BYTES > size.saturating_sub(limit) / 2 =>
        {
            Refusal::FinalFields(size.min(code.size()))
        }
        Refusal::Stuck(size) => Refusal::Stuck(size.min(code.size())),
        // The original was valid.
        Refusal::Unverifiable(_) => Refusal::FailedCheck,
        other => other,
    })?;
    let made = splitter.helpers;

    let lines = Lines::of(&code);
    let mut attribute = |routine| -> Result<Vec<u8>, Refusal> {
        Ok(encode(routine, &lines, declares_frames, workshop)?.attribute(&mut workshop.pool)?)
    };
    let mut helpers = Vec::with_capacity(made.len());
    for (declaration, routine) in &made {
        helpers.push(NewMethod {
            access: declaration.access,
            name: declaration.name,
            descriptor: declaration.descriptor,
            code: attribute(routine)?,
        });
    }
    let largest_helper = made
        .iter()
        .map(|(_, routine)| routine.size())
        .max()
        .unwrap_or(0);
    let split = Split {
        size: routine.size(),
        helpers: helpers.len(),
        largest_helper,
    };
    Ok(NewMethods {
        code: attribute(&routine)?,
        helpers,
        split,
        subtypes,
    })
}
