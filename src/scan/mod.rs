//! Runs an [`Operation`] over every class of the inputs, on all cores.

mod class_root;
mod initializers;
mod operation;
mod packages;
mod query;
pub(crate) mod row;
mod scanner;
mod view;

pub use class_root::ClassRoot;
pub use initializers::Initializers;
pub use operation::Operation;
pub(crate) use operation::append;
pub use packages::Packages;
pub(crate) use query::MethodPattern;
pub use query::{Closeness, NoMethodNamed, Query};
pub(crate) use row::MethodRow;
pub use row::{MakeRow, Plain};
pub use scanner::{Scanned, Scanner};
pub use view::{Class, ClassOrigin, Method};
