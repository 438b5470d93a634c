//! The entries of each archive, and the zip's own bytes around them.

use std::sync::Arc;

use crate::class;
use crate::input::{Directory, Jar, Place};
use crate::report::Table;
use crate::scan::{Class, Operation};

pub(super) struct Sections;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Section {
    offset: u64,
    end: u64,
    name: Box<str>,
    stored: u64,
    inflated: u64,
}

#[derive(Default)]
pub(super) struct Listing {
    jars: Vec<(Arc<Jar>, Vec<Section>)>,
    /// The bytes on disk. A nested archive is already part of the one around it.
    pub file_size: u64,
}

impl Operation for Sections {
    type Tally = Listing;

    fn visit_archive(&self, listing: &mut Listing, jar: &Arc<Jar>, directory: &Directory) {
        let overhead = |name: &str, offset, end| {
            (offset < end).then(|| Section {
                offset,
                end,
                name: name.into(),
                stored: 0,
                inflated: 0,
            })
        };
        let entries = directory.entries.iter().map(|entry| Section {
            offset: entry.offset,
            end: entry.end,
            name: String::from_utf8_lossy(directory.name(entry)).into(),
            stored: entry.stored.min(entry.end - entry.offset),
            inflated: entry.inflated,
        });
        let prefix = overhead("(prefix)", 0, directory.start());
        let sections = prefix.into_iter().chain(entries).chain(overhead(
            "(directory)",
            directory.offset,
            directory.archive_size,
        ));
        listing.jars.push((Arc::clone(jar), sections.collect()));
        listing.file_size += if jar.is_nested {
            0
        } else {
            directory.archive_size
        };
    }

    fn visit_class(&self, listing: &mut Listing, class: &Class<'_>) -> Result<(), class::Error> {
        if let Place::File(_) = class.place {
            let size = class.file.bytes().len() as u64;
            let section = Section {
                offset: 0,
                end: size,
                name: class.place.section().into(),
                stored: size,
                inflated: size,
            };
            listing
                .jars
                .push((Arc::clone(&class.home.jar), vec![section]));
            listing.file_size += size;
        }
        Ok(())
    }

    fn merge(&self, into: &mut Listing, from: Listing) {
        crate::scan::append(&mut into.jars, from.jars);
        into.file_size += from.file_size;
    }
}

impl Listing {
    pub fn table(mut self) -> Table {
        self.jars.sort_unstable();
        let rows = self.jars.into_iter().flat_map(|(jar, sections)| {
            sections
                .into_iter()
                .map(move |section| (Arc::clone(&jar), section))
        });
        Table::of("sections", rows.collect::<Vec<_>>())
            .path("jar", |row| (&row.0.label).into())
            .detail(1)
            .path("section", |row| (&*row.1.name).into())
            .integer("offset", |row| row.1.offset)
            .integer("end", |row| row.1.end)
            .integer("stored", |row| row.1.stored)
            .integer("inflated", |row| row.1.inflated)
            .integer("overhead", |row| row.1.end - row.1.offset - row.1.stored)
            .build()
    }
}
