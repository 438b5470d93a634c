//! Marks the instructions that mean something else in another method.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::routine::Routine;
use crate::class::{ClassFile, MemberRef, Opcode, access};

/// Returns how many of them set a final field.
pub(crate) fn pin(routine: &mut Routine, class: &ClassFile<'_>) -> u32 {
    let final_fields = OnceCell::new();
    let is_final = |field: MemberRef<'_>| {
        field.class == class.name()
            && final_fields
                .get_or_init(|| final_fields_of(class))
                .contains(&(field.name.0, field.descriptor.0))
    };
    // A big method names the same few members over and over.
    let mut known = vec![None; class.pool().slots()];
    let mut final_writes = 0;
    for op in &mut routine.ops {
        let is_write = match op.action.opcode() {
            // Old classes may set one anywhere, but the JIT then no longer takes it for a constant.
            Some(Opcode::PUTFIELD | Opcode::PUTSTATIC) => true,
            Some(Opcode::INVOKEVIRTUAL | Opcode::INVOKESTATIC) => false,
            _ => continue,
        };
        let index = op.action.constant().unwrap_or(0);
        let Some(known) = known.get_mut(usize::from(index)) else {
            continue;
        };
        op.is_pinned = *known.get_or_insert_with(|| match class.pool().member(index) {
            Ok(field) if is_write => is_final(field),
            Ok(method) => counts_frames(method),
            Err(_) => false,
        });
        final_writes += u32::from(is_write && op.is_pinned);
    }
    final_writes
}

/// Their names and descriptors.
fn final_fields_of<'c>(class: &'c ClassFile<'_>) -> HashSet<(&'c [u8], &'c [u8])> {
    let finals = class
        .fields()
        .filter(|field| field.access() & access::FINAL != 0);
    finals
        .map(|field| (field.name().0, field.descriptor().0))
        .collect()
}

fn counts_frames(method: MemberRef<'_>) -> bool {
    method.class == "java/lang/StackWalker"
        || (method.class == "java/lang/Thread" && method.name == "getStackTrace")
        || method.name == "getCallerClass"
        || method.name == "getClassContext"
        || is_kotlin_parameter_check(method)
}

/// Its exception names the method that called it.
fn is_kotlin_parameter_check(method: MemberRef<'_>) -> bool {
    method.class == "kotlin/jvm/internal/Intrinsics"
        && (method.name == "checkNotNullParameter" || method.name == "checkParameterIsNotNull")
}
