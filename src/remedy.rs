//! Advice for a method in a jar: the moves by hand and, where those will not do, the command that splits it.
//!
//! The command is offered only after the split has been tried, so it does what it says.

use crate::advice::{Analysis, Plan, Suggestion, generator};
use crate::class;
use crate::hotspot::{BranchCounts, HUGE_METHOD_LIMIT};
use crate::input::{Obstacle, Place};
use crate::rewrite::{Task, split_class};
use crate::scan::Method;

/// The size to get within: `limit`, but for a method that first has to be compiled at all.
pub(crate) fn target(size: u32, limit: u32) -> u32 {
    if size > HUGE_METHOD_LIMIT {
        limit.max(HUGE_METHOD_LIMIT)
    } else {
        limit
    }
}

/// `101 bytes less and it is compiled`; `None` unless that is what reaching `target` gives.
pub(crate) fn goal(size: u32, target: u32) -> Option<String> {
    match size.checked_sub(target) {
        Some(excess @ 1..) if target == HUGE_METHOD_LIMIT => {
            let plural = if excess == 1 { "" } else { "s" };
            Some(format!("{excess} byte{plural} less and it is compiled"))
        }
        _ => None,
    }
}

pub(crate) fn analyse<'a>(
    method: &'a Method<'_>,
    counts: Option<&'a BranchCounts>,
) -> Result<Analysis<'a>, class::Error> {
    let analysis = Analysis::new(&method.member, method.code, method.instructions()?)?;
    Ok(analysis.with_branch_counts(counts))
}

pub(crate) fn plan(method: &Method<'_>, analysis: &Analysis<'_>, target: u32) -> Plan {
    let mut plan = analysis.plan(target);
    if method.code.size() <= target {
        return plan;
    }
    let is_enough = plan.size_after.is_some_and(|size| size <= target);
    let (place, reason) = match generator(method.class.file) {
        Some(tool) => (
            0,
            format!("{tool} wrote this code, so let jarscan split it"),
        ),
        None if !is_enough => (1, "jarscan can split it".to_owned()),
        None if target >= HUGE_METHOD_LIMIT => {
            (plan.suggestions.len(), "or let jarscan split it".to_owned())
        }
        None => return plan,
    };
    if let Some(fix) = fix(method, target, &reason) {
        plan.suggestions.insert(place, fix);
    }
    plan
}

/// The goal, if it is to be compiled, and the first thing to do.
pub(crate) fn headline(
    method: &Method<'_>,
    counts: Option<&BranchCounts>,
    target: u32,
) -> Result<Option<String>, class::Error> {
    let headline = plan(method, &analyse(method, counts)?, target).headline();
    Ok(match goal(method.code.size(), target) {
        Some(goal) => headline.map(|headline| format!("{goal}: {headline}")),
        None => headline,
    })
}

/// `None` if `fix` would keep the method as it is.
fn fix(method: &Method<'_>, target: u32, reason: &str) -> Option<Suggestion> {
    let (class, member) = (method.class, &method.member);
    let jar = &class.root.jar;
    if matches!(jar.obstacle, Some(Obstacle::Image | Obstacle::Damaged)) {
        return None;
    }
    let position = class.file.methods().position(|other| {
        other.name() == member.name() && other.descriptor() == member.descriptor()
    })?;
    let task = Task {
        position,
        branch_counts: None,
    };
    let split = split_class(class.file, &[task], target)
        .outcomes
        .pop()?
        .ok()?;

    let (path, destination) = match class.place {
        Place::File(file) => (&file.path, "--in-place"),
        Place::Entry(..)
            if jar
                .file
                .parent()
                .is_some_and(|folder| folder.ends_with("fixed")) =>
        {
            (&jar.file, "--in-place")
        }
        Place::Entry(..) => (&jar.file, "--into fixed"),
    };
    let mut path = path.to_string_lossy().into_owned();
    if path.starts_with('-') {
        path.insert_str(0, "./");
    }
    let mut command = format!(
        "jarscan fix {} {destination}",
        shlex::try_quote(&path).ok()?
    );
    if jar.obstacle == Some(Obstacle::Signed) {
        command += " --drop-signatures";
    }
    if target != HUGE_METHOD_LIMIT {
        command += &format!(" --freq-inline {target}");
    }
    if target != HUGE_METHOD_LIMIT || member.name() == "<clinit>" {
        let name = format!("{}.{}", class.origin().name, member.name().decode());
        command += &format!(" --method {}", shlex::try_quote(&name).ok()?);
    }
    Some(Suggestion {
        size_after: Some(split.size),
        ..Suggestion::remark("fix", format!("{reason}: {command}"))
    })
}
