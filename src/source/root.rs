//! A folder or an archive of sources.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::decoding;
use crate::input::{Entry, Zip};

/// The largest source file that is read.
const SOURCE_BYTES: u64 = 8 << 20;

/// A search through a folder gives up after this many entries.
const MOST_WALKED: usize = 200_000;

pub(super) enum Root {
    Folder {
        path: PathBuf,
        /// Listed only if a file is not in its package's folder.
        files: OnceCell<Vec<PathBuf>>,
    },
    Archive {
        path: PathBuf,
        zip: Zip,
    },
}

/// A file that may be the source.
pub(super) struct Candidate<'a> {
    /// Its path, with `!/` after that of an archive.
    pub label: String,
    location: Location<'a>,
}

enum Location<'a> {
    File(PathBuf),
    Entry(&'a Zip, &'a Entry),
}

impl Root {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        let path = path.to_owned();
        if metadata.is_dir() {
            let files = OnceCell::new();
            Ok(Self::Folder { path, files })
        } else if metadata.is_file() {
            let zip = Zip::open(&path)?;
            Ok(Self::Archive { path, zip })
        } else {
            Err(io::Error::other("neither a folder nor an archive"))
        }
    }

    /// The files called `name`. `usual` is where one would lie by its package.
    pub(super) fn files_named(&self, name: &str, usual: &str) -> Vec<Candidate<'_>> {
        match self {
            Self::Folder { path, files } => {
                // The names come from a class file, and must not lead out of the folder.
                let mut steps = Path::new(usual).components();
                let stays_inside = steps.all(|step| matches!(step, Component::Normal(_)));
                let direct = path.join(usual);
                if stays_inside && direct.is_file() {
                    return vec![Candidate::file(&direct)];
                }
                let files = files.get_or_init(|| list(path)).iter();
                files
                    .filter(|file| file.file_name().is_some_and(|own| own == name))
                    .filter(|file| file.is_file())
                    .map(|file| Candidate::file(file))
                    .collect()
            }
            Self::Archive { path, zip } => {
                let mut found = Vec::new();
                for entry in &zip.directory.entries {
                    let entry_name = zip.directory.name(entry);
                    if let Some([] | [.., b'/']) = entry_name.strip_suffix(name.as_bytes()) {
                        let entry_name = String::from_utf8_lossy(entry_name);
                        found.push(Candidate {
                            label: format!("{}!/{entry_name}", path.display()),
                            location: Location::Entry(zip, entry),
                        });
                    }
                }
                found
            }
        }
    }
}

fn list(folder: &Path) -> Vec<PathBuf> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry))
        .take(MOST_WALKED)
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .collect()
}

impl Candidate<'_> {
    fn file(path: &Path) -> Self {
        Self {
            label: path.display().to_string(),
            location: Location::File(path.to_owned()),
        }
    }

    /// Its bytes, without a byte-order mark.
    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        match &self.location {
            Location::File(path) => {
                let file = File::open(path)?;
                admit(file.metadata()?.len())?;
                decoding::read_all(file.take(SOURCE_BYTES))
            }
            Location::Entry(zip, entry) => {
                admit(entry.inflated)?;
                decoding::read_all(zip.text_file(entry)?.as_slice())
            }
        }
    }
}

fn admit(size: u64) -> io::Result<()> {
    if size > SOURCE_BYTES {
        let message = format!("larger than the limit of {} MiB", SOURCE_BYTES >> 20);
        return Err(io::Error::other(message));
    }
    Ok(())
}
