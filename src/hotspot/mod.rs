//! HotSpot's limits on the size of a method's bytecode. A method exactly at a limit passes it.

mod branch_counts;
mod compile_command;
mod limits;
mod verdict;

pub use branch_counts::BranchCounts;
pub use compile_command::{Caveat, CompileCommand, Unspellable};
pub use limits::{
    DESIRED_METHOD_LIMIT, FORCE_INLINE, FREQ_INLINE_SIZE, HUGE_METHOD_LIMIT, MAX_INLINE_SIZE,
};
pub use verdict::Verdict;
