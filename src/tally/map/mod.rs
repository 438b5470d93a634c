//! Where the bytes of archives and classes go.

pub(crate) mod node_types;
pub(crate) mod nodes;
pub(crate) mod references;
pub(crate) mod sections;
