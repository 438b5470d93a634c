//! Folders, archives and nested archives, turned into class bytes with their places.
//!
//! [`find`] lists the files, and [`read`] hands their classes to one [`Visitor`] for each thread.
//! Neither fails: what cannot be read becomes a [`Problem`].

mod archive;
mod artifact;
mod batch;
mod directory;
mod exclude;
mod fault;
mod file;
mod image;
mod inflate;
mod jar;
mod jdk;
mod kind;
mod library_versions;
pub mod limits;
mod listing;
mod local_header;
mod place;
mod plan;
mod problem;
mod read;
mod salvage;
pub(crate) mod signature;
mod source;
mod visitor;
mod walk;
mod zip;

pub(crate) use archive::read_entry;
pub use directory::{Directory, Entry};
pub(crate) use directory::{ZIP64_END_RECORD, ZIP64_LOCATOR};
pub(crate) use exclude::ClassNames;
pub use exclude::Exclude;
pub use file::InputFile;
pub use jar::Jar;
pub(crate) use jar::Obstacle;
pub(crate) use library_versions::library_name;
pub use place::Place;
pub use problem::Problem;
pub use read::read;
pub use visitor::{Progress, Visitor};
pub use walk::find;
pub(crate) use zip::Zip;
