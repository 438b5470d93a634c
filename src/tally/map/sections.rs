//! The entries of each archive, and the zip's own bytes around them.

use std::sync::Arc;

use crate::class;
use crate::input::{Directory, Jar, Place};
use crate::scan::{Class, Operation, append};

/// Lists the sections of each archive. A loose class file is one section.
pub(crate) struct SectionList;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Section {
    pub offset: u64,
    pub end: u64,
    pub name: Box<str>,
    pub stored: u64,
    pub inflated: u64,
}

impl Section {
    /// Bytes of the zip itself.
    fn without_content(name: &str, offset: u64, end: u64) -> Self {
        Self {
            offset,
            end,
            name: name.into(),
            stored: 0,
            inflated: 0,
        }
    }

    /// The bytes that are not content.
    pub(crate) fn overhead(&self) -> u64 {
        self.end - self.offset - self.stored
    }
}

/// A section with its jar.
pub(crate) struct SectionRow {
    pub jar: Arc<Jar>,
    pub section: Section,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct JarSections {
    jar: Arc<Jar>,
    sections: Vec<Section>,
}

#[derive(Default)]
pub(crate) struct Sections {
    jars: Vec<JarSections>,
    /// The bytes on disk. A nested archive is already part of the one around it.
    pub file_size: u64,
}

impl Operation for SectionList {
    type Tally = Sections;

    fn visit_archive(&self, all: &mut Sections, jar: &Arc<Jar>, directory: &Directory) {
        let mut sections = Vec::with_capacity(directory.entries.len() + 2);
        if directory.start() > 0 {
            sections.push(Section::without_content("(prefix)", 0, directory.start()));
        }
        for entry in &directory.entries {
            sections.push(Section {
                offset: entry.offset,
                end: entry.end,
                name: String::from_utf8_lossy(directory.name(entry)).into(),
                stored: entry.stored.min(entry.end - entry.offset),
                inflated: entry.inflated,
            });
        }
        if directory.offset < directory.archive_size {
            sections.push(Section::without_content(
                "(directory)",
                directory.offset,
                directory.archive_size,
            ));
        }
        all.jars.push(JarSections {
            jar: Arc::clone(jar),
            sections,
        });
        if !jar.is_nested {
            all.file_size += directory.archive_size;
        }
    }

    fn visit_class(&self, all: &mut Sections, class: &Class<'_>) -> Result<(), class::Error> {
        if let Place::File(_) = class.place {
            let size = class.file.bytes().len() as u64;
            let section = Section {
                offset: 0,
                end: size,
                name: class.place.section().into(),
                stored: size,
                inflated: size,
            };
            all.jars.push(JarSections {
                jar: Arc::clone(&class.root.jar),
                sections: vec![section],
            });
            all.file_size += size;
        }
        Ok(())
    }

    fn merge(&self, into: &mut Sections, from: Sections) {
        append(&mut into.jars, from.jars);
        into.file_size += from.file_size;
    }
}

impl Sections {
    /// In the order of the jars and of their bytes.
    pub(crate) fn rows(mut self) -> Vec<SectionRow> {
        self.jars.sort_unstable();
        let mut rows = Vec::new();
        for JarSections { jar, sections } in self.jars {
            for section in sections {
                let jar = Arc::clone(&jar);
                rows.push(SectionRow { jar, section });
            }
        }
        rows
    }
}
