//! Marks the instructions that mean something else in another method.

use foldhash::HashSet;

use super::routine::Routine;
use crate::class::{ClassFile, MemberRef, Opcode, access};

/// Returns how many of them set a final field.
pub(crate) fn pin(routine: &mut Routine, class: &ClassFile<'_>) -> u32 {
    let final_fields = class
        .fields()
        .filter(|field| field.access() & access::FINAL != 0);
    let final_fields: HashSet<_> = final_fields
        .map(|field| (field.name(), field.descriptor()))
        .collect();
    let mut final_writes = 0;
    for op in &mut routine.ops {
        let member = || class.pool().member(op.action.constant()?).ok();
        match op.action.opcode() {
            // Old classes may set one anywhere, but the JIT then no longer takes it for a constant.
            Some(Opcode::PUTFIELD | Opcode::PUTSTATIC) => {
                let is_final = |field: MemberRef<'_>| {
                    field.class == class.name()
                        && final_fields.contains(&(field.name, field.descriptor))
                };
                op.is_pinned = member().is_some_and(is_final);
                final_writes += u32::from(op.is_pinned);
            }
            Some(Opcode::INVOKEVIRTUAL | Opcode::INVOKESTATIC) => {
                op.is_pinned = member().is_some_and(counts_frames)
            }
            _ => {}
        }
    }
    final_writes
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
