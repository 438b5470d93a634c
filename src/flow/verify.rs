//! Checks a routine as the JVM's verifier would, but for the class hierarchy.
//!
//! What only the hierarchy could confirm comes back as a list of assumptions. Code that was made from a valid method
//! is valid if it assumes nothing that the original did not, and then the verifier loads no further class for it.

use foldhash::{HashMap, HashSet};

use super::flaw::{Flaw, within_limit};
use super::machine::{Machine, Refused, require};
use super::op::Action;
use super::routine::Routine;
use super::symbols::Symbols;
use super::types::{ClassId, Frame, Type};
use super::units::Position;
use crate::class::Opcode;

pub(crate) struct Verified {
    /// Pairs of a class and one that it is used as.
    pub assumptions: Vec<(ClassId, ClassId)>,
    pub deepest_stack: usize,
}

pub(crate) fn verify(routine: &Routine, symbols: &mut Symbols<'_>) -> Result<Verified, Flaw> {
    let mut frames: Vec<Option<&Frame>> = vec![None; routine.ops.len()];
    for (position, frame) in &routine.frames {
        frames[*position] = Some(frame);
    }
    let mut machine = Machine::new(routine, symbols);
    machine.assumptions = Some(Vec::new());
    let (mut deepest_stack, mut steps) = (0, 0);
    let mut is_fallen_into = true;
    for (position, op) in routine.ops.iter().enumerate() {
        let refused = |Refused| Flaw::Unverifiable(op.origin);
        match frames[position] {
            Some(frame) if is_fallen_into => jump(&mut machine, Some(frame)).map_err(refused)?,
            Some(_) => {}
            None => require(is_fallen_into).map_err(refused)?,
        }
        if let Some(frame) = frames[position] {
            machine.enter(frame);
        }
        deepest_stack = deepest_stack.max(machine.frame.stack.len());
        steps += check_handlers(&mut machine, routine, position, &frames).map_err(refused)?;
        machine.step(op)?;
        deepest_stack = deepest_stack.max(machine.frame.stack.len());
        for target in op.action.targets() {
            steps += machine.frame.locals.len();
            jump(&mut machine, frames[target]).map_err(refused)?;
        }
        within_limit(steps / 8)?;
        is_fallen_into =
            op.action.falls_through() && !matches!(op.action, Action::Jump(Opcode::JSR, _));
    }
    let mut assumptions = machine.assumptions.unwrap_or_default();
    assumptions.sort_unstable();
    assumptions.dedup();
    Ok(Verified {
        assumptions,
        deepest_stack,
    })
}

/// Returns the steps that it took.
fn check_handlers(
    machine: &mut Machine<'_, '_>,
    routine: &Routine,
    position: Position,
    frames: &[Option<&Frame>],
) -> Result<usize, Refused> {
    let has_new_locals = std::mem::take(&mut machine.has_new_locals);
    let mut steps = routine.catches.len() / 4;
    for catch in routine
        .catches
        .iter()
        .filter(|catch| catch.covered.contains(&position))
    {
        if has_new_locals || position == catch.covered.start {
            let frame = frames[catch.handler].ok_or(Refused)?;
            let &[exception] = &frame.stack[..] else {
                return Err(Refused);
            };
            machine.use_as(Type::Object(catch.class), exception)?;
            fit_locals(machine, frame)?;
            steps += frame.locals.len();
        }
    }
    Ok(steps)
}

fn jump(machine: &mut Machine<'_, '_>, target: Option<&Frame>) -> Result<(), Refused> {
    let target = target.ok_or(Refused)?;
    require(machine.frame.stack.len() == target.stack.len())?;
    for (depth, &wanted) in target.stack.iter().enumerate() {
        machine.use_as(machine.frame.stack[depth], wanted)?;
    }
    fit_locals(machine, target)
}

fn fit_locals(machine: &mut Machine<'_, '_>, target: &Frame) -> Result<(), Refused> {
    for (slot, &wanted) in (0..).zip(&target.locals) {
        machine.use_as(machine.frame.local(slot), wanted)?;
    }
    Ok(())
}

/// Which classes a valid method shows to be subtypes of which.
#[derive(Default)]
pub(crate) struct KnownSubtypes {
    supertypes: HashMap<Vec<u8>, Vec<Vec<u8>>>,
}

impl KnownSubtypes {
    pub(crate) fn new(verified: &Verified, symbols: &Symbols<'_>) -> Self {
        let mut known = Self::default();
        for &(class, supertype) in &verified.assumptions {
            known
                .supertypes
                .entry(symbols.name(class).to_vec())
                .or_default()
                .push(symbols.name(supertype).to_vec());
        }
        known
    }

    /// Whether all that `verified` assumes follows from these.
    pub(crate) fn prove(&self, verified: &Verified, symbols: &Symbols<'_>) -> bool {
        verified
            .assumptions
            .iter()
            .all(|&(class, supertype)| self.leads_to(symbols.name(class), symbols.name(supertype)))
    }

    fn leads_to(&self, class: &[u8], supertype: &[u8]) -> bool {
        let (mut waiting, mut seen) = (vec![class], HashSet::default());
        while let Some(class) = waiting.pop() {
            if class == supertype {
                return true;
            }
            if seen.insert(class) {
                waiting.extend(
                    self.supertypes
                        .get(class)
                        .into_iter()
                        .flatten()
                        .map(Vec::as_slice),
                );
            }
        }
        false
    }
}
