//! Where a class lives: the jar or folder that would go on a class path.

use std::path::Path;
use std::sync::Arc;

use crate::class::Utf8;
use crate::input::{InputFile, Jar, Place};

/// The root of a class's package tree.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    /// The jar's label, then any folder within it: `x.jar!/META-INF/versions/21`.
    pub label: String,
    /// The archive, or the folder of loose classes.
    pub jar: Arc<Jar>,
    /// The folder within the archive; empty at its top.
    pub folder: Box<[u8]>,
}

const VERSIONS: &[u8] = b"META-INF/versions/";

impl Home {
    /// The Java version, if this is a multi-release variant in a jar or a class folder.
    pub fn release(&self) -> Option<u16> {
        let (before, version) = self.label.rsplit_once(['/', '\\'])?;
        Path::new(before)
            .ends_with("META-INF/versions")
            .then(|| version.parse().ok())?
    }
}

/// Remembers the last home, which the next class nearly always shares.
#[derive(Default)]
pub(super) struct Homes(Option<Arc<Home>>);

impl Homes {
    pub fn of(&mut self, place: Place<'_>, class: Utf8<'_>) -> &Arc<Home> {
        match place {
            Place::Entry(jar, name, _) => {
                let folder = folder_in_archive(name, class);
                self.0
                    .take_if(|home| !Arc::ptr_eq(&home.jar, jar) || home.folder.iter().ne(folder));
                self.0.get_or_insert_with(|| {
                    let label = if folder.is_empty() {
                        jar.label.clone()
                    } else {
                        jar.label_of(folder)
                    };
                    Arc::new(Home {
                        label,
                        jar: Arc::clone(jar),
                        folder: folder.into(),
                    })
                })
            }
            Place::File(file) => {
                let folder = folder_on_disk(file, class);
                self.0
                    .take_if(|home| home.jar.file.as_os_str() != folder.as_os_str());
                self.0.get_or_insert_with(|| {
                    let label = folder.display().to_string();
                    let jar = Arc::new(Jar {
                        label: label.clone(),
                        artifact: None,
                        file: folder.to_owned(),
                        is_nested: false,
                    });
                    Arc::new(Home {
                        label,
                        jar,
                        folder: Box::default(),
                    })
                })
            }
        }
    }
}

/// What stands before the class's own path. A class that is filed elsewhere belongs to the archive
/// as a whole, or to its multi-release folder.
fn folder_in_archive<'a>(entry: &'a [u8], class: Utf8<'_>) -> &'a [u8] {
    let entry = entry.strip_prefix(b"/").unwrap_or(entry);
    let stem = &entry[..memchr::memrchr(b'.', entry).unwrap_or(0)];
    if let Some(before) = stem
        .strip_suffix(class.0)
        .or_else(|| stem.strip_suffix(class.decode().as_bytes()))
    {
        if let [folder @ .., b'/'] = before {
            return folder;
        }
    } else if let Some(version) = entry
        .strip_prefix(VERSIONS)
        .and_then(|rest| memchr::memchr(b'/', rest))
    {
        return &entry[..VERSIONS.len() + version];
    }
    &[]
}

/// The folder above the class's packages, or the file itself if it lies outside its package.
fn folder_on_disk<'a>(file: &'a InputFile, class: Utf8<'_>) -> &'a Path {
    let own_path = format!("{}.class", class.decode());
    let Some(path) = [&file.path, &file.real_path]
        .into_iter()
        .find(|path| path.ends_with(&own_path))
    else {
        return &file.path;
    };
    let folder = path.ancestors().nth(own_path.split('/').count());
    folder
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
