//! How deep the operand stack is.
//!
//! In verified code all paths to an instruction agree on the depth, so each block is walked once,
//! by whichever path finds it first.

use super::graph::{ENTRY, Graph};
use crate::class::{Code, Instruction};

/// The slots in use before each instruction; 0 in dead code.
pub(super) fn depths(code: &Code<'_>, instructions: &[Instruction], graph: &Graph) -> Vec<i32> {
    let mut depths = vec![0; instructions.len()];
    let mut is_seen = vec![false; graph.blocks().len()];
    let mut waiting = vec![(ENTRY, 0)];
    while let Some((block, mut depth)) = waiting.pop() {
        if is_seen[block] {
            continue;
        }
        is_seen[block] = true;
        for at in graph.span(block) {
            depths[at] = depth;
            // A bad constant is reported where the method is disassembled.
            let change = code.stack_change(&instructions[at]).unwrap_or(0);
            depth = change.saturating_add(depth).max(0);
        }
        for edge in graph.outgoing(block) {
            // A handler starts with its exception, and a subroutine with its return address.
            waiting.push((edge.to, if edge.is_exceptional { 1 } else { depth }));
        }
    }
    depths
}
