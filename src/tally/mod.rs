//! The [operations](crate::scan::Operation) that count and gather. They know no options and no tables.

pub(crate) mod allocations;
pub(crate) mod big_methods;
pub(crate) mod calls;
pub(crate) mod counter;
pub(crate) mod explain;
pub(crate) mod fixes;
pub(crate) mod jar_totals;
pub(crate) mod map;
pub(crate) mod named;
pub(crate) mod opcodes;
pub(crate) mod pairs;
pub(crate) mod pattern;
pub(crate) mod reference;
pub(crate) mod search;
pub(crate) mod selection;
pub(crate) mod sequences;
pub(crate) mod sizes;
pub(crate) mod why;
